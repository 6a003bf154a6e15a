package replica

import (
	"slices"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/validity"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// settleKeys lays the versions of each key end to end, where some facts give cause to think that they overlap.
func (m *merger) settleKeys(facts []*store.Record) error {
	type topic struct {
		shard store.Shard
		key   string
	}
	settled := map[topic]bool{}
	for _, r := range facts {
		t := topic{r.Shard(), r.Key}
		if r.Key == "" || settled[t] || !m.mayOverlap(r) {
			continue
		}
		settled[t] = true
		if _, err := m.Hold(m.Snap.ByKey(t.shard, true, t.key)); err != nil {
			return err
		}
		versions := statements(m.HeldVersions(r))
		if err := m.settleValues(versions); err != nil {
			return err
		}
		m.settlePast(versions)
	}
	return nil
}

// mayOverlap spares most merges the reading of a key's versions, which can be thousands.
func (m *merger) mayOverlap(r *store.Record) bool {
	if r.Status.Current() {
		return m.KeyHolder(r) != nil
	}
	return m.IsCurrent(r) || len(core.StandingEndings(r)) > 1
}

// settleValues ends each current version of a key where the next one begins.
func (m *merger) settleValues(versions []*store.Record) error {
	current := slices.DeleteFunc(slices.Clone(versions), func(r *store.Record) bool { return !m.IsCurrent(r) })
	byID := core.ByID(current)
	for _, r := range current {
		for _, id := range core.Predecessors(r) {
			if old := byID[id]; old != nil && old != r && old.Status.Current() && lastEndingBy(old, r.ID) < 0 {
				m.supersede(old, r, core.SuccessorCameFirst, r.RecordedAt)
			}
		}
	}
	var earlier *store.Record
	for _, later := range current {
		switch {
		case !m.IsCurrent(later):
			continue
		case earlier == nil || !earlier.Status.Current() && !earlier.Until.After(later.At):
		case m.areTwins(earlier, later):
			if err := m.fold(later, earlier); err != nil {
				return err
			}
			continue
		case earlier.Text == later.Text || m.Waits(later) && later.At.After(earlier.At):
			m.supersede(earlier, later, core.EndedSooner, later.RecordedAt)
		default:
			m.supersede(earlier, later, core.LostKey, later.RecordedAt)
		}
		earlier = later
	}
	return nil
}

// settlePast ends each past version of a key where the next one begins, so that a question about a date has one answer.
func (m *merger) settlePast(versions []*store.Record) {
	var earlier *store.Record
	for _, later := range versions {
		if later.Status == memory.Retracted || validity.IsEmpty(&later.Memory) {
			continue
		}
		isPast := earlier != nil && earlier.Status == memory.Superseded && !m.IsCurrent(earlier)
		if isPast && earlier.Until.After(later.At) && core.Successor(later) != earlier.ID {
			m.supersede(earlier, later, core.EndedSooner, later.RecordedAt)
		}
		earlier = later
	}
}
