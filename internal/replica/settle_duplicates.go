package replica

import (
	"slices"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/validity"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// settleDuplicates makes one fact of those that were written in two places.
func (m *merger) settleDuplicates(facts []*store.Record) error {
	settled := map[*store.Record]bool{}
	for _, r := range facts {
		if settled[r] {
			continue
		}
		alike := statements(m.HeldWithDigest(r))
		for _, a := range alike {
			settled[a] = true
		}
		if err := m.settleAlike(alike); err != nil {
			return err
		}
	}
	return nil
}

// settleAlike settles each current one of some facts that have one digest with the others.
func (m *merger) settleAlike(alike []*store.Record) error {
	byKey := map[string][]*store.Record{}
	for _, r := range alike {
		byKey[r.Key] = append(byKey[r.Key], r)
	}
	for _, r := range alike {
		if !r.Status.Current() {
			continue
		}
		others := alike
		if r.Key != "" { // thousands of keys can have one value, and none is a duplicate of another
			others = statements(slices.Concat(byKey[r.Key], byKey[""]))
		}
		for i := 0; i < len(others) && r.Status.Current(); i++ {
			if err := m.settleDuplicate(r, others[i]); err != nil {
				return err
			}
		}
	}
	return nil
}

// settleDuplicate settles a current fact with another that has its digest.
func (m *merger) settleDuplicate(a, b *store.Record) error {
	if a == b || !m.saySame(a, b) {
		return nil
	}
	// Two values of one key are left to settleKeys, since another value may lie between them.
	if m.areTwins(a, b) && (a.Key == "" || b.Key == "") {
		if a.Key == "" && (b.Key != "" || byDate(b, a) < 0) {
			return m.fold(a, b)
		}
		return m.fold(b, a)
	}
	return m.shareFate(a, b)
}

// saySame reports whether two facts of one shard say the same, and neither has dates that set it apart.
func (m *merger) saySame(a, b *store.Record) bool {
	sameDates := a.At.Equal(b.At) && core.OwnEnd(a).Equal(core.OwnEnd(b))
	for _, r := range []*store.Record{a, b} {
		isLimited := validity.IsPostdated(&r.Memory) || !core.OwnEnd(r).IsZero()
		if r.Expired(m.Time) || isLimited && !sameDates {
			return false
		}
	}
	return (core.Repeats(&a.Memory, &b.Memory) || core.Repeats(&b.Memory, &a.Memory)) && !core.Dismissed(a, b)
}

// areTwins reports whether two facts are current and say the same. They are not twins if one is a version of the
// other, and only the entry that ends the other has yet to arrive.
func (m *merger) areTwins(a, b *store.Record) bool {
	isOnItsWay := func(old, next *store.Record) bool {
		return slices.Contains(core.Predecessors(next), old.ID) && lastEndingBy(old, next.ID) < 0
	}
	return a.Status.Current() && b.Status.Current() && m.saySame(a, b) && !isOnItsWay(a, b) && !isOnItsWay(b, a)
}

// fold has a fact supersede its twin, and gain the twin's uses, tags and standing.
func (m *merger) fold(twin, kept *store.Record) error {
	m.supersede(twin, kept, core.WrittenTwice, kept.RecordedAt)
	before := kept.Memory
	kept.Pinned = kept.Pinned || twin.Pinned
	kept.Importance = max(kept.Importance, twin.Importance)
	if !kept.ExpiresAt.IsZero() && !twin.Expired(kept.ExpiresAt) {
		kept.ExpiresAt = twin.ExpiresAt
	}
	if tags, err := core.CleanTags(slices.Concat(kept.Tags, twin.Tags)); err == nil { // or else they are too many
		kept.Tags = tags
	}
	if change := core.DescribeChange(&before, &kept.Memory); change != "" {
		entry := memory.AuditEntry{Action: memory.ActionSet, Reason: "from the fact that it replaced", Change: change}
		m.write(kept, entry, core.LastChanged(twin))
	}
	usesOfTwin, err := m.usesOf(twin)
	if err != nil {
		return err
	}
	uses, err := m.usesOf(kept)
	m.setUses(kept.ID, poolUses(uses, usesOfTwin))
	return err
}

// shareFate ends a current fact if its duplicate was corrected or retracted after the fact was written.
func (m *merger) shareFate(r, duplicate *store.Record) error {
	verdict, found := lastVerdict(duplicate)
	if !found || !verdict.Time.After(r.Renewed()) || r.Key != duplicate.Key {
		return nil
	}
	if verdict.Action == memory.ActionRetract {
		if core.IsRejection(verdict) {
			m.write(r, memory.AuditEntry{Action: memory.ActionRetract, Change: core.EndedWithTwin}, verdict.Time)
		}
		return nil
	}
	next, err := m.neighbour(r, verdict.Ref)
	if next == nil || core.SaysTheSame(next.Text, r.Text) || !next.At.After(r.At) || lastEndingBy(next, r.ID) >= 0 {
		return err
	}
	m.supersede(r, next, core.EndedWithTwin, verdict.Time)
	return nil
}

// lastVerdict returns the entry by which someone last corrected or retracted a fact, unless it has been restored since.
func lastVerdict(r *store.Record) (verdict memory.AuditEntry, found bool) {
	if r.Status.Current() || len(r.Audit) == 0 || !r.Audit[0].Status.Current() {
		return verdict, false
	}
	for _, e := range slices.Backward(r.Audit[1:]) {
		switch {
		case e.Action == memory.ActionRestore:
			return verdict, false
		case core.SettlesClash(e):
		case e.Action == memory.ActionRetract || core.IsEnding(e):
			return e, true
		}
	}
	return verdict, false
}
