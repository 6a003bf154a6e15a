package loam

import (
	"cmp"
	"maps"
	"slices"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/search/index"
	"github.com/loam-memory/loam/internal/search/rank"
	"github.com/loam-memory/loam/store"
)

// A result that has probably been replaced is returned with the newer fact, and below it. That
// takes two steps. While the snapshot is open, findPairs reads the marks and the facts that they lead
// to. Once the results are in their final order, arrange puts each pair together.

const (
	// mostPairSteps bounds the marks that are followed from a result: its newer fact may have a newer one.
	mostPairSteps = 4
	// Two facts on one topic answer a query about equally if the lower score is nearlyEqual of the higher.
	nearlyEqual = 0.6
)

// pairs is what the marks say of a recall's results.
type pairs struct {
	// above gives the ids of the facts that go above a result, and beside those that go after it.
	above, beside map[string][]string
	// partners holds the facts that are returned only for the sake of a result.
	partners map[string]Result
}

// A pairFinder reads the marks of one recall's results.
type pairFinder struct {
	call    *core.Call
	snap    store.Snapshot
	views   []index.View
	filter  index.Filter
	explain bool
	strict  bool
	// scoreOf returns how well a fact matches the query. If it is nil, only marks that are shown count.
	scoreOf func(*store.Record) float64
}

// findPairs fills in the marks of results, whose records are given, and finds their partners.
func (f pairFinder) findPairs(results []Result, records []*store.Record) (pairs, error) {
	found := pairs{above: map[string][]string{}, beside: map[string][]string{}, partners: map[string]Result{}}
	known := core.ByID(records)
	var all []core.Pair
	var partners []*store.Record
	for step := 0; step < mostPairSteps && len(records) > 0; step++ {
		marked, err := core.Pairs(f.snap, records, cmp.Or(f.filter.AsOf, f.filter.KnownAt, f.filter.Now), f.existed)
		if err != nil {
			return found, err
		}
		all = append(all, marked...)
		records = nil
		for _, p := range marked {
			switch f.placeOther(p) {
			case apart:
				continue
			case above:
				found.above[p.Fact.ID] = append(found.above[p.Fact.ID], p.OtherFact.ID)
			case beside:
				found.beside[p.Fact.ID] = append(found.beside[p.Fact.ID], p.OtherFact.ID)
			}
			if known[p.OtherFact.ID] == nil {
				known[p.OtherFact.ID] = p.OtherFact
				records = append(records, p.OtherFact)
			}
		}
		partners = append(partners, records...)
	}
	for i := range results {
		core.ShowMarks(&results[i].Memory, all)
	}
	memories, err := f.call.Present(f.snap, partners...)
	for _, m := range memories {
		core.ShowMarks(&m, all)
		found.partners[m.ID] = newResult(m, rank.Shares{}, f.explain)
	}
	return found, err
}

// existed reports whether a fact can be named in this recall's marks: it is in the scopes
// read, and it held at the time that the query asks about.
func (f pairFinder) existed(r *store.Record) bool {
	always := index.Filter{Now: f.filter.Now, AsOf: f.filter.AsOf, KnownAt: f.filter.KnownAt}
	return passes(f.views, always, r)
}

// A placing says where the other fact of a pair goes, when the marked one is a result.
type placing int

const (
	apart  placing = iota // wherever its own score puts it
	above                 // just before the marked one
	beside                // just after it
)

func (f pairFinder) placeOther(p core.Pair) placing {
	switch {
	case !passes(f.views, f.filter, p.OtherFact):
		return apart
	case p.Kind == core.MarkUpdate:
		return above
	case p.Kind == core.MarkConflict && core.IsUndated(p.Fact) && !core.IsUndated(p.OtherFact):
		return above // the import's date is the later, so it would otherwise pass for the newer fact
	case p.Kind == core.MarkConflict:
		return beside
	case f.scoreOf == nil || !core.IsNewer(p.OtherFact, p.Fact):
		return apart
	}
	// A weaker mark counts only if the query finds the newer fact too.
	older, newer := f.scoreOf(p.Fact), f.scoreOf(p.OtherFact)
	switch {
	case newer == 0 || newer >= older:
		return apart
	case newer >= nearlyEqual*older:
		return above
	case f.strict: // it would not be returned otherwise
		return beside
	}
	return apart
}

// arrange returns at most limit results, with each group of paired facts together at the place and
// score of its best member, and the newer above the older.
func (p pairs) arrange(results []Result, limit int) []Result {
	if len(p.above)+len(p.beside) == 0 {
		return results[:min(len(results), limit)]
	}
	waiting := maps.Clone(p.partners)
	for _, r := range results {
		waiting[r.ID] = r
	}
	arranged := make([]Result, 0, len(waiting))
	var place func(id string, score float64)
	place = func(id string, score float64) {
		r, isWaiting := waiting[id]
		if !isWaiting {
			return
		}
		delete(waiting, id)
		for _, newer := range p.above[id] {
			place(newer, score)
		}
		arranged = append(arranged, r.raisedTo(score))
		for _, rival := range p.beside[id] {
			place(rival, score)
		}
	}
	for _, best := range results {
		first := len(arranged)
		place(best.ID, best.Score)
		// What the group has probably replaced joins it, if the query found that too.
		for i := first; i < len(arranged); i++ {
			for _, r := range results {
				if slices.Contains(r.Newer, arranged[i].ID) {
					place(r.ID, best.Score)
				}
			}
		}
	}
	return arranged[:min(len(arranged), limit)]
}

// raisedTo returns r with the score of its group.
func (r Result) raisedTo(score float64) Result {
	if r.Signals != nil && score != r.Score {
		r.Signals["paired"] = round(score - r.Score)
	}
	r.Score = score
	return r
}

// shardsOf returns the set of the views' shards.
func shardsOf(views []index.View) map[store.Shard]bool {
	shards := make(map[store.Shard]bool, len(views))
	for _, v := range views {
		shards[v.Shard] = true
	}
	return shards
}

// inViews returns a test of whether a record is in one of the views, and has not expired.
func inViews(c *core.Call, views []index.View) func(*store.Record) bool {
	shards := shardsOf(views)
	return func(r *store.Record) bool { return shards[r.Shard()] && c.Sees(r) }
}

// passes reports whether a filter covers a record that was not found through an index.
func passes(views []index.View, f index.Filter, r *store.Record) bool {
	return slices.ContainsFunc(views, func(v index.View) bool {
		doc, ok := v.Find(r.Seq)
		return ok && v.Shard == r.Shard() && v.Matcher(f).Match(doc)
	})
}
