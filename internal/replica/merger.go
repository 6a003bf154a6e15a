package replica

import (
	"errors"
	"slices"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/core/state"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// A merger is one attempt at merging one batch.
type merger struct {
	*core.Tx
	Merged
	rules Rules

	looked map[string]bool         // the ids that have been looked for in the store
	erased map[string]bool         // those of them that are not stored, and have a tombstone
	uses   map[string][]memory.Use // as they will be after the commit
	// entriesWritten counts the entries that settle clashes.
	entriesWritten int
	needsScrub     bool
}

// load holds the records that have some ids, and notes which of the rest were erased.
func (m *merger) load(ids ...string) error {
	var wanted []string
	for _, id := range ids {
		if !m.looked[id] && m.Held(id) == nil && memory.ValidID(id) {
			m.looked[id] = true
			wanted = append(wanted, id)
		}
	}
	if len(wanted) == 0 {
		return nil
	}
	if _, err := m.Hold(m.Snap.ByID(wanted...)); err != nil {
		return err
	}
	missing := slices.DeleteFunc(wanted, func(id string) bool { return m.Held(id) != nil })
	tombstones, err := state.Tombstone.GetAll(m.Snap, missing)
	for _, s := range tombstones {
		m.erased[s.Key] = true
	}
	return err
}

// merge plans a batch of copies that are not erasures.
func (m *merger) merge(batch []Copy) error {
	before := map[string]*store.Record{} // nil for a new memory
	var merged []*store.Record
	var targets []string
	for _, in := range batch {
		targets = append(targets, core.LinkTargets(&store.Record{Memory: in.Memory})...)
	}
	if err := m.load(targets...); err != nil {
		return err
	}
	for _, in := range batch {
		stored, err := m.storedCopy(in.ID)
		if err != nil {
			return err
		}
		joined, err := m.join(in, stored)
		if err != nil {
			m.refuse(in.ID, err)
			continue
		}
		m.setUses(in.ID, joined.Uses)
		if stored != nil && isSameRecord(*stored, joined) {
			continue
		}
		r := m.Held(in.ID)
		if r == nil {
			r = &store.Record{Memory: joined.Memory, Digest: core.Digest(&joined.Memory)}
			m.Put(r)
			before[r.ID] = nil
			merged = append(merged, r)
		} else if _, noted := before[r.ID]; !noted {
			before[r.ID] = r.Clone()
			merged = append(merged, r)
		}
		joined.Seq = r.Seq
		joined.Hits = r.Hits
		r.Memory = joined.Memory
		r.Audit = joined.Audit
	}
	if err := m.relink(merged); err != nil {
		return err
	}
	var gained []*store.Record
	for _, r := range merged {
		if m.putIfChanged(before[r.ID], r) {
			gained = append(gained, r)
		}
	}
	if err := m.settle(gained); err != nil {
		return err
	}
	if m.needsScrub {
		m.MarkScrubPending(core.Sweep{Listed: true}) // it has erased no memory
	}
	m.Changed = append(m.Changed, core.IDs(m.Batch.Put)...)
	m.publishAfterCommit()
	return nil
}

// storedCopy returns the copy of a loaded memory, or nil if there is none that the caller may know of.
func (m *merger) storedCopy(id string) (*Copy, error) {
	r := m.Held(id)
	if r == nil || !m.MayExport(r.Shard()) {
		return nil, nil
	}
	uses, err := m.usesOf(r)
	r = r.Clone()
	return &Copy{Memory: asItTravels(r.Memory), Audit: r.Audit, Uses: slices.Clone(uses)}, err
}

// admit applies the rules to a copy.
func (m *merger) admit(in Copy, stored *Copy) (Copy, error) {
	if m.rules.Admit == nil {
		return in, nil
	}
	admitted, err := m.rules.Admit(in, stored)
	admitted.ID = in.ID
	admitted.Erased = in.Erased
	return admitted, err
}

// join returns what a memory is to become. An error refuses the copy.
func (m *merger) join(in Copy, stored *Copy) (Copy, error) {
	if m.erased[in.ID] {
		return Copy{}, errors.New(ErasedHere)
	}
	in, err := m.admit(in, stored)
	if err != nil {
		return Copy{}, err
	}
	if in, err = clean(m.Call, in); err != nil {
		return Copy{}, err
	}
	in.Links = slices.DeleteFunc(slices.Clone(in.Links), func(l memory.Link) bool {
		target := m.Held(l.To)
		return target != nil && !m.MayExport(target.Shard())
	})
	r := &store.Record{Memory: in.Memory}
	switch {
	case !m.MayExport(r.Shard()):
		return Copy{}, memory.Errorf(memory.ErrForbidden, "it is another user's, or in a scope that the caller may not reach")
	case stored == nil && m.Held(in.ID) != nil:
		return Copy{}, errAnotherMemory(in.ID)
	case stored == nil && len(in.Audit) == 0:
		return Copy{}, core.Invalid("it has no audit entries")
	case stored == nil:
		if err := m.CheckChange(r); err != nil {
			return Copy{}, err
		}
		return Join(in, in)
	}
	joined, err := Join(*stored, withStoredText(m.Call, in, *stored))
	if err == nil && !isSameRecord(*stored, joined) { // whoever may read a memory may use it
		err = m.CheckChange(r)
	}
	return joined, err
}

func (m *merger) refuse(id string, why error) {
	m.Refused = append(m.Refused, Refusal{ID: id, Reason: why.Error()})
}

// putIfChanged writes a merged record, and reports whether it differs from what was stored.
func (m *merger) putIfChanged(stored, r *store.Record) bool {
	if stored == nil {
		return true
	}
	if isSameRecord(Copy{Memory: stored.Memory, Audit: stored.Audit}, Copy{Memory: r.Memory, Audit: r.Audit}) {
		return false
	}
	m.Put(r)
	if wasBlanked(stored, r) {
		m.needsScrub = true
		m.Batch.Forget = true
	}
	if !r.At.Equal(stored.At) || !r.RecordedAt.Equal(stored.RecordedAt) { // an index takes these to be fixed
		m.Batch.Forget = true
	}
	return true
}

// wasBlanked reports whether r has lost a name or a reason, which an erasure elsewhere took off it.
func wasBlanked(stored, r *store.Record) bool {
	kept := map[[3]string]bool{}
	for _, e := range r.Audit {
		kept[[3]string{e.Actor.User, e.Reason, e.Ref}] = true
	}
	isGone := func(e memory.AuditEntry) bool { return !lacksRef(e) && !kept[[3]string{e.Actor.User, e.Reason, e.Ref}] }
	return r.User != stored.User || r.Speaker != stored.Speaker || slices.ContainsFunc(stored.Audit, isGone)
}

func (m *merger) publishAfterCommit() {
	var added []string
	var revised []*store.Record
	for _, r := range m.Batch.Put {
		if r.Seq == 0 {
			added = append(added, r.ID)
		} else {
			revised = append(revised, r)
		}
	}
	m.AfterCommit(func() error {
		if len(added) > 0 {
			m.Publish(memory.EventWritten, string(memory.ActionImport), added...)
		}
		m.PublishRevised(memory.ActionImport, revised)
		return nil
	})
}
