package loam

import (
	"context"
	"strings"
	"time"

	"github.com/loam-memory/loam/internal/index"
	"github.com/loam-memory/loam/internal/rank"
	"github.com/loam-memory/loam/internal/text"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// Related returns up to three other current facts, visible from m's scope, that
// say something close to m. After [Engine.Remember], it lets an agent see that it
// should have corrected one. Likeness is only a hint: nothing is revised for it.
// It goes by meaning too, if the embedder answers within a second.
func (e *Engine) Related(ctx context.Context, caller memory.Caller, m memory.Memory) ([]memory.Memory, error) {
	const wanted, considered, opening = 3, 12, 4 << 10
	c, err := e.begin(ctx, caller, "find related facts", memory.Reader)
	if err != nil {
		return nil, err
	}
	defer c.end()
	words := func(m *memory.Memory) string {
		return m.Key + " " + strings.ToValidUTF8(m.Text[:min(len(m.Text), opening)], "")
	}
	said := words(&m)
	meant, _ := c.embedQuery(said, time.Second) // without it, words will do
	related := []memory.Memory{}
	err = c.search(Filter{Scope: m.Scope, Kinds: []memory.Kind{memory.Fact}}, meant.Name, func(snap store.Snapshot, views []index.View, f index.Filter) error {
		matches := rank.Match(rank.Query{Text: said, Literal: true, Meaning: meant, Among: f}, views)
		defer matches.Release()
		hits := matches.Top(f, considered, 0)
		records, err := fetch(snap, views, hits)
		if err != nil {
			return err
		}
		var alike []*store.Record
		for i, r := range records {
			if len(alike) < wanted && r.ID != m.ID && (meant.Alike(matches.Cosine(hits[i])) || text.Alike(said, words(&r.Memory))) {
				alike = append(alike, r)
			}
		}
		related, err = c.present(snap, alike...)
		return err
	})
	return related, err
}
