package replica

import (
	"encoding/json"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/core/erasure"
	"github.com/loam-memory/loam/internal/core/state"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// erase plans a batch of erasures. An id that the store never had gets a tombstone too, so that a late copy is refused.
func (m *merger) erase(batch []Copy) error {
	var records []*store.Record
	for _, in := range batch {
		if m.erased[in.ID] {
			continue
		}
		stored, err := m.storedCopy(in.ID)
		if err != nil {
			return err
		}
		r := m.Held(in.ID)
		_, err = m.admit(in, stored)
		if err == nil && r != nil && !m.MayErase(r.Shard()) {
			err = erasure.ErrNotYours
		}
		if err != nil {
			m.refuse(in.ID, err)
			continue
		}
		m.erased[in.ID] = true
		if r == nil {
			m.putTombstone(in.ID)
		} else {
			records = append(records, r)
		}
	}
	if len(records) == 0 {
		return nil
	}
	set, err := erasure.SelectRecords(m.Call, m.Snap, records)
	if err != nil {
		return err
	}
	ids := core.IDs(set.Records)
	m.Changed = append(m.Changed, ids...)
	m.needsScrub = true
	m.AfterCommit(func() error { return erasure.ForgetWaiting(m.Call, erasure.Request{IDs: ids}, set) })
	_, err = erasure.Remove(m.Tx, set)
	return err
}

func (m *merger) putTombstone(id string) {
	tombstone := state.Tombstone.New(id)
	entry := memory.AuditEntry{Action: memory.ActionErase, Actor: m.syncActor(), Time: m.Time}
	tombstone.Value, _ = json.Marshal(entry) // it holds only strings and a clock's time
	m.PutState(tombstone)
	m.Changed = append(m.Changed, id)
}
