package core

import (
	"encoding/json"
	"slices"

	"github.com/loam-memory/loam/internal/core/state"
	"github.com/loam-memory/loam/internal/search/meaning"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// A StoredModel is what a tenant holds of the embedding model that has some name.
type StoredModel struct {
	// ID is the model's, or "" if the tenant has no record of the name.
	ID string
	// Vectors counts the memories that it has embedded, and Bytes is the size of their vectors.
	Vectors int
	Bytes   int64

	name  string
	space string // what its vectors are stored under, or "" if it has none
}

// StoredModel looks up a model by the name that it was used under. The call must be a tenant admin's.
func (c *Call) StoredModel(name string) (StoredModel, error) {
	m := StoredModel{name: name}
	err := c.View(func(snap store.Snapshot) error {
		if _, err := state.ModelName.Load(snap, meaning.NameKey(name), &m.ID); err != nil || m.ID == "" {
			return err
		}
		record, err := state.ModelSpace.Get(snap, m.ID)
		if err != nil || record.Value == nil {
			return err
		}
		var space meaning.Space
		if err := json.Unmarshal(record.Value, &space); err != nil {
			return err
		}
		m.space = space.Name
		return m.countVectors(snap)
	})
	return m, err
}

func (m *StoredModel) countVectors(snap store.Snapshot) error {
	heads, err := snap.Heads(nil, nil)
	if err != nil {
		return err
	}
	for _, head := range heads {
		for v, err := range snap.Vectors(head.Shard, m.space, 0) {
			if err != nil {
				return err
			}
			m.Vectors++
			m.Bytes += int64(len(v.Data))
		}
	}
	return nil
}

// PruneModel deletes a model's vectors and state records. A process that still uses the model finds
// its memories in the backlog, and embeds them again. The call must be a tenant admin's.
func (c *Call) PruneModel(m StoredModel) error {
	if m.ID == "" {
		return nil
	}
	// The records go last, so that a prune that was cut short can be run again.
	if m.Vectors > 0 {
		pruner, ok := c.Store.(store.VectorPruner)
		if !ok {
			return memory.Errorf(memory.ErrInvalid, "this kind of store cannot delete a model's vectors")
		}
		if err := pruner.PruneVectors(c.Ctx, c.Tenant, m.space); err != nil {
			return err
		}
		if err := c.Indexes.Purge(c.Ctx); err != nil {
			return err
		}
	}
	return c.Write(func(tx *Tx) error {
		names, err := state.ModelName.GetAll(tx.Snap, []string{meaning.NameKey(m.name)})
		if err != nil {
			return err
		}
		spaces, err := state.ModelSpace.GetAll(tx.Snap, []string{m.ID})
		if err != nil {
			return err
		}
		for _, record := range slices.Concat(names, spaces) {
			tx.DeleteState(record)
		}
		return nil
	})
}
