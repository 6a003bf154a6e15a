package core

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/loam-memory/loam/internal/validity"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// An Outcome says whether a memory was stored. Its values are those of loam.Outcome.
type Outcome string

// The outcomes.
const (
	Created    Outcome = "created"
	Duplicate  Outcome = "duplicate"
	Superseded Outcome = "superseded"
)

// Settle decides whether a loaded memory is new, a duplicate, or a version of a key, and plans that.
// It returns the new record, or the one that the memory repeats.
func (tx *Tx) Settle(m *Pending, action memory.Action) (*store.Record, Outcome, error) {
	r := m.RecordAt(tx.Time)
	dated := !m.At.IsZero()
	duplicates := tx.Duplicates(r)
	i := slices.IndexFunc(duplicates, func(old *store.Record) bool { return tx.alreadySays(old, r) })
	if i >= 0 && !m.Predates(tx.KeyHolder(r)) {
		tx.prolong(duplicates[i], r)
		if dated && r.Key != "" {
			tx.confirm(duplicates[i], r.At)
		}
		return duplicates[i], Duplicate, nil
	}
	if r.Key != "" {
		return tx.settleKey(r, dated, action)
	}
	if err := tx.RefuseRetracted(duplicates); err != nil {
		return nil, "", err
	}
	tx.Audit(r, memory.AuditEntry{Action: action})
	return r, Created, nil
}

// alreadySays reports whether a duplicate makes r needless. A fact does not if r begins outside its dates.
func (tx *Tx) alreadySays(duplicate, r *store.Record) bool {
	if !isStatement(&duplicate.Memory) {
		return true
	}
	beginsLater := tx.Waits(duplicate) && r.At.Before(duplicate.At)
	endsSooner := validity.HasEnded(&duplicate.Memory, r.At) && !r.Until.Equal(duplicate.Until)
	return tx.IsCurrent(duplicate) && !beginsLater && !endsSooner
}

// prolong keeps a fact for as long as its duplicate was meant to be kept.
func (tx *Tx) prolong(fact, duplicate *store.Record) {
	if fact.Kind != memory.Fact || fact.ExpiresAt.IsZero() || duplicate.Expired(fact.ExpiresAt) {
		return
	}
	before := fact.Memory
	fact.ExpiresAt = duplicate.ExpiresAt
	tx.Audit(fact, memory.AuditEntry{Action: memory.ActionSet, Reason: "remembered again", Change: DescribeChange(&before, &fact.Memory)})
}

// DescribeChange says how the fields that can be set in place differ, or returns "".
func DescribeChange(before, after *memory.Memory) string {
	var changes []string
	compare := func(name, was, is string) {
		if was != is {
			changes = append(changes, name+" "+was+" → "+is)
		}
	}
	expiry := func(m *memory.Memory) string {
		if m.ExpiresAt.IsZero() {
			return "never"
		}
		return m.ExpiresAt.Format(time.RFC3339Nano)
	}
	compare("importance", fmt.Sprint(before.Importance), fmt.Sprint(after.Importance))
	compare("pinned", fmt.Sprint(before.Pinned), fmt.Sprint(after.Pinned))
	compare("tags", fmt.Sprintf("%q", before.Tags), fmt.Sprintf("%q", after.Tags))
	compare("expires", expiry(before), expiry(after))
	if !reflect.DeepEqual(before.Anchors, after.Anchors) {
		changes = append(changes, "anchored afresh")
	}
	return strings.Join(changes, ", ")
}

// RefuseRetracted returns an error if any of a text's duplicates was retracted.
func (tx *Tx) RefuseRetracted(duplicates []*store.Record) error {
	for _, r := range duplicates {
		if IsRejected(r) {
			return Conflict("that was retracted as %s on %s%s; if it is true after all, 'loam restore %[1]s' brings it back",
				r.ID, tx.Day(r.RetiredAt), WhyRetired(r))
		}
	}
	return nil
}

// WhyRetired returns [StatusReason] in brackets after a space, or "".
func WhyRetired(r *store.Record) string {
	if reason := StatusReason(r); reason != "" {
		return " (" + reason + ")"
	}
	return ""
}

// StatusReason returns the reason that was given for r's present status, or "".
func StatusReason(r *store.Record) string {
	var reason string
	for i, e := range r.Audit {
		if e.Status == r.Status && (i == 0 || r.Audit[i-1].Status != r.Status) {
			reason = e.Reason
		}
	}
	return reason
}

// KeyHolder returns the loaded record, other than r, that is current under r's key, or nil.
func (tx *Tx) KeyHolder(r *store.Record) *store.Record {
	for _, old := range slices.Backward(tx.shard(r.Shard()).byKey[r.Key]) {
		if old != r && old.Status.Current() {
			return old
		}
	}
	return nil
}

// settleKey puts r, which repeats no current memory, in its place among the versions
// of its key. It returns r, or the version that r repeats.
func (tx *Tx) settleKey(r *store.Record, dated bool, action memory.Action) (*store.Record, Outcome, error) {
	holder := tx.KeyHolder(r)
	ended := []*store.Record{holder}
	var following *store.Record
	if holder == nil || r.At.Before(holder.At) { // otherwise the holder is all that matters
		if _, err := tx.Hold(tx.Snap.ByKey(r.Shard(), true, r.Key)); err != nil {
			return nil, "", err
		}
		ended, following = tx.neighbours(r.At, dated, tx.shard(r.Shard()).byKey[r.Key])
	}
	same := slices.IndexFunc(ended, func(v *store.Record) bool { return v.Text == r.Text })
	if same >= 0 && following != nil {
		if dated {
			tx.confirm(ended[same], r.At)
		}
		return ended[same], Duplicate, nil
	}
	if err := tx.RefuseRetracted(tx.Duplicates(r)); err != nil {
		return nil, "", err
	}

	outcome := Created
	displaced := slices.IndexFunc(ended, tx.IsCurrent)
	switch {
	case following != nil && !tx.Waits(following):
		r.Status = memory.Superseded
		r.RetiredAt = tx.Time
		endBy(r, following.At)
	case displaced >= 0 && r.Expired(tx.Time):
		return nil, "", Conflict("that has expired already, and would leave the key %s with no value; retract %s instead",
			r.Key, ended[displaced].ID)
	case displaced >= 0:
		outcome = Superseded
	}
	tx.Audit(r, memory.AuditEntry{Action: action})

	var resumed []*Pending
	if dated {
		for _, old := range ended {
			resumed = append(resumed, resumptions(old, r.At)...)
		}
	}
	tx.insertVersion(r, ended, following)
	if err := tx.resume(resumed); err != nil {
		return nil, "", err
	}
	return r, outcome, nil
}

// neighbours returns the versions that a new one from start cuts short, and the one that follows it, if any.
// A version without a date of its own follows all those that have begun.
func (tx *Tx) neighbours(start time.Time, dated bool, versions []*store.Record) (ended []*store.Record, following *store.Record) {
	for _, v := range versions {
		switch {
		case !v.Status.Current() && !wasEverTrue(v):
		case v.At.After(start) && (dated || tx.Waits(v)):
			if following == nil || v.At.Before(following.At) {
				following = v
			}
		case v.Status.Current() || v.Until.IsZero() || v.Until.After(start):
			ended = append(ended, v)
		}
	}
	return ended, following
}

func wasEverTrue(r *store.Record) bool {
	return r.Status != memory.Retracted && !validity.IsEmpty(&r.Memory)
}

// insertVersion links r in after the versions that it ends, and before the one that follows it, if any.
func (tx *Tx) insertVersion(r *store.Record, ended []*store.Record, following *store.Record) {
	for _, old := range ended {
		tx.Replace(old, r, "")
	}
	if following != nil {
		tx.handOver(r, ended, following)
		return
	}
	for _, unkeyed := range tx.UnkeyedCopies(r) {
		if unkeyed.Text == r.Text {
			tx.Replace(unkeyed, r, "")
		}
	}
}

// confirm notes that a keyed fact was said still to hold at a later time. If another
// value turns up from before that time, this shows that the fact came back afterwards.
func (tx *Tx) confirm(fact *store.Record, at time.Time) {
	noted := slices.ContainsFunc(fact.Audit, func(e memory.AuditEntry) bool { return e.At.Equal(at) })
	if at.After(fact.At) && !noted {
		tx.Audit(fact, memory.AuditEntry{Action: memory.ActionConfirm, At: at})
	}
}

// resumptions returns a new copy of a fact for each time after cut at which it was confirmed, earliest first.
func resumptions(fact *store.Record, cut time.Time) []*Pending {
	var copies []*Pending
	for _, e := range fact.Audit {
		if !e.At.After(cut) || !fact.Until.IsZero() && !e.At.Before(fact.Until) {
			continue
		}
		resumed := newVersionOf(fact)
		resumed.At = e.At
		copies = append(copies, resumed)
	}
	slices.SortFunc(copies, func(a, b *Pending) int { return a.At.Compare(b.At) })
	return copies
}

// resume stores the resumptions of facts, apart from those that have since been retracted.
func (tx *Tx) resume(facts []*Pending) error {
	for _, m := range facts {
		if err := tx.Load(m); err != nil {
			return err
		}
		_, _, err := tx.Settle(m, memory.ActionConfirm)
		if err != nil && !errors.Is(err, memory.ErrConflict) {
			return err
		}
	}
	return nil
}
