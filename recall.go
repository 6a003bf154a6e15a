package loam

import (
	"cmp"
	"context"
	"math"
	"strings"
	"time"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/search/index"
	"github.com/loam-memory/loam/internal/search/rank"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// A Query asks for the memories that bear on some text.
type Query struct {
	// Text is a question or some words. It has no syntax, and no word is required.
	// Without it, the answer is the most salient memories: facts, unless the filter
	// names kinds.
	Text string
	Filter
	// Limit is the most results to return; the default is 10.
	Limit int
	// Budget, if set, is the most tokens that the results may take, counting each
	// one's text, id, date, speaker and ref. Long ones are first cut to their best
	// passage, and only then are the last ones dropped. A fact is kept or dropped
	// together with those that probably replace it.
	Budget int
	// Explain fills in each result's Signals.
	Explain bool
	// Strict leaves out all but the memories that plainly bear on Text. It is for text that was
	// not written as a search, such as every prompt of a conversation.
	Strict bool
	// Rerank has [Options.Reranker] read the best thirty results, and reorder them. It
	// helps with conversations, and takes about a quarter of a second.
	Rerank bool
}

// period says which facts the answer may have, of those that are outside their dates. What nobody
// searched for, as in a briefing, must hold now.
func (q Query) period() index.Period {
	switch {
	case q.All || len(q.Statuses) > 0:
		return index.AnyPeriod
	case q.Strict || strings.TrimSpace(q.Text) == "":
		return index.WithinDates
	}
	return index.NoWaitingValues
}

// Recalled is the answer to a query.
type Recalled struct {
	// Results is best first. The same memories and query give the same order.
	Results []Result `json:"results"`
	// Omitted counts the results dropped to fit the budget.
	Omitted int `json:"omitted"`
	// Archived counts the archived memories that would have been among the results.
	Archived int `json:"archived,omitempty"`
	// WordsOnly says why meaning played no part, if the engine has an embedder that failed.
	WordsOnly string `json:"words_only,omitempty"`
	// Backlog counts the memories in the scopes read that are not embedded yet, and so
	// could be found by their words alone.
	Backlog int `json:"backlog,omitempty"`
	// Damaged counts the memories in the scopes read that are known to be damaged in the
	// store, and so were not searched.
	Damaged int `json:"damaged,omitempty"`
}

// A Result is a memory and why it was recalled.
type Result struct {
	memory.Memory
	// Score orders the results of one query, and means nothing across queries.
	Score float64 `json:"score"`
	// Signals splits Score by what earned it.
	Signals map[string]float64 `json:"signals,omitempty"`
	// Via is the id of the superseded version that matched, if this one matched less.
	Via string `json:"via,omitempty"`
	// Cut says that Text is only a passage, to fit the budget.
	Cut bool `json:"cut,omitempty"`
}

// Recall returns the memories that best answer q. It writes nothing: being
// recalled is not a use.
//
// A fact that has probably been replaced names the replacements in [memory.Memory.Newer]. Those that pass
// the filter are returned just above it, whether or not they match q, and count towards the limit.
//
// A key's value, or a revision, that is dated in the future is left out until its date. Any other fact that
// has not begun, or whose Until has passed, ranks lower; a strict query, or one with no text, leaves it out.
func (e *Engine) Recall(ctx context.Context, caller memory.Caller, q Query) (Recalled, error) {
	c, err := e.kernel.Begin(ctx, caller, "recall", memory.Reader)
	if err != nil {
		return Recalled{}, err
	}
	defer c.End()
	if q, err = e.cleanQuery(q); err != nil {
		return Recalled{}, err
	}

	var answer Recalled
	var termWeights map[string]float32
	if strings.TrimSpace(q.Text) == "" {
		answer.Results, err = recallSalient(c, q)
	} else {
		answer, termWeights, err = e.recallRelevant(c, q)
	}
	if err != nil {
		return Recalled{}, err
	}
	answer.Damaged = c.CountDamaged()
	if q.Budget > 0 {
		found := len(answer.Results)
		answer.Results = fitBudget(ctx, answer.Results, q.Budget, termWeights, c.CountTokens)
		answer.Omitted = found - len(answer.Results)
		if err := ctx.Err(); err != nil {
			return Recalled{}, err
		}
	}
	return answer, nil
}

func (e *Engine) cleanQuery(q Query) (Query, error) {
	if q.Rerank && e.reranker == nil {
		return q, core.Invalid("there is no reranker; run 'loam model pull cross-encoder/ms-marco-MiniLM-L6-v2' where the store is")
	}
	if err := checkBudget(q.Budget); err != nil {
		return q, err
	}
	var err error
	if q.Limit, err = core.CleanLimit(q.Limit, 10); err != nil {
		return q, err
	}
	return q, core.CheckSize("query", len(q.Text), memory.MaxQueryBytes)
}

// recallSalient answers a query that has no text.
func recallSalient(c *core.Call, q Query) ([]Result, error) {
	if len(q.Kinds) == 0 {
		q.Kinds = []memory.Kind{memory.Fact}
	}
	var results []Result
	err := search(c, q.Filter, noVectors, func(snap store.Snapshot, views []index.View, f index.Filter) error {
		f.Period = q.period()
		f.SkipFiller = true
		hits, err := mostSalient(snap, views, f, q.Limit)
		if err != nil {
			return err
		}
		records, err := core.Fetch(snap, views, hits)
		if err != nil {
			return err
		}
		memories, err := c.Present(snap, records...)
		if err != nil {
			return err
		}
		results = make([]Result, len(memories))
		for i, m := range memories {
			results[i] = newResult(m, rank.Shares{rank.Salience: float32(m.Salience)}, q.Explain)
		}
		finder := pairFinder{call: c, snap: snap, views: views, filter: f, explain: q.Explain}
		paired, err := finder.findPairs(results, records)
		results = paired.arrange(results, q.Limit)
		return err
	})
	return results, err
}

func mostSalient(snap store.Snapshot, views []index.View, f index.Filter, limit int) ([]rank.Hit, error) {
	uses := make([]map[int64]int, len(views))
	for i, v := range views {
		var err error
		if uses[i], err = snap.Hits(v.Shard); err != nil {
			return nil, err
		}
	}
	statuses := memory.Statuses()
	var m memory.Memory // reused, since this runs for every memory in the scope
	return rank.By(views, f, limit, func(view, doc int) float32 {
		v := views[view]
		m.Status = statuses[v.Docs[doc].Status]
		if m.Status == memory.Superseded && v.IsOutgoing(doc, f.Now) {
			m.Status = memory.Active
		}
		m.Importance = int(v.Marks[doc].Importance)
		m.Pinned = v.Marks[doc].Traits&index.Pinned != 0
		m.At = time.UnixMicro(v.Details[doc].At)
		m.Hits = uses[view][int64(v.Details[doc].Seq)]
		return float32(m.SalienceAt(f.Now))
	}), nil
}

func round[T float32 | float64](score T) float64 { return math.Round(float64(score)*1e6) / 1e6 }

func byScore(a, b Result) int { return cmp.Compare(b.Score, a.Score) }

func newResult(m memory.Memory, shares rank.Shares, explain bool) Result {
	r := Result{Memory: m, Score: round(shares.Sum())}
	if explain {
		r.Signals = map[string]float64{}
		for signal, share := range shares {
			if share != 0 {
				r.Signals[rank.Signal(signal).String()] = round(share)
			}
		}
	}
	return r
}
