package conversation

import (
	"cmp"
	"context"
	"slices"

	"github.com/loam-memory/loam/chat"
	"github.com/loam-memory/loam/memory"
)

// A Context is what to tell the model of the conversation so far.
type Context struct {
	// Messages is ready to send, after the instructions and before the new message: the
	// summary and what was recalled, each as a system message, and then the latest turns.
	Messages []chat.Message `json:"messages"`
	// Summary is the whole summary, of which Messages may have only a part.
	Summary string `json:"summary,omitempty"`
	// Tokens is the size of Messages, which is never over the budget.
	Tokens int    `json:"tokens"`
	Health Health `json:"health"`
	// Recalled lists the ids of the memories that were recalled.
	Recalled []string `json:"recalled,omitempty"`
}

const summaryHeading = "Summary of the conversation so far:\n"

// Context returns the context. Given a query, which is usually the new message, up to two
// thirds of the budget go to what bears on that: facts, and the user's turns that are not
// in the window, from this conversation or others in its scope.
//
// A turn that is over the budget is cut and marked, if there is room for the mark.
func (m *Memory) Context(ctx context.Context, caller memory.Caller, query string) (Context, error) {
	c := Context{Messages: []chat.Message{}}
	var recent []rendered // newest first, as many as could fit
	var scope string
	err := m.do(ctx, caller, "read a conversation", memory.Reader, func(l *log) (err error) {
		c.Health, scope = l.state.Health, cmp.Or(l.Scope, m.window.Scope)
		if m.window.Strategy == RollingSummary {
			c.Summary = l.summary
		}
		recent, err = l.recent()
		return err
	})
	if err != nil || m.window.Strategy == None {
		return c, err
	}
	found, err := m.recall(ctx, caller, scope, query)
	if err != nil {
		return Context{}, err
	}
	m.compose(&c, recent, found)
	return c, nil
}

// Tokens estimates the size of the context without a query.
func (m *Memory) Tokens(ctx context.Context, caller memory.Caller) (int, error) {
	c, err := m.Context(ctx, caller, "")
	return c.Tokens, err
}

// A rendered is a turn as the model gets it.
type rendered struct {
	messages []chat.Message
	ids      []string
	cost     int
	due      bool // the summary leaves it to the window, so it is cut rather than dropped
}

func (l *log) recent() (recent []rendered, _ error) {
	if l.window.Strategy == None {
		return nil, nil
	}
	total, first, due := 0, 0, l.window.Strategy == RollingSummary && l.Recent > 0
	if due {
		first = l.End.Turn - max(l.Recent, l.window.Recent)
	}
	for t, err := range l.latest() {
		if err != nil {
			return nil, err
		}
		if t.number() < first || total > l.window.Budget {
			break
		}
		r := rendered{messages: render(t.decode().Messages, len(recent) == 0), ids: t.ids(), due: due}
		if r.cost = l.cost(r.messages...); r.due {
			total += min(r.cost, leastCut)
		} else {
			total += r.cost
		}
		recent = append(recent, r)
	}
	return recent, nil
}

// leastCut is the fewest tokens that an earlier turn is worth cutting to.
const leastCut = 32

// render puts speakers in the content. Services refuse a tool's result without its call, and
// a call without its result straight after it, as an erasure or an interruption can leave
// them: those become plain text. Only the very last message may still be waiting for results.
func render(messages []chat.Message, last bool) []chat.Message {
	var calls []chat.ToolCall // those that the next results may answer
	for i := range messages {
		m := &messages[i]
		if m.Role != chat.Tool {
			end := i + 1
			for end < len(messages) && messages[end].Role == chat.Tool {
				end++
			}
			unanswered := func(c chat.ToolCall) bool {
				return !slices.ContainsFunc(messages[i+1:end], func(r chat.Message) bool { return r.ToolCallID == c.ID })
			}
			if slices.ContainsFunc(m.ToolCalls, unanswered) && (!last || end < len(messages)) {
				m.Content, m.ToolCalls = said(*m), nil
			}
			calls = m.ToolCalls
		} else if !slices.ContainsFunc(calls, func(c chat.ToolCall) bool { return c.ID == m.ToolCallID }) {
			m.Role, m.Speaker, m.ToolCallID = chat.User, who(*m), ""
		}
		if m.Speaker != "" && m.Role != chat.Tool && m.Content != "" {
			m.Content = m.Speaker + ": " + m.Content
		}
		m.Speaker = ""
	}
	return messages
}

// compose shares out the budget. The last turn comes first, then the summary's quarter,
// then what was recalled, then earlier turns. What one leaves over, the others may have.
func (m *Memory) compose(c *Context, recent []rendered, found recalled) {
	budget := m.window.Budget
	summary := chat.Message{Role: chat.System, Content: summaryHeading + c.Summary}
	forSummary := 0
	if c.Summary != "" {
		forSummary = min(m.cost(summary), m.summaryBudget()+m.cost(chat.Message{Content: summaryHeading}), budget/2)
	}
	var window []chat.Message
	inWindow := map[string]bool{}
	forRecall := 0
	for i, r := range recent {
		room, others := budget-forSummary-forRecall, 0
		for _, earlier := range recent[i+1:] {
			if earlier.due {
				others += earlier.cost
			}
		}
		switch {
		case r.cost <= room || i == 0 && r.cost <= budget:
		case i == 0 || room >= leastCut && (r.due || r.cost > m.window.Budget):
			r.messages = m.cutTurn(r.messages, room-min(others, room/2, max(0, room-leastCut)))
			r.cost = m.cost(r.messages...)
		default:
			r.messages = nil
		}
		if r.messages == nil {
			break
		}
		window, budget = slices.Concat(r.messages, window), budget-r.cost
		for _, id := range r.ids {
			inWindow[id] = true
		}
		forRecall = min(found.cost(inWindow), 2*m.window.Budget/3)
	}

	recall, ids := m.recalledMessage(found, inWindow, budget-forSummary)
	if c.Recalled, budget = ids, budget-m.cost(recall...); c.Summary != "" {
		if text := shorten(c.Summary, func(s string) bool { return m.cost(chat.Message{Content: summaryHeading + s}) <= budget }); text != "" {
			summary.Content = summaryHeading + text
			c.Messages = append(c.Messages, summary)
		}
	}
	c.Messages = append(append(c.Messages, recall...), window...)
	c.Tokens = m.cost(c.Messages...)
}
