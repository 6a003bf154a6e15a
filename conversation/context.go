package conversation

import (
	"cmp"
	"context"
	"slices"

	"github.com/loam-memory/loam/memory"
)

// A Context is what to tell the model of the conversation so far.
type Context struct {
	// Messages is ready to send, after the instructions and before the new message: the
	// summary and what was recalled, each as a system message, and then the latest turns.
	Messages []Message `json:"messages"`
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
// The last turn is always there, cut and marked if it is over the budget.
func (m *Memory) Context(ctx context.Context, caller memory.Caller, query string) (Context, error) {
	c := Context{Messages: []Message{}}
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
	messages []Message
	ids      []string
	cost     int
}

func (l *log) recent() (recent []rendered, _ error) {
	if l.window.Strategy == None {
		return nil, nil
	}
	total := 0
	for t, err := range l.latest() {
		if err != nil {
			return nil, err
		}
		if l.window.Strategy == RollingSummary && t.number() < l.End.Turn-l.window.Recent {
			break
		}
		r := rendered{messages: render(t.decode().Messages, len(recent) == 0), ids: t.ids()}
		r.cost = l.cost(r.messages...)
		if total += r.cost; total > l.window.Budget && len(recent) > 0 {
			break
		}
		recent = append(recent, r)
	}
	return recent, nil
}

// render puts speakers in the content. Services refuse a tool's result without its call, and
// a call without its result, as an erasure or an interruption can leave them: those become
// plain text. Only the very last message may still be waiting for results.
func render(messages []Message, last bool) []Message {
	calls, results := map[string]bool{}, map[string]bool{}
	for _, m := range messages {
		results[m.ToolCallID] = true
	}
	waiting := len(messages) - 1
	for waiting > 0 && messages[waiting].Role == Tool {
		waiting--
	}
	for i := range messages {
		m := &messages[i]
		if slices.ContainsFunc(m.ToolCalls, func(c ToolCall) bool { return !results[c.ID] }) && (!last || i != waiting) {
			m.Content, m.ToolCalls = m.said(), nil
		}
		for _, call := range m.ToolCalls {
			calls[call.ID] = true
		}
		if m.Role == Tool && !calls[m.ToolCallID] {
			m.Role, m.Speaker, m.ToolCallID = User, m.who(), ""
		}
		if m.Speaker != "" && m.Role != Tool && m.Content != "" {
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
	summary := Message{Role: System, Content: summaryHeading + c.Summary}
	forSummary := 0
	if c.Summary != "" {
		forSummary = min(m.cost(summary), m.summaryBudget()+m.cost(Message{Content: summaryHeading}), budget/2)
	}
	var window []Message
	inWindow := map[string]bool{}
	forRecall := 0
	for i, r := range recent {
		if i == 0 {
			if r.cost > budget {
				r.messages = m.cutTurn(r.messages, budget-forSummary)
			}
			r.cost = m.cost(r.messages...)
		} else if r.cost > budget-forSummary-forRecall {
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
		if text := shorten(c.Summary, func(s string) bool { return m.cost(Message{Content: summaryHeading + s}) <= budget }); text != "" {
			summary.Content = summaryHeading + text
			c.Messages = append(c.Messages, summary)
		}
	}
	c.Messages = append(append(c.Messages, recall...), window...)
	c.Tokens = m.cost(c.Messages...)
}
