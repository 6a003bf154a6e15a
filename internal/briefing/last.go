package briefing

import (
	"cmp"
	"errors"
	"slices"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/search/index"
	"github.com/loam-memory/loam/internal/search/rank"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

const (
	// RecapTurns is how many turns are read from the end of a conversation. A tenth as many are read from its start.
	RecapTurns = 100
	// recapTries is how many of the latest conversations are searched for one that was more than small talk.
	recapTries = 6
)

// LastConversation returns the recap of the user's latest conversation in exactly this scope, or nil if there is none.
func LastConversation(c *core.Call, scope string, most int) (recap *Recap, err error) {
	scope, err = c.ReadScope(scope)
	if errors.Is(err, memory.ErrForbidden) { // a confined caller still gets the facts
		return nil, nil
	}
	if err != nil || c.User == "" {
		return nil, err
	}
	own := store.Shard{Scope: scope, Owner: memory.Owner{User: c.User}}
	err = c.ReadIndex(own, func(snap store.Snapshot, v index.View) error {
		views := []index.View{v}
		current := index.Filter{Now: c.Now(), Statuses: []memory.Status{memory.Active, memory.Contested}}
		current.Kinds = []memory.Kind{memory.Summary}
		summaries, err := core.FetchLatest(snap, views, current, min(most, recapTries))
		if err != nil {
			return err
		}
		outdated, err := outdatedTurns(c, snap, views, most)
		if err != nil {
			return err
		}
		current.Kinds = []memory.Kind{memory.Episode}
		current.SkipFiller = true
		for _, hits := range latestConversations(v, current, most) {
			records, err := core.Fetch(snap, views, hits)
			if err != nil {
				return err
			}
			records = slices.DeleteFunc(records, func(r *store.Record) bool { return outdated[r.ID] })
			if len(records) == 0 {
				continue
			}
			if recap, err = recapOf(c, snap, records, summaries); recap != nil || err != nil {
				return err
			}
		}
		return nil
	})
	return recap, err
}

// outdatedTurns returns the ids of the turns that taught the latest facts to be retracted or replaced.
// To quote such a turn would tell the agent the fact again.
func outdatedTurns(c *core.Call, snap store.Snapshot, views []index.View, most int) (map[string]bool, error) {
	ended := index.Filter{
		Now: c.Now(), Kinds: []memory.Kind{memory.Fact}, Tags: []string{core.LearnedTag},
		Statuses: []memory.Status{memory.Retracted, memory.Superseded},
	}
	facts, err := core.FetchLatest(snap, views, ended, most)
	turns := map[string]bool{}
	for _, fact := range facts {
		for _, id := range core.Evidence(fact) {
			turns[id] = true
		}
	}
	return turns, err
}

// latestConversations returns the first and last turns, in order, of each of the latest conversations.
func latestConversations(v index.View, f index.Filter, most int) (conversations [][]rank.Hit) {
	passes := v.Matcher(f)
	latest := make([]int, len(v.Sessions)) // one more than the doc of each session's latest turn
	for doc := range v.Len {
		session := v.Docs[doc].Session
		if session != 0 && (latest[session] == 0 || v.Details[doc].At >= v.Details[latest[session]-1].At) && passes.Match(doc) {
			latest[session] = doc + 1
		}
	}
	latest = slices.DeleteFunc(latest, func(next int) bool { return next == 0 })
	slices.SortFunc(latest, func(a, b int) int { return cmp.Or(cmp.Compare(v.Details[b-1].At, v.Details[a-1].At), b-a) })
	for _, next := range latest[:min(len(latest), recapTries)] {
		var turns []rank.Hit
		for doc := next - 1; doc >= 0; doc = v.Previous(doc) {
			if passes.Match(doc) {
				turns = append(turns, rank.Hit{Doc: doc})
			}
		}
		slices.Reverse(turns)
		if opening := max(1, most/10); len(turns) > opening+most {
			turns = slices.Delete(turns, opening, len(turns)-most)
		}
		conversations = append(conversations, turns)
	}
	return conversations
}

// recapOf returns the recap of one conversation's turns, or nil if it is the caller's own or was only small talk.
func recapOf(c *core.Call, snap store.Snapshot, turns, summaries []*store.Record) (*Recap, error) {
	last := turns[len(turns)-1]
	if last.Session == c.Session {
		return nil, nil
	}
	endsIt := func(summary *store.Record) bool {
		return summary.Session == last.Session && !summary.At.Before(last.At)
	}
	if i := slices.IndexFunc(summaries, endsIt); i >= 0 {
		turns = append(turns, summaries[i])
	}
	memories, err := c.Present(snap, turns...)
	if err != nil {
		return nil, err
	}
	r := Summarise(memories)
	if r.Task == nil && len(r.Outcome)+len(r.WorkLeft)+len(r.Files) == 0 {
		return nil, nil
	}
	r.Session = last.Session
	return &r, nil
}
