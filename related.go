package loam

import (
	"context"
	"slices"
	"time"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/search/claim"
	"github.com/loam-memory/loam/internal/search/index"
	"github.com/loam-memory/loam/internal/search/rank"
	"github.com/loam-memory/loam/internal/search/text"
	"github.com/loam-memory/loam/internal/updates"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// Related returns up to three other current facts, visible from m's scope, that say something close
// to m. Those that m probably replaces come first, and have its id in [memory.Memory.Newer]. So after
// [Engine.Remember], it lets an agent see at once that it should have corrected one. Nothing is
// revised for it. It goes by meaning too, if the embedder answers within a second.
func (e *Engine) Related(ctx context.Context, caller memory.Caller, m memory.Memory) ([]memory.Memory, error) {
	const wanted, considered = 3, 12
	c, err := e.kernel.Begin(ctx, caller, "find related facts", memory.Reader)
	if err != nil {
		return nil, err
	}
	defer c.End()
	words := opening(&m)
	embedded, _ := c.EmbedQuery(words, time.Second) // without it, words will do
	related := []memory.Memory{}
	facts := Filter{Scope: m.Scope, Kinds: []memory.Kind{memory.Fact}}
	err = search(c, facts, embedded.Source, func(snap store.Snapshot, views []index.View, f index.Filter) error {
		matches := rank.Match(rank.Query{Text: words, Literal: true, Meaning: embedded, Among: f}, views)
		defer matches.Release()
		hits := matches.Top(f, considered, 0)
		records, err := core.Fetch(snap, views, hits)
		if err != nil {
			return err
		}
		closeness := make([]float64, len(hits))
		for i, h := range hits {
			closeness[i] = claim.NoCloseness
			if cosine := matches.Cosine(h); cosine > -1 {
				closeness[i] = embedded.Closeness(cosine)
			}
		}
		replaced, err := updates.ReplacedBy(c, snap, views, m.ID, records, closeness)
		if err != nil {
			return err
		}
		alike := make([]*store.Record, len(replaced))
		for i, p := range replaced {
			alike[i] = p.Fact
		}
		for i, r := range records {
			if len(alike) == wanted || r.ID == m.ID || slices.Contains(alike, r) {
				continue
			}
			if embedded.Alike(matches.Cosine(hits[i])) || text.Alike(words, opening(&r.Memory)) {
				alike = append(alike, r)
			}
		}
		related, err = c.Present(snap, alike...)
		for i := range related {
			core.ShowMarks(&related[i], replaced)
		}
		return err
	})
	return related, err
}

// opening returns a memory's key and the start of its text.
func opening(m *memory.Memory) string {
	const openingBytes = 4 << 10
	return m.Key + " " + text.Opening(m.Text, openingBytes)
}
