package replica

import (
	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// usesOf returns the uses that a held record will have after the commit.
func (m *merger) usesOf(r *store.Record) ([]memory.Use, error) {
	if uses, known := m.uses[r.ID]; known {
		return uses, nil
	}
	uses, err := core.UsesOf(m.Snap, r)
	m.uses[r.ID] = uses
	return uses, err
}

// setUses gives a memory some uses in place of those that usesOf returned.
func (m *merger) setUses(id string, uses []memory.Use) {
	had := core.SetOf(m.uses[id])
	occasions := map[string]bool{}
	for _, u := range uses {
		occasions[u.Occasion()] = true
		if !had[u] {
			m.Batch.Uses = append(m.Batch.Uses, store.Use{ID: id, Use: u})
			m.Changed = append(m.Changed, id)
		}
	}
	for u := range had {
		if !occasions[u.Occasion()] { // it has lost its user's name
			m.Batch.DropUses = append(m.Batch.DropUses, store.Use{ID: id, Use: u})
			m.Changed = append(m.Changed, id)
			m.needsScrub = true
		}
	}
	m.uses[id] = uses
}
