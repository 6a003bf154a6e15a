package loam

import (
	"slices"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/search/index"
	"github.com/loam-memory/loam/internal/search/meaning"
	"github.com/loam-memory/loam/internal/search/rank"
	"github.com/loam-memory/loam/internal/validity"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// Uses are not in the index, so a few runners-up are read with the winners, for salience to reorder.
const runnersUp = 5

// recallRelevant answers a query that has text. It also returns the weights of the query's terms.
func (e *Engine) recallRelevant(c *core.Call, q Query) (answer Recalled, termWeights map[string]float32, err error) {
	limit := q.Limit
	if q.Rerank {
		q.Limit = max(limit, rerankedResults)
	}
	var passages []string
	var paired pairs
	embedded, embedErr := c.EmbedQuery(q.Text, meaning.Patience)
	err = search(c, q.Filter, embedded.Source, func(snap store.Snapshot, views []index.View, f index.Filter) (err error) {
		f.Period = q.period()
		f.SkipFiller = true
		matches := rank.Match(rank.Query{
			Text: q.Text, Now: f.Now, Zone: c.Zone, User: c.User, Meaning: embedded, Among: f, Limit: q.Limit,
		}, views)
		defer matches.Release()
		m := &matchedQuery{call: c, snap: snap, views: views, filter: f, query: q, matches: matches}
		if answer, err = m.answer(); err != nil {
			return err
		}
		if paired, err = m.findPairs(answer.Results); err != nil {
			return err
		}
		termWeights = matches.Weights()
		if embedErr != nil {
			answer.WordsOnly = embedErr.Error()
		} else if c.Meaning != nil {
			answer.Backlog = countUnembedded(views, embedded.Name)
		}
		if q.Rerank {
			passages, err = m.rerankPassages(answer.Results)
		}
		return err
	})
	if err == nil && q.Rerank {
		err = e.rerank(c, q.Text, answer.Results, passages)
	}
	answer.Results = paired.arrange(answer.Results, limit)
	return answer, termWeights, err
}

// countUnembedded counts the memories of the views that have no vector of the model.
func countUnembedded(views []index.View, model string) int {
	n := 0
	for _, v := range views {
		n += v.Count()
		if model != "" {
			n -= int(v.Totals.Embedded)
		}
	}
	return n
}

// A matchedQuery is a query whose words and meaning have been scored in one snapshot.
type matchedQuery struct {
	call    *core.Call
	snap    store.Snapshot
	views   []index.View
	filter  index.Filter
	query   Query
	matches *rank.Matches

	// hits is the best matches, before any that are not clear are left out.
	hits []rank.Hit
	// records holds the record of each result, by id.
	records map[string]*store.Record
}

func (m *matchedQuery) answer() (Recalled, error) {
	m.hits = m.matches.Top(m.filter, m.query.Limit+runnersUp, 0)
	hits := m.strictly(m.hits)
	records, err := core.Fetch(m.snap, m.views, hits)
	if err != nil {
		return Recalled{}, err
	}
	m.records = core.ByID(records)
	memories, err := m.call.Present(m.snap, records...)
	if err != nil {
		return Recalled{}, err
	}
	results := make([]Result, len(memories))
	for i, found := range memories {
		results[i] = m.result(found, hits[i].Shares)
	}
	results = m.best(results)
	if !m.query.isPresent() {
		return Recalled{Results: results}, nil
	}
	if results, err = m.withSuccessors(results); err != nil {
		return Recalled{}, err
	}
	archived := m.filter
	archived.Statuses = []memory.Status{memory.Archived}
	return Recalled{Results: results, Archived: len(m.top(archived, m.query.Limit, m.scoreToBeat(results)))}, nil
}

// top returns the k best matches that pass f and could reach the score least.
func (m *matchedQuery) top(f index.Filter, k int, least float32) []rank.Hit {
	return m.strictly(m.matches.Top(f, k, least))
}

// strictly leaves out the hits that are not clear, if the query is strict.
func (m *matchedQuery) strictly(hits []rank.Hit) []rank.Hit {
	if m.query.Strict && len(hits) > 0 {
		return m.matches.Clear(hits)
	}
	return hits
}

func (m *matchedQuery) result(found memory.Memory, shares rank.Shares) Result {
	if m.query.isPresent() && !validity.IsWithinDates(&found, m.filter.Now) {
		shares = shares.OutsideDates()
	}
	return newResult(found, shares.WithSalience(found.Salience), m.query.Explain)
}

// best sorts results, and cuts them to the limit.
func (m *matchedQuery) best(results []Result) []Result {
	slices.SortStableFunc(results, byScore)
	return results[:min(len(results), m.query.Limit)]
}

// scoreToBeat returns the score that earns a place among the results.
func (m *matchedQuery) scoreToBeat(results []Result) float32 {
	if len(results) < m.query.Limit {
		return 0
	}
	return float32(results[len(results)-1].Score)
}

// withSuccessors adds the current versions of superseded matches: whoever asks about
// MySQL wants to hear that it is PostgreSQL now.
func (m *matchedQuery) withSuccessors(results []Result) ([]Result, error) {
	// A summary may have thousands of versions, and what the last has left out is in the turns.
	kinds := slices.DeleteFunc(memory.Kinds(), func(k memory.Kind) bool {
		return k == memory.Summary || len(m.filter.Kinds) > 0 && !slices.Contains(m.filter.Kinds, k)
	})
	if len(kinds) == 0 {
		return results, nil
	}
	superseded := index.Filter{Now: m.filter.Now, Kinds: kinds, Statuses: []memory.Status{memory.Superseded}}
	hits := m.top(superseded, m.query.Limit+runnersUp, m.scoreToBeat(results)/rank.Inherited)
	former, err := core.Fetch(m.snap, m.views, hits)
	if err != nil {
		return nil, err
	}
	for i, old := range former {
		next, err := core.CurrentVersion(m.snap, old, m.filter.Now, m.passes)
		if err != nil {
			return nil, err
		}
		if next == nil {
			continue
		}
		current, err := only(m.call.Present(m.snap, next))
		if err != nil {
			return nil, err
		}
		found := m.result(current, hits[i].Shares.ForSuccessor(current.Status == memory.Contested))
		found.Via = old.ID
		m.records[next.ID] = next
		at := slices.IndexFunc(results, func(r Result) bool { return r.ID == next.ID })
		if at < 0 {
			results = append(results, found)
		} else if found.Score > results[at].Score {
			results[at] = found
		}
	}
	return m.best(results), nil
}

func (m *matchedQuery) passes(r *store.Record) bool { return passes(m.views, m.filter, r) }

func (m *matchedQuery) findPairs(results []Result) (pairs, error) {
	records := make([]*store.Record, len(results))
	for i, r := range results {
		records[i] = m.records[r.ID]
	}
	finder := pairFinder{call: m.call, snap: m.snap, views: m.views, filter: m.filter, explain: m.query.Explain, strict: m.query.Strict}
	asksAboutADate := slices.ContainsFunc(m.hits, func(h rank.Hit) bool { return h.Shares[rank.Date] > 0 })
	if !asksAboutADate { // or else the later of two facts is not the better
		finder.scoreOf = m.scoreOf
	}
	return finder.findPairs(results, records)
}

// scoreOf returns the score of a record that is among the best matches, or else 0.
func (m *matchedQuery) scoreOf(r *store.Record) float64 {
	for _, h := range m.hits {
		v := m.views[h.View]
		if int64(v.Details[h.Doc].Seq) == r.Seq && v.Shard == r.Shard() {
			shares := h.Shares.WithSalience(r.SalienceAt(m.filter.Now))
			return float64(shares.Sum())
		}
	}
	return 0
}
