package ingest

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/meter"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// A lineWriter is the side of an import that writes.
type lineWriter struct {
	*core.Call
	result *Result
	opts   Options
	// began, if the lines are a later part of a file, is when its first part was imported.
	began time.Time
	// displaced holds the ids of memories that this import has superseded.
	displaced map[string]bool
	// growth counts the memories added to each shard.
	growth map[store.Shard]int
	turns  turnIndexes
	// previewed holds the facts that a dry run would have stored so far, which its later batches cannot find in the store.
	previewed map[previewedFact]bool
}

type previewedFact struct {
	shard  store.Shard
	digest int64
}

// write commits what plan puts in a transaction. In a dry run it only plans.
func (w *lineWriter) write(plan func(*core.Tx) error) error {
	if w.opts.DryRun {
		return w.View(func(snap store.Snapshot) error { return plan(w.NewTx(snap)) })
	}
	return w.Write(plan)
}

// A lineOutcome says whether a line was stored as a new memory, or why it was rejected.
type lineOutcome struct {
	created bool
	err     error
}

func (w *lineWriter) commit(lines []*line) error {
	var memories []*core.Pending
	var ids []string
	for _, l := range lines {
		if l.err == nil && l.Pending != nil {
			memories = append(memories, l.Pending)
			ids = append(ids, l.ID)
		}
	}
	outcomes := make([]lineOutcome, len(lines))
	err := w.write(func(tx *core.Tx) error {
		if _, err := tx.Hold(tx.Snap.ByID(ids...)); err != nil {
			return err
		}
		if err := tx.Load(memories...); err != nil {
			return err
		}
		if err := w.turns.markRepeats(tx, lines); err != nil {
			return err
		}
		var lessons []*memory.Memory
		for i, l := range lines {
			if l.err != nil {
				outcomes[i] = lineOutcome{err: l.err}
				continue
			}
			created, err := w.plan(tx, l)
			if err != nil && !errors.Is(err, memory.ErrConflict) {
				return err
			}
			outcomes[i] = lineOutcome{created, err}
			if created && err == nil && w.opts.Learn && l.Private {
				lessons = append(lessons, &l.Memory)
			}
		}
		tx.QueueLessons(lessons...)
		return nil
	})
	if err == nil {
		w.count(lines, outcomes)
	}
	return err
}

// count adds a committed batch to the result, and publishes what it created.
func (w *lineWriter) count(lines []*line, outcomes []lineOutcome) {
	var created []string
	for i, l := range lines {
		switch outcome := outcomes[i]; {
		case outcome.err != nil && len(w.result.Rejected) >= maxListedRejections && meter.Bounds(w.Ctx):
			w.result.MoreRejected++
		case outcome.err != nil:
			w.result.Rejected = append(w.result.Rejected, Rejection{Line: l.number, Reason: outcome.err.Error()})
		case l.state != nil:
		case outcome.created && !w.previewed[previewedFact{l.Shard(), l.Digest}]:
			w.result.Created++
			w.result.Scopes[l.Scope]++
			w.result.Masked += len(l.Masked)
			w.growth[l.Shard()]++
			created = append(created, l.ID)
		default:
			w.result.Duplicates++
		}
	}
	if w.opts.DryRun {
		for i, l := range lines {
			if outcomes[i].created && l.isPageFact() {
				w.previewed[previewedFact{l.Shard(), l.Digest}] = true
			}
		}
	} else if len(created) > 0 {
		w.Publish(memory.EventWritten, string(memory.ActionImport), created...)
	}
}

// plan plans one line, and reports whether it is a new memory.
func (w *lineWriter) plan(tx *core.Tx, l *line) (created bool, err error) {
	if l.state != nil {
		return false, planState(tx, *l.state)
	}
	if l.repeatsTurn {
		return false, nil
	}
	if known := tx.Held(l.ID); known != nil {
		if l.hasOwnID && (known.Text != l.Text || known.Shard() != l.Shard()) {
			return false, core.Conflict("the id %s belongs to another memory; remove the line's id to store it as a new one", l.ID)
		}
		return false, nil
	}
	if l.verbatim {
		created, err = true, planVerbatim(tx, l)
	} else {
		created, err = w.planFresh(tx, l)
	}
	if err != nil || !created {
		return false, err
	}
	for _, u := range l.uses {
		tx.Batch.Uses = append(tx.Batch.Uses, store.Use{ID: l.ID, Use: u})
	}
	return true, nil
}

func planVerbatim(tx *core.Tx, l *line) error {
	r := l.RecordAt(tx.Time)
	if holder := tx.KeyHolder(r); holder != nil && r.Status.Current() {
		return core.Conflict("the key %s is taken by %s; retract that one first, or remove the line's id to supersede it", r.Key, holder.ID)
	}
	if r.Audit == nil {
		r.Audit = []memory.AuditEntry{{
			Action: memory.ActionImport, Actor: tx.Actor(), Time: cmp.Or(r.RetiredAt, tx.Time), Status: r.Status, Until: r.Until,
		}}
	}
	tx.Put(r)
	return nil
}

// planFresh plans a line that comes with no past, as if it were remembered.
func (w *lineWriter) planFresh(tx *core.Tx, l *line) (created bool, err error) {
	holder := tx.KeyHolder(&l.Record)
	for _, duplicate := range tx.Duplicates(&l.Record) {
		if w.isOutdated(l, duplicate, holder) {
			return false, nil
		}
	}
	r, outcome, err := tx.Settle(l.Pending, memory.ActionImport)
	if outcome == core.Superseded {
		for _, id := range core.Predecessors(r) {
			w.displaced[id] = true
		}
	}
	return outcome != core.Duplicate, err
}

// isOutdated reports whether storing a line would bring back a duplicate that is no longer current.
// For a superseded duplicate, that is not so in three cases: the line is dated after the duplicate's
// end, the line is dated before the holder of its key, or this same import superseded the duplicate.
func (w *lineWriter) isOutdated(l *line, duplicate, holder *store.Record) bool {
	if duplicate.Status != memory.Superseded {
		return !duplicate.Status.Current()
	}
	datedAfterItsEnd := !l.At.IsZero() && !l.At.Before(duplicate.Until)
	byEarlierPart := !w.began.IsZero() && !duplicate.RetiredAt.Before(w.began)
	return !datedAfterItsEnd && !l.Predates(holder) && !w.displaced[duplicate.ID] && !byEarlierPart
}

// planState adds a state record, unless the store or the batch has it already.
func planState(tx *core.Tx, s store.State) error {
	stored, err := tx.Snap.States(s.Kind, s.Key)
	planned := slices.ContainsFunc(tx.Batch.States, func(other store.State) bool { return other.Kind == s.Kind && other.Key == s.Key })
	if len(stored) == 0 && !planned {
		tx.PutState(s)
	}
	return err
}
