package loam

import (
	"context"
	"strings"

	"github.com/loam-memory/loam/internal/index"
	"github.com/loam-memory/loam/internal/rank"
	"github.com/loam-memory/loam/internal/text"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// Related returns up to three other current facts, visible from m's scope, that
// say something close to m. After [Engine.Remember], it lets an agent see that it
// should have corrected one. Likeness is only a hint: nothing is revised for it.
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
	related := []memory.Memory{}
	err = c.search(Filter{Scope: m.Scope, Kinds: []memory.Kind{memory.Fact}}, func(snap store.Snapshot, views []index.View, f index.Filter) error {
		matches := rank.Match(rank.Query{Text: words(&m), Literal: true}, views)
		defer matches.Release()
		records, err := fetch(snap, views, matches.Top(f, considered, 0))
		for _, r := range records {
			if len(related) < wanted && r.ID != m.ID && text.Alike(words(&m), words(&r.Memory)) {
				related = append(related, present(r, f.Now))
			}
		}
		return err
	})
	return related, err
}
