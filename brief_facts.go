package loam

import (
	"cmp"
	"math"
	"slices"

	"github.com/loam-memory/loam/internal/briefing"
	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/learn/said"
	"github.com/loam-memory/loam/internal/search/index"
	"github.com/loam-memory/loam/internal/search/meaning"
	"github.com/loam-memory/loam/internal/search/rank"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// briefCandidates is how many facts a briefing reads for each way of finding them.
const briefCandidates = 200

// chooseFacts returns a briefing that has only its facts.
func chooseFacts(c *core.Call, scope string, budget, most int) (b Briefing, err error) {
	var space meaning.Space
	if c.Meaning != nil {
		if space, err = c.Meaning.Space(c.Ctx, c.Tenant); err != nil {
			return b, err
		}
	}
	facts := Filter{Scope: scope, Kinds: []memory.Kind{memory.Fact}}
	err = search(c, facts, space.Source, func(snap store.Snapshot, views []index.View, f index.Filter) error {
		f.Period = index.WithinDates
		hits, total, err := briefHits(snap, views, f, budget, most)
		if err != nil {
			return err
		}
		records, err := core.Fetch(snap, views, hits)
		if err != nil {
			return err
		}
		groups, err := groupFacts(pairFinder{call: c, snap: snap, views: views, filter: f}, records)
		if err != nil {
			return err
		}
		meanings := meaningsOf(views, hits, records, space)
		var candidates []*briefing.Candidate
		told := core.Sayings{}
		for _, group := range groups {
			candidate := &briefing.Candidate{
				Memories: group,
				Tokens:   briefTokens(c.CountTokens, group...),
				Meaning:  meanings[group[0].ID],
			}
			if candidate.Tokens > budget {
				continue
			}
			if told.Repeats(group) {
				total -= len(group)
				continue
			}
			told.Add(group)
			candidates = append(candidates, candidate)
		}
		standing, others := briefing.Choose(candidates, budget)
		b.Memories = append(append([]memory.Memory{}, standing...), others...)
		b.Standing = len(standing)
		b.Omitted = total - len(b.Memories)
		return nil
	})
	return b, err
}

// briefHits returns the facts that a briefing chooses from, and how many facts there are in all.
// It takes up to most of each sort: pinned, instructions, salient, procedures, and a sample of every age.
func briefHits(snap store.Snapshot, views []index.View, f index.Filter, budget, most int) (hits []rank.Hit, total int, _ error) {
	var all, pinned []rank.Hit
	for i, v := range views {
		passes := v.Matcher(f)
		for doc := v.Len - 1; doc >= 0; doc-- {
			if !passes.Match(doc) {
				continue
			}
			all = append(all, rank.Hit{View: i, Doc: doc})
			if v.Marks[doc].Traits&index.Pinned != 0 && len(pinned) < most {
				pinned = append(pinned, rank.Hit{View: i, Doc: doc})
			}
		}
	}
	found := all
	if len(all) > 2*most {
		tagged := f
		tagged.Tags = []string{string(said.Instruction)}
		instructions := rank.By(views, tagged, most, func(view, doc int) float32 { return float32(views[view].Marks[doc].Importance) })
		salient, err := mostSalient(snap, views, f, most)
		if err != nil {
			return nil, 0, err
		}
		found = slices.Concat(pinned, instructions, salient)
		for _, words := range briefing.ProcedureWords {
			matches := rank.Match(rank.Query{Text: words, Now: f.Now, Literal: true, Among: f}, views)
			found = append(found, matches.Top(f, max(1, most/len(briefing.ProcedureWords)), 0)...)
			matches.Release()
		}
		for i := range most {
			found = append(found, all[i*len(all)/most])
		}
	}
	seen := map[[2]int]bool{}
	for _, h := range found {
		mayFit := int(views[h.View].Docs[h.Doc].Length) <= 2*budget
		if place := [2]int{h.View, h.Doc}; mayFit && !seen[place] {
			seen[place] = true
			hits = append(hits, h)
		}
	}
	return hits, len(all), nil
}

// groupFacts returns each fact together with those that probably replace it. The pinned come first,
// and then the most salient, so that of two duplicates the better is kept.
func groupFacts(finder pairFinder, records []*store.Record) ([][]memory.Memory, error) {
	memories, err := finder.call.Present(finder.snap, records...)
	if err != nil {
		return nil, err
	}
	results := make([]Result, len(memories))
	for i, m := range memories {
		results[i] = Result{Memory: m, Score: m.Salience}
		if m.Pinned {
			results[i].Score++
		}
	}
	slices.SortStableFunc(results, func(a, b Result) int { return cmp.Or(byScore(a, b), b.At.Compare(a.At)) })
	paired, err := finder.findPairs(results, records)
	if err != nil {
		return nil, err
	}
	memories = nil
	for _, r := range paired.arrange(results, math.MaxInt) {
		memories = append(memories, r.Memory)
	}
	return core.Groups(memories, func(m memory.Memory) memory.Memory { return m }), nil
}

// meaningsOf returns the embeddings of those records that have one, by id. hits are the records' places.
func meaningsOf(views []index.View, hits []rank.Hit, records []*store.Record, space meaning.Space) map[string]*briefing.Meaning {
	meanings := map[string]*briefing.Meaning{}
	for i, v := range views {
		if space.Name == "" || v.Source.Name != space.Name {
			continue
		}
		ids := map[uint32]string{}
		for n, h := range hits {
			if h.View == i {
				ids[uint32(h.Doc)] = records[n].ID
			}
		}
		for _, g := range v.Segments {
			for row, passage := range g.Vectors.Rows {
				if id := ids[passage.Owner]; id != "" && meanings[id] == nil {
					meanings[id] = &briefing.Meaning{Table: &g.Vectors, Row: row, Chance: space.Chance}
				}
			}
		}
	}
	return meanings
}
