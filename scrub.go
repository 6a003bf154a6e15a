package loam

import (
	"encoding/json"
	"errors"

	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// scrubKind is the kind of a state record that an erasure commits with, and deletes
// once the files are clean. So a failure or crash in between is not forgotten.
const scrubKind = "memory.scrub"

// owe records that the batch, if it writes anything, leaves files to be scrubbed.
func (p *plan) owe() {
	if b := &p.batch; len(b.Erase)+len(b.Put)+len(b.States) > 0 {
		b.States = append(b.States, store.State{Kind: scrubKind, Key: memory.NewID(), Value: json.RawMessage("{}")})
	}
}

// scrub clears what has been erased out of the index caches and the store's files,
// if that is owed.
func (c *call) scrub() error {
	var owed []store.State
	err := c.view(func(snap store.Snapshot) (err error) {
		owed, err = snap.States(scrubKind, "")
		return err
	})
	if err == nil && len(owed) == 0 {
		return nil
	}
	err = errors.Join(err, c.indexes.Purge(c.ctx))
	if s, ok := c.store.(store.Scrubber); ok {
		err = errors.Join(err, s.Scrub(c.ctx))
	}
	if err != nil {
		return memory.Errorf(memory.ErrUnavailable,
			"the memories are erased and will not be returned, but their text may still be in files that could not be scrubbed (%w); mend that, then run 'loam doctor --repair'", err)
	}
	return c.write(func(p *plan) error {
		for _, s := range owed {
			still, err := p.snap.States(s.Kind, s.Key)
			if err != nil {
				return err
			}
			if s.Value = nil; len(still) > 0 {
				p.batch.States = append(p.batch.States, s)
			}
		}
		return nil
	})
}
