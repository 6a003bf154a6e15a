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
	// profile, the summary and what was recalled, each as a system message, and then the latest turns.
	Messages []chat.Message `json:"messages"`
	// Summary is the whole summary, of which Messages may have only a part.
	Summary string `json:"summary,omitempty"`
	// Tokens is the size of Messages. It is never over the budget.
	Tokens int    `json:"tokens"`
	Health Health `json:"health"`
	// Recalled lists the ids of the memories that were recalled.
	Recalled []string `json:"recalled,omitempty"`
}

const summaryHeading = "Summary of the conversation so far:\n"

// Context returns the messages to send to the model. Given a query, which is usually the new
// message, up to two thirds of the budget go to memories relevant to it. These are facts, and the
// user's turns that are not in the window, from this conversation or others in its scope.
//
// A turn that is over the budget is cut and marked, if there is room for the mark.
func (m *Memory) Context(ctx context.Context, caller memory.Caller, query string) (Context, error) {
	c := Context{Messages: []chat.Message{}}
	var recent []rendered // newest first, as many as could fit
	var scope string
	err := m.do(ctx, caller, "read a conversation", memory.Reader, func(l *log) (err error) {
		c.Health = l.progress.Health
		scope = cmp.Or(l.Scope, m.window.Scope)
		if m.window.Strategy == RollingSummary {
			c.Summary = l.summary
		}
		recent, err = l.recent()
		return err
	})
	if err != nil {
		return c, err
	}
	if m.window.Learn {
		profile, ids, err := m.profileMessage(ctx, caller, scope, m.window.Budget/2)
		if err != nil {
			return Context{}, err
		}
		c.Messages = append(c.Messages, profile...)
		c.Recalled = ids
		c.Tokens = m.cost(profile...)
	}
	if m.window.Strategy == None {
		return c, nil
	}
	found, err := m.recall(ctx, caller, scope, query)
	if err != nil {
		return Context{}, err
	}
	m.compose(&c, recent, found.without(c.Recalled))
	return c, nil
}

// Tokens estimates the size of the context without a query.
func (m *Memory) Tokens(ctx context.Context, caller memory.Caller) (int, error) {
	c, err := m.Context(ctx, caller, "")
	return c.Tokens, err
}

// rendered is a turn in the form in which it is sent to the model.
type rendered struct {
	messages []chat.Message
	ids      []string
	cost     int
	// uncovered says that the summary does not cover this turn, so it should be cut rather than dropped.
	uncovered bool
}

// minCutTokens is the smallest size to which an earlier turn is cut. With less room, it is dropped.
const minCutTokens = 32

// recent returns the turns that could be in the window, newest first.
func (l *log) recent() (recent []rendered, _ error) {
	if l.window.Strategy == None {
		return nil, nil
	}
	summarised := l.window.Strategy == RollingSummary && l.Recent > 0
	oldest := 0
	if summarised {
		oldest = l.End.Turn - max(l.Recent, l.window.Recent)
	}
	least := 0 // the fewest tokens that the turns so far could take
	for t, err := range l.latest() {
		if err != nil {
			return nil, err
		}
		if t.number() < oldest || least > l.window.Budget {
			break
		}
		messages := l.forContext(t.decode().Messages, len(recent) == 0)
		r := rendered{messages: messages, ids: t.ids(), cost: l.cost(messages...), uncovered: summarised}
		if r.uncovered {
			least += min(r.cost, minCutTokens)
		} else {
			least += r.cost
		}
		recent = append(recent, r)
	}
	return recent, nil
}

// compose divides what the profile has left of the budget, and fills in c. In order of priority, the budget goes to the last
// turn, the summary (up to a quarter), recalled memories, and earlier turns. What one part does not
// use is available to the others.
func (m *Memory) compose(c *Context, recent []rendered, found recalled) {
	summary := func(text string) chat.Message { return chat.Message{Role: chat.System, Content: summaryHeading + text} }
	budget := m.window.Budget - c.Tokens
	forSummary := 0
	if c.Summary != "" {
		forSummary = min(m.cost(summary(c.Summary)), m.summaryBudget()+m.cost(summary("")), budget/2)
	}
	window, inWindow, left := m.fitTurns(recent, found, budget, forSummary)

	recall, ids := m.recalledMessage(found, inWindow, left-forSummary)
	left -= m.cost(recall...)

	if text := shorten(c.Summary, func(s string) bool { return m.cost(summary(s)) <= left }); text != "" {
		c.Messages = append(c.Messages, summary(text))
	}
	c.Messages = append(c.Messages, recall...)
	c.Messages = append(c.Messages, window...)
	c.Recalled = append(c.Recalled, ids...)
	c.Tokens = m.cost(c.Messages...)
}

// fitTurns returns the messages of the turns that fit, oldest first, the ids of their episodes,
// and what is left of the budget. It leaves room for the summary and for what was recalled,
// unless the last turn needs that.
func (m *Memory) fitTurns(
	recent []rendered, found recalled, budget, forSummary int,
) (window []chat.Message, inWindow map[string]bool, left int) {
	inWindow = map[string]bool{}
	left = budget
	forRecall := 0
	for i, r := range recent {
		last := i == 0
		room := left - forSummary - forRecall
		switch {
		case r.cost <= room || last && r.cost <= left: // it goes in whole
		case last || room >= minCutTokens && (r.uncovered || r.cost > budget):
			// Reserve up to half of the room for earlier turns that the summary does not cover.
			kept := min(uncoveredCost(recent[i+1:]), room/2, max(0, room-minCutTokens))
			r.messages = m.cutTurn(r.messages, room-kept)
			r.cost = m.cost(r.messages...)
		default:
			r.messages = nil
		}
		if r.messages == nil {
			break
		}
		window = slices.Concat(r.messages, window)
		left -= r.cost
		for _, id := range r.ids {
			inWindow[id] = true
		}
		forRecall = min(found.cost(inWindow), 2*budget/3)
	}
	return window, inWindow, left
}

func uncoveredCost(turns []rendered) (total int) {
	for _, r := range turns {
		if r.uncovered {
			total += r.cost
		}
	}
	return total
}
