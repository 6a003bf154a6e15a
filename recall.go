package loam

import (
	"cmp"
	"context"
	"math"
	"strings"
	"time"

	"github.com/loam-memory/loam/internal/index"
	"github.com/loam-memory/loam/internal/rank"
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
	// passage, and only then are the last ones dropped.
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
func (e *Engine) Recall(ctx context.Context, caller memory.Caller, q Query) (Recalled, error) {
	c, err := e.begin(ctx, caller, "recall", memory.Reader)
	if err != nil {
		return Recalled{}, err
	}
	defer c.end()
	q.Limit, err = cleanLimit(q.Limit, 10)
	if q.Budget < 0 {
		err = invalid("the budget is %d; it cannot be negative", q.Budget)
	}
	if q.Rerank && e.opts.Reranker == nil {
		err = invalid("there is no reranker; run 'loam model pull cross-encoder/ms-marco-MiniLM-L6-v2' where the store is")
	}
	if err := cmp.Or(err, checkSize("query", len(q.Text), memory.MaxQueryBytes)); err != nil {
		return Recalled{}, err
	}

	var answer Recalled
	var weights map[string]float32
	if strings.TrimSpace(q.Text) == "" {
		err = c.search(q.Filter, "", func(snap store.Snapshot, views []index.View, f index.Filter) (err error) {
			answer.Results, err = c.salient(snap, views, f, q)
			return err
		})
	} else {
		answer, weights, err = c.relevant(q)
	}
	if err != nil {
		return Recalled{}, err
	}
	answer.Damaged = c.countDamaged()
	if q.Budget > 0 {
		fitted := fit(ctx, answer.Results, q.Budget, weights, e.opts.CountTokens)
		answer.Results, answer.Omitted = fitted, len(answer.Results)-len(fitted)
		if err := ctx.Err(); err != nil {
			return Recalled{}, err
		}
	}
	return answer, nil
}

func (c *call) salient(snap store.Snapshot, views []index.View, f index.Filter, q Query) ([]Result, error) {
	if len(f.Kinds) == 0 {
		f.Kinds = []memory.Kind{memory.Fact}
	}
	uses := make([]map[int64]int, len(views))
	for i, v := range views {
		var err error
		if uses[i], err = snap.Hits(v.Shard); err != nil {
			return nil, err
		}
	}
	statuses := memory.Statuses()
	var m memory.Memory
	records, err := fetch(snap, views, rank.By(views, f, q.Limit, func(view, doc int) float32 {
		d, mark, detail := &views[view].Docs[doc], &views[view].Marks[doc], &views[view].Details[doc]
		m.Status, m.Importance, m.Pinned = statuses[d.Status], int(mark.Importance), mark.Traits&index.Pinned != 0
		m.At, m.Hits = time.UnixMicro(detail.At), uses[view][int64(detail.Seq)]
		return float32(m.SalienceAt(f.Now))
	}))
	if err != nil {
		return nil, err
	}
	memories, err := c.present(snap, records...)
	results := make([]Result, len(memories))
	for i, m := range memories {
		results[i] = newResult(m, rank.Shares{rank.Salience: float32(m.Salience)}, q.Explain)
	}
	return results, err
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
