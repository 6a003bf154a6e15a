package replica

import (
	"cmp"
	"slices"
	"time"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/validity"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// Agent is the agent of the audit entries that settle clashes.
const Agent = "loam sync"

// mostRounds bounds the settling of one batch, in which settling one clash can cause another.
const mostRounds = 8

// settle settles the clashes that some merged records are part of. It changes only records of their shards.
func (m *merger) settle(merged []*store.Record) error {
	facts, err := m.withPredecessors(merged)
	if err != nil {
		return err
	}
	for range mostRounds {
		written := m.entriesWritten
		// Keys come last, so that each has one value however the rounds end.
		steps := []func([]*store.Record) error{m.settleEnds, m.settleCrossings, m.settleDuplicates, m.settleKeys}
		for _, step := range steps {
			if err := step(facts); err != nil {
				return err
			}
			facts = statements(slices.Concat(facts, m.Batch.Put))
		}
		if m.entriesWritten == written {
			break
		}
	}
	return m.markConflicts(facts)
}

// withPredecessors returns the facts among some records, and those that they replaced in their own shards.
// It also holds the records that they might repeat, or that have their keys.
func (m *merger) withPredecessors(records []*store.Record) ([]*store.Record, error) {
	all := slices.Clone(records)
	for _, r := range records {
		for _, id := range core.Predecessors(r) {
			earlier, err := m.neighbour(r, id)
			if err != nil {
				return nil, err
			}
			if earlier != nil {
				all = append(all, earlier)
			}
		}
	}
	all = statements(all)
	var pending []*core.Pending
	for _, r := range all {
		pending = append(pending, &core.Pending{Record: *r})
	}
	return all, m.Load(pending...)
}

// statements returns the facts and working memories among some records, each once and the earliest first.
func statements(records []*store.Record) []*store.Record {
	records = slices.DeleteFunc(records, func(r *store.Record) bool { return !validity.Applies(&r.Memory) })
	slices.SortFunc(records, byDate)
	return slices.Compact(records)
}

func byDate(a, b *store.Record) int { return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.ID, b.ID)) }

// neighbour holds and returns the record with an id, if it is in r's shard, and otherwise nil.
func (m *merger) neighbour(r *store.Record, id string) (*store.Record, error) {
	err := m.load(id)
	if other := m.Held(id); other != nil && other.Shard() == r.Shard() {
		return other, err
	}
	return nil, err
}

func (m *merger) syncActor() memory.Actor { return memory.Actor{User: m.User, Agent: Agent} }

// write adds an entry that settles a clash. It is dated just after r's last entry and its cause, and not by
// the clock. So two stores that settle the same clash write the same entry, and a person's answer comes after both.
func (m *merger) write(r *store.Record, e memory.AuditEntry, cause time.Time) {
	e.Actor = m.syncActor()
	e.Time = slices.MaxFunc([]time.Time{core.LastChanged(r), cause}, time.Time.Compare).Add(time.Microsecond)
	r.Audit = append(r.Audit, e)
	replay(&r.Memory, r.Audit)
	m.Put(r)
	m.entriesWritten++
}

// supersede ends old where next begins, unless it ends sooner.
func (m *merger) supersede(old, next *store.Record, change string, cause time.Time) {
	until := next.At
	if !old.Until.IsZero() && old.Until.Before(until) {
		until = old.Until
	}
	m.write(old, memory.AuditEntry{
		Action: memory.ActionSupersede, Ref: next.ID, Change: change, Status: memory.Superseded, Until: until,
	}, cause)
	if core.Link(next, old) {
		m.Put(next)
	}
}

// settleEnds has a fact that was replaced twice end at the earlier of the two dates.
func (m *merger) settleEnds(facts []*store.Record) error {
	for _, r := range facts {
		endings := core.StandingEndings(r)
		if r.Status != memory.Superseded || len(endings) < 2 {
			continue
		}
		first := slices.MinFunc(endings, func(a, b memory.AuditEntry) int { return a.Until.Compare(b.Until) })
		if !first.Until.Before(r.Until) {
			continue
		}
		next, err := m.neighbour(r, first.Ref)
		if err != nil {
			return err
		}
		entry := memory.AuditEntry{Action: first.Action, Ref: first.Ref, Change: core.EndedSooner, Status: r.Status, Until: first.Until}
		m.write(r, entry, first.Time)
		if next != nil && first.Action == memory.ActionSupersede && core.Link(next, r) {
			m.Put(next)
		}
	}
	return nil
}

// settleCrossings finds the facts that replace each other in a ring, and makes the latest of each ring current.
func (m *merger) settleCrossings(facts []*store.Record) error {
	seen := map[*store.Record]bool{}
	for _, r := range facts {
		var path []*store.Record
		for r != nil && r.Status == memory.Superseded && !seen[r] {
			seen[r] = true
			path = append(path, r)
			var err error
			if r, err = m.neighbour(r, core.Successor(r)); err != nil {
				return err
			}
		}
		if start := slices.Index(path, r); start >= 0 {
			if err := m.openRing(path[start:]); err != nil {
				return err
			}
		}
	}
	return nil
}

// openRing takes facts of which each is superseded by the next, and the last by the first.
func (m *merger) openRing(ring []*store.Record) error {
	winner := slices.MaxFunc(ring, byDate)
	loser := ring[(slices.Index(ring, winner)+len(ring)-1)%len(ring)]
	if former := m.Held(core.Successor(winner)); core.Unlink(former, winner) {
		m.Put(former)
	}
	m.write(winner, memory.AuditEntry{Action: memory.ActionRestore, Change: core.WonCrossing}, core.LastChanged(loser))
	if !core.SaysTheSame(loser.Text, winner.Text) {
		m.supersede(loser, winner, core.LostCrossing, core.LastChanged(winner))
	}
	return m.Load(&core.Pending{Record: *winner})
}
