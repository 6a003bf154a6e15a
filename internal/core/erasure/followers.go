package erasure

import (
	"cmp"
	"slices"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/mention"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// followsItsSources reports whether a record is erased with the memories that it was made from.
func followsItsSources(r *store.Record) bool {
	return r.Kind == memory.Summary || core.Evidence(r) != nil
}

// addFollowers adds the summaries of anything in the set, and the learned facts whose evidence
// is all in it, from the shards that pass.
func (s *Set) addFollowers(c *core.Call, snap store.Snapshot, pass func(store.Shard) bool) error {
	followers, err := s.findFollowers(c, snap, pass)
	if err != nil {
		return err
	}
	var summaries []*store.Record
	for _, r := range followers {
		if r.Kind == memory.Summary {
			summaries = append(summaries, r)
		} else if !slices.ContainsFunc(core.Evidence(r), func(id string) bool { return !s.Has(id) }) {
			s.Add(r, "")
		}
	}
	s.addSummaries(summaries)
	return nil
}

// findFollowers returns, in order, the records outside the set that might go with it. It looks
// for those made from the set, then for those made from what it found, and so on.
func (s *Set) findFollowers(c *core.Call, snap store.Snapshot, pass func(store.Shard) bool) ([]*store.Record, error) {
	var followers []*store.Record
	found := map[string]bool{}
	scansAll := !core.FindsMentions(snap) // then one round meets them all
	for sources := s.Records; len(sources) > 0; {
		isSource := core.SetOf(core.IDs(sources))
		known := len(followers)
		err := core.ScanMentioning(snap, madeFrom(sources), func(r *store.Record) error {
			if !followsItsSources(r) || !pass(r.Shard()) || s.Has(r.ID) || found[r.ID] {
				return nil
			}
			parents := core.Parents(r)
			if !scansAll && len(parents) > 0 && !slices.ContainsFunc(parents, func(id string) bool { return isSource[id] }) {
				return nil
			}
			found[r.ID] = true
			followers = append(followers, r)
			return s.held.Keep(c.Ctx, r)
		})
		if err != nil {
			return nil, err
		}
		if scansAll {
			break
		}
		sources = followers[known:]
	}
	sortRecords(followers)
	return followers, nil
}

// madeFrom returns the mentions that a record has if it was made from any of the sources.
func madeFrom(sources []*store.Record) mention.Query {
	m := mention.Query{IDs: core.IDs(sources)}
	for _, r := range sources {
		if r.Kind == memory.Episode && r.Session != "" {
			m.Summaries = append(m.Summaries, sessionOf(r))
		}
	}
	m.Summaries = slices.Compact(m.Summaries)
	return m
}

func sessionOf(r *store.Record) mention.Session {
	return mention.Session{Shard: r.Shard(), Name: r.Session}
}

// sortRecords puts records in order of shard and Seq, so that no result depends on how they were found.
func sortRecords(records []*store.Record) {
	slices.SortStableFunc(records, func(a, b *store.Record) int {
		return cmp.Or(a.Shard().Compare(b.Shard()), cmp.Compare(a.Seq, b.Seq))
	})
}

// addSummaries adds the summaries made from anything in the set, and those made from them.
// One that names no sources is taken to cover the earlier episodes of its session.
func (s *Set) addSummaries(summaries []*store.Record) {
	bySource := map[string][]*store.Record{}
	unsourced := map[mention.Session][]*store.Record{}
	for _, summary := range summaries {
		sources := core.Parents(summary)
		for _, id := range sources {
			bySource[id] = append(bySource[id], summary)
		}
		if len(sources) == 0 && summary.Session != "" {
			unsourced[sessionOf(summary)] = append(unsourced[sessionOf(summary)], summary)
		}
	}
	for i := 0; i < len(s.Records); i++ { // the set grows meanwhile
		r := s.Records[i]
		for _, summary := range bySource[r.ID] {
			s.Add(summary, "")
		}
		for _, summary := range unsourced[sessionOf(r)] {
			if r.Kind == memory.Episode && summary.Seq > r.Seq {
				s.Add(summary, "")
			}
		}
	}
}
