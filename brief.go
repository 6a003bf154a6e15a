package loam

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/loam-memory/loam/internal/briefing"
	"github.com/loam-memory/loam/internal/meter"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// A BriefQuery asks what an agent should know before it starts work in a scope.
type BriefQuery struct {
	// Scope is read together with its ancestors. It is required unless the caller is confined to one.
	Scope string
	// ChatScope is where the user's conversations are kept; the default is Scope.
	ChatScope string
	// Budget is the most tokens that the briefing may take, counting each memory's text, id, date and
	// author; the default is 2,000. A fact is never cut short.
	Budget int
}

// A Briefing is what an agent should know before it starts work.
type Briefing struct {
	// Memories has the pinned facts and the standing instructions; then how to build, test and release;
	// and then other facts, spread over topics. A fact comes just after any that probably replace it.
	Memories []memory.Memory `json:"memories"`
	// Standing counts the pinned facts and instructions at the start of Memories.
	Standing int `json:"standing"`
	// Omitted counts the current facts that did not fit.
	Omitted int `json:"omitted"`
	// LastConversation is the user's latest conversation that was more than small talk, other than the caller's session.
	LastConversation *Recap `json:"last_conversation,omitempty"`
	// Review counts the items that wait in [Engine.Review]. It stops at 20, and MoreReview says that there are more.
	Review     int  `json:"review"`
	MoreReview bool `json:"more_review,omitempty"`
}

// A Recap is what came of a conversation. The text of each memory is only the part that matters.
type Recap struct {
	Session string `json:"session"`
	// Task is the user's first request, and LastRequest a later one that led to Outcome.
	Task        *memory.Memory `json:"task,omitempty"`
	LastRequest *memory.Memory `json:"last_request,omitempty"`
	// Outcome is the last reply or summary that says something of the work. If that is short, up to two
	// earlier ones come before it.
	Outcome []memory.Memory `json:"outcome,omitempty"`
	// Files lists up to 15 files that the agent changed, the latest first.
	Files []string `json:"files,omitempty"`
	// WorkLeft is what was said at the end about unfinished work.
	WorkLeft []memory.Memory `json:"work_left,omitempty"`
}

// Brief returns what an agent should know before it starts work. Facts that have ended, or have
// not begun, are left out, and duplicates come once. It writes nothing.
func (e *Engine) Brief(ctx context.Context, caller memory.Caller, q BriefQuery) (Briefing, error) {
	c, err := e.kernel.Begin(ctx, caller, "brief", memory.Reader)
	if err != nil {
		return Briefing{}, err
	}
	defer c.End()
	if err := checkBudget(q.Budget); err != nil {
		return Briefing{}, err
	}
	budget := cmp.Or(q.Budget, 2000)

	last, err := meter.ReadWhatFits(briefing.RecapTurns, func(most int) (*briefing.Recap, error) {
		return briefing.LastConversation(c, cmp.Or(q.ChatScope, q.Scope), most)
	})
	if err != nil {
		return Briefing{}, err
	}
	recap := (*Recap)(last)
	if recap != nil {
		budget -= recap.fit(budget/4, c.CountTokens)
		if recap.tokens(c.CountTokens) == 0 {
			recap = nil
		}
	}

	b, err := meter.ReadWhatFits(briefCandidates, func(most int) (Briefing, error) { return chooseFacts(c, q.Scope, budget, most) })
	if err != nil {
		return Briefing{}, err
	}
	b.LastConversation = recap

	return meter.ReadWhatFits(briefing.MostItemsCounted, func(most int) (Briefing, error) {
		err := withWaitingItems(c, ReviewQuery{Scope: q.Scope}, most+1, func(_ store.Snapshot, waiting []waitingItem) error {
			b.Review = min(len(waiting), most)
			b.MoreReview = len(waiting) > most
			return nil
		})
		return b, err
	})
}

// briefTokens returns what some memories cost in a briefing.
func briefTokens(count func(string) int, memories ...memory.Memory) (tokens int) {
	for _, m := range memories {
		label := m.ID + " " + m.At.Format(time.DateOnly) + " " + m.Key + " " + m.Speaker
		if !m.Private {
			label += " " + cmp.Or(m.User, m.Agent)
		}
		tokens += count(label) + count(m.Text)
	}
	return tokens
}

func (r *Recap) tokens(count func(string) int) int {
	memories := slices.Concat(r.Outcome, r.WorkLeft)
	for _, m := range []*memory.Memory{r.Task, r.LastRequest} {
		if m != nil {
			memories = append(memories, *m)
		}
	}
	tokens := briefTokens(count, memories...)
	for _, file := range r.Files {
		tokens += count(file)
	}
	return tokens
}

// fit drops parts of the recap, the least useful first, until it is within a budget. It returns the tokens of the rest.
func (r *Recap) fit(budget int, count func(string) int) int {
	for r.tokens(count) > budget {
		switch {
		case len(r.Files) > 5:
			r.Files = r.Files[:len(r.Files)-1]
		case r.LastRequest != nil:
			r.LastRequest = nil
		case r.Files != nil:
			r.Files = nil
		case len(r.Outcome) > 0:
			r.Outcome = r.Outcome[1:]
		case len(r.WorkLeft) > 0:
			r.WorkLeft = r.WorkLeft[1:]
		default:
			r.Task = nil
		}
	}
	return r.tokens(count)
}
