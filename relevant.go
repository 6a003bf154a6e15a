package loam

import (
	"slices"

	"github.com/loam-memory/loam/internal/index"
	"github.com/loam-memory/loam/internal/meaning"
	"github.com/loam-memory/loam/internal/rank"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// relevant answers a query that has text. It also returns the weights of its terms.
func (c *call) relevant(q Query) (answer Recalled, weights map[string]float32, err error) {
	limit := q.Limit
	if q.Rerank {
		q.Limit = max(limit, reranked)
	}
	var readings []string
	meant, failure := c.embedQuery(q.Text, meaning.Patience)
	err = c.search(q.Filter, meant.Name, func(snap store.Snapshot, views []index.View, f index.Filter) (err error) {
		matches := rank.Match(rank.Query{Text: q.Text, Now: f.Now, User: c.User, Meaning: meant, Among: f}, views)
		defer matches.Release()
		rc := &recalling{c, snap, views, f, q, matches}
		if answer, err = rc.answer(); err == nil && q.Rerank {
			readings, err = rc.readings(answer.Results)
		}
		if weights = matches.Weights(); failure != nil {
			answer.WordsOnly = failure.Error()
		} else {
			answer.Backlog = c.backlog(views, meant.Name)
		}
		return err
	})
	if err == nil && q.Rerank {
		err = c.rerank(q.Text, answer.Results, readings)
		answer.Results = answer.Results[:min(len(answer.Results), limit)]
	}
	return answer, weights, err
}

// recalling is a query that has been matched.
type recalling struct {
	call    *call
	snap    store.Snapshot
	views   []index.View
	filter  index.Filter
	query   Query
	matches *rank.Matches
}

// The index knows nothing of hits, so a few runners-up are read with the winners,
// for salience to reorder.
const runnersUp = 5

func (rc *recalling) answer() (Recalled, error) {
	hits := rc.top(rc.filter, rc.query.Limit+runnersUp, 0)
	records, err := fetch(rc.snap, rc.views, hits)
	if err != nil {
		return Recalled{}, err
	}
	memories, err := rc.call.present(rc.snap, records...)
	if err != nil {
		return Recalled{}, err
	}
	results := make([]Result, len(memories))
	for i, m := range memories {
		results[i] = rc.result(m, hits[i].Shares)
	}
	if results = rc.best(results); !rc.query.isPresent() {
		return Recalled{Results: results}, nil
	}
	results, err = rc.withSuccessors(results)
	archived := rc.filter
	archived.Statuses = []memory.Status{memory.Archived}
	return Recalled{Results: results, Archived: len(rc.top(archived, rc.query.Limit, rc.toBeat(results)))}, err
}

func (rc *recalling) top(f index.Filter, k int, least float32) []rank.Hit {
	hits := rc.matches.Top(f, k, least)
	if rc.query.Strict && len(hits) > 0 {
		return rc.matches.Clear(hits)
	}
	return hits
}

func (rc *recalling) result(m memory.Memory, shares rank.Shares) Result {
	return newResult(m, shares.WithSalience(m.Salience), rc.query.Explain)
}

func (rc *recalling) best(results []Result) []Result {
	slices.SortStableFunc(results, byScore)
	return results[:min(len(results), rc.query.Limit)]
}

// toBeat returns the score that gets a place among the results.
func (rc *recalling) toBeat(results []Result) float32 {
	if len(results) < rc.query.Limit {
		return 0
	}
	return float32(results[len(results)-1].Score)
}

// withSuccessors adds the current versions of superseded matches: whoever asks about
// MySQL wants to hear that it is PostgreSQL now.
func (rc *recalling) withSuccessors(results []Result) ([]Result, error) {
	// A summary may have thousands of versions, and what the last has left out is in the turns.
	kinds := slices.DeleteFunc(memory.Kinds(), func(k memory.Kind) bool {
		return k == memory.Summary || len(rc.filter.Kinds) > 0 && !slices.Contains(rc.filter.Kinds, k)
	})
	if len(kinds) == 0 {
		return results, nil
	}
	superseded := index.Filter{Now: rc.filter.Now, Kinds: kinds, Statuses: []memory.Status{memory.Superseded}}
	hits := rc.top(superseded, rc.query.Limit+runnersUp, rc.toBeat(results)/rank.Inherited)
	former, err := fetch(rc.snap, rc.views, hits)
	if err != nil {
		return nil, err
	}
	for i, old := range former {
		next, err := follow(rc.snap, old, rc.passes)
		if err != nil {
			return nil, err
		}
		if next == nil {
			continue
		}
		current, err := only(rc.call.present(rc.snap, next))
		if err != nil {
			return nil, err
		}
		found := rc.result(current, hits[i].Shares.ForSuccessor(next.Status == memory.Contested))
		found.Via = old.ID
		if at := slices.IndexFunc(results, func(r Result) bool { return r.ID == next.ID }); at < 0 {
			results = append(results, found)
		} else if found.Score > results[at].Score {
			results[at] = found
		}
	}
	return rc.best(results), nil
}

// passes reports whether the query covers a record that was not found through an index.
func (rc *recalling) passes(r *store.Record) bool {
	return slices.ContainsFunc(rc.views, func(v index.View) bool {
		doc, ok := v.Find(r.Seq)
		return ok && v.Shard == r.Shard() && v.Matcher(rc.filter).Match(doc)
	})
}
