package loam

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/meter"
	"github.com/loam-memory/loam/internal/search/index"
	"github.com/loam-memory/loam/internal/search/rank"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// A ChangeQuery asks what has happened to the facts of a scope and its ancestors.
type ChangeQuery struct {
	// Scope is required unless the caller is confined to one. Subtree adds its descendants.
	Scope   string
	Subtree bool
	// Since is the time of the earliest change to return; the default is seven days ago.
	Since time.Time
	// Limit is the most changes to return; the default is 50. Very large facts make for fewer.
	Limit int
}

// A ChangeLog is some changes, latest first.
type ChangeLog struct {
	Changes []Change `json:"changes"`
	// More says that earlier changes were left out because of the limit.
	More bool `json:"more,omitempty"`
}

// A Change is one thing that happened to a fact.
type Change struct {
	Kind ChangeKind `json:"kind"`
	// Time is when the store recorded the change.
	Time   time.Time    `json:"time"`
	Actor  memory.Actor `json:"actor,omitzero"`
	Reason string       `json:"reason,omitempty"`
	// Memory is the fact as it is today.
	Memory memory.Memory `json:"memory"`
	// Replacement is the fact that corrected it, if the caller may read that.
	Replacement *memory.Memory `json:"replacement,omitempty"`
}

// ChangeKind says what happened to a fact.
type ChangeKind string

// The kinds of change.
const (
	ChangeAdded     ChangeKind = "added"
	ChangeCorrected ChangeKind = "corrected" // it was superseded, or merged into another
	ChangeShared    ChangeKind = "shared"    // it was private, and a shared copy replaced it
	ChangeRetracted ChangeKind = "retracted"
	ChangeContested ChangeKind = "contested"
	ChangeResolved  ChangeKind = "resolved"
	ChangeArchived  ChangeKind = "archived"
	ChangeRestored  ChangeKind = "restored"
)

// Changes says which facts were added, contested or had their status changed, by whom and why. A correction is
// one change, which holds both versions. It says nothing of the facts that the caller may not read,
// or that have been erased.
func (e *Engine) Changes(ctx context.Context, caller memory.Caller, q ChangeQuery) (ChangeLog, error) {
	c, err := e.kernel.Begin(ctx, caller, "list changes", memory.Reader)
	if err != nil {
		return ChangeLog{}, err
	}
	defer c.End()
	if q.Limit, err = core.CleanLimit(q.Limit, 50); err != nil {
		return ChangeLog{}, err
	}
	if q.Since.IsZero() {
		q.Since = c.Now().AddDate(0, 0, -7)
	}
	return meter.ReadWhatFits(q.Limit, func(most int) (ChangeLog, error) {
		q.Limit = most
		return readChanges(c, q)
	})
}

func readChanges(c *core.Call, q ChangeQuery) (log ChangeLog, err error) {
	facts := Filter{Scope: q.Scope, Subtree: q.Subtree, Kinds: []memory.Kind{memory.Fact}, All: true}
	err = search(c, facts, noVectors, func(snap store.Snapshot, views []index.View, f index.Filter) error {
		// A correction is one change to two facts, so twice the limit is enough to read.
		hits, more := latestChanged(views, f, q.Since, 2*q.Limit+1)
		records, err := core.Fetch(snap, views, hits)
		if err != nil {
			return err
		}
		hidden, err := core.ConcealTrail(snap, records, c.MayRead)
		if err != nil {
			return err
		}
		var entries []changeEntry
		for _, r := range records {
			entries = append(entries, changesOf(hidden.From(r), q.Since)...)
		}
		entries = withoutAddedReplacements(entries)
		slices.SortStableFunc(entries, func(a, b changeEntry) int { return b.Time.Compare(a.Time) })
		log.Changes, err = presentChanges(c, snap, entries[:min(len(entries), q.Limit)])
		log.More = more || len(log.Changes) < len(entries)
		return err
	})
	return log, err
}

// latestChanged returns the facts that have changed since a time, latest first, and whether there
// are more than most. It reads only the indexes.
func latestChanged(views []index.View, f index.Filter, since time.Time, most int) (hits []rank.Hit, more bool) {
	type changed struct {
		view, doc int
		time      int64
		status    index.Status
	}
	var all []changed
	for i, v := range views {
		passes := v.Matcher(f)
		for doc := v.Len - 1; doc >= 0; doc-- {
			if last := v.LastChanged(doc); !last.Before(since) && passes.Match(doc) {
				all = append(all, changed{i, doc, last.UnixMicro(), v.Docs[doc].Status})
			}
		}
	}
	// A superseded fact goes ahead of its replacement, which would seem merely added if it were read alone.
	slices.SortFunc(all, func(a, b changed) int {
		return cmp.Or(cmp.Compare(b.time, a.time), cmp.Compare(b.status, a.status), cmp.Compare(a.view, b.view), cmp.Compare(b.doc, a.doc))
	})
	for _, found := range all[:min(len(all), most)] {
		hits = append(hits, rank.Hit{View: found.view, Doc: found.doc})
	}
	return hits, len(all) > most
}

// A changeEntry is an audit entry that makes a change.
type changeEntry struct {
	memory.AuditEntry
	kind ChangeKind
	fact *store.Record
}

// changesOf returns the changes to a fact since a time, latest first.
func changesOf(r *store.Record, since time.Time) []changeEntry {
	added := changeEntry{kind: ChangeAdded, fact: r}
	if len(r.Audit) > 0 {
		added.AuditEntry = r.Audit[0]
	}
	added.Time = r.RecordedAt
	entries := []changeEntry{added}
	status := memory.Active
	for _, e := range r.Audit {
		switch {
		case e.Status != status && e.Status != "":
			entries = append(entries, changeEntry{AuditEntry: e, kind: kindOfChange(status, e.Status), fact: r})
			status = e.Status
		// The stored status stays as it is if the fact is already contested, or is an outgoing version.
		case e.Action == memory.ActionContest:
			entries = append(entries, changeEntry{AuditEntry: e, kind: ChangeContested, fact: r})
		case e.Action == memory.ActionResolve:
			entries = append(entries, changeEntry{AuditEntry: e, kind: ChangeResolved, fact: r})
		}
	}
	slices.Reverse(entries)
	return slices.DeleteFunc(entries, func(e changeEntry) bool { return e.Time.Before(since) })
}

func kindOfChange(from, to memory.Status) ChangeKind {
	switch {
	case to == memory.Superseded:
		return ChangeCorrected
	case to == memory.Retracted:
		return ChangeRetracted
	case to == memory.Archived:
		return ChangeArchived
	case !from.Current():
		return ChangeRestored
	case to == memory.Contested:
		return ChangeContested
	}
	return ChangeResolved
}

// withoutAddedReplacements drops the addition of each fact that was written as a correction, since
// the correction shows it.
func withoutAddedReplacements(entries []changeEntry) []changeEntry {
	type moment struct {
		id   string
		time int64
	}
	replaced := map[moment]bool{}
	for _, e := range entries {
		if e.kind == ChangeCorrected {
			replaced[moment{e.Ref, e.Time.UnixMicro()}] = true
		}
	}
	return slices.DeleteFunc(entries, func(e changeEntry) bool {
		return e.kind == ChangeAdded && replaced[moment{e.fact.ID, e.Time.UnixMicro()}]
	})
}

// presentChanges returns the entries as the caller sees them. One large fact can be in many changes,
// so it stops early if they come to too many bytes.
func presentChanges(c *core.Call, snap store.Snapshot, entries []changeEntry) ([]Change, error) {
	facts := map[string]*store.Record{}
	var replacementIDs []string
	for _, e := range entries {
		facts[e.fact.ID] = e.fact
		if e.kind == ChangeCorrected && e.Ref != "" {
			replacementIDs = append(replacementIDs, e.Ref)
		}
	}
	records, err := snap.ByID(replacementIDs...)
	if err != nil {
		return nil, err
	}
	records = slices.DeleteFunc(records, func(r *store.Record) bool { return !c.Sees(r) || facts[r.ID] != nil })
	for _, r := range facts {
		records = append(records, r)
	}
	memories, err := c.Present(snap, records...)
	if err != nil {
		return nil, err
	}
	shown := make(map[string]*memory.Memory, len(memories))
	for i := range memories {
		shown[memories[i].ID] = &memories[i]
	}

	changes := []Change{}
	size := 0
	for _, e := range entries {
		change := Change{Kind: e.kind, Time: e.Time, Actor: e.Actor, Reason: e.Reason, Memory: *shown[e.fact.ID]}
		size += meter.Size(&change.Memory)
		if e.kind == ChangeCorrected && shown[e.Ref] != nil {
			change.Replacement = shown[e.Ref]
			size += meter.Size(change.Replacement)
			if change.Memory.Private && !change.Replacement.Private && change.Memory.Text == change.Replacement.Text {
				change.Kind = ChangeShared
			}
		}
		changes = append(changes, change)
		if size > meter.MaxBytes/2 {
			break
		}
	}
	return changes, nil
}
