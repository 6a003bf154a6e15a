package promote

import (
	"cmp"
	"errors"
	"slices"

	"github.com/loam-memory/loam/internal/meter"
	"github.com/loam-memory/loam/internal/promotion/coverage"
	"github.com/loam-memory/loam/memory"
)

// maxCompared is how many facts are checked for near duplicates. The most used are chosen, and then
// the newest.
const maxCompared = 50

// trackPopular adds m to p.popular if it is among the maxCompared most used facts so far.
func (p *pass) trackPopular(m memory.Memory) {
	if !p.current(m) {
		return
	}
	at, _ := slices.BinarySearchFunc(p.popular, m, func(a, b memory.Memory) int {
		return cmp.Or(b.Hits-a.Hits, b.RecordedAt.Compare(a.RecordedAt))
	})
	if at < maxCompared {
		p.popular = slices.Insert(p.popular[:min(len(p.popular), maxCompared-1)], at, m)
	}
}

// suggestMerges reports near duplicates. It is only advice, so a failure is a warning.
func (p *pass) suggestMerges() error {
	err := p.findMerges()
	if errors.Is(err, meter.ErrBusy) { // the server retries the request when it has memory to spare
		return err
	}
	if err != nil && p.ctx.Err() == nil {
		p.warn("cannot look for near duplicates: %v", err)
	}
	return p.ctx.Err()
}

func (p *pass) findMerges() error {
	judge, err := coverage.Read(p.ctx, nil, coverage.Options{Embedder: p.kernel.Embedder})
	if err != nil {
		return err
	}
	suggested := map[string]bool{}
	for _, m := range p.popular {
		related, err := p.engine.Related(p.ctx, p.caller, m)
		if err != nil {
			return err
		}
		for _, other := range related {
			if other.Private || other.Scope != m.Scope || suggested[m.ID] || suggested[other.ID] {
				continue
			}
			same, err := judge.Same(p.ctx, m.Text, other.Text)
			if err != nil {
				return err
			}
			if same {
				suggested[m.ID], suggested[other.ID] = true, true
				p.report.Merges = append(p.report.Merges, Merge{IDs: []string{m.ID, other.ID}})
			}
		}
	}
	return nil
}
