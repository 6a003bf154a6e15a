package loam

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/importer"
	"github.com/loam-memory/loam/internal/meter"
	"github.com/loam-memory/loam/internal/search/dates"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// ImportOptions say how to take the lines of a file.
type ImportOptions struct {
	// Scope is for lines that name none, and PrivateUnscoped makes those private.
	Scope           string
	PrivateUnscoped bool
	// Private makes every line private.
	Private bool
	// DateOrder, "dmy" or "mdy", says how to read a date such as 03/04/2024.
	// Without it, such a line is rejected.
	DateOrder string
	// Learn does for each new private episode what [Draft.Learn] does.
	Learn bool
	// DryRun reports what the import would do, and stores nothing.
	DryRun bool
	// Sections says that the input is in the form in which the loam command sends Markdown pages, and
	// the parts of a large file. Prune then archives the facts whose lines their page no longer has.
	Sections bool
	Prune    bool
}

// Imported is what became of a file's lines.
type Imported struct {
	Created    int         `json:"created"`
	Duplicates int         `json:"duplicates"`
	Rejected   []Rejection `json:"rejected"`
	// MoreRejected counts the rejections that are not listed. A server lists the first 1,000.
	MoreRejected int `json:"more_rejected,omitempty"`
	// Masked counts the secrets that were masked.
	Masked int `json:"masked,omitempty"`
	// Ignored names the file's fields that a memory does not have.
	Ignored []string `json:"ignored,omitempty"`
	// Scopes counts the memories created in each scope.
	Scopes map[string]int `json:"scopes,omitempty"`
	// DryRun says that nothing was stored.
	DryRun bool `json:"dry_run,omitempty"`

	// The rest are set only with [ImportOptions.Sections].

	// Changed counts the facts that were superseded because their line was changed.
	Changed int `json:"changed,omitempty"`
	// Removed lists the facts that their page no longer says, and that nobody has decided on.
	Removed []RemovedLine `json:"removed,omitempty"`
	// Behind names the pages that were left out because a newer copy has been imported from another clone.
	Behind []string `json:"behind,omitempty"`
	// Began is when the import began, by the engine's clock.
	Began time.Time `json:"began,omitzero"`
}

// A RemovedLine is a fact that its page no longer says. Unless it was archived, it waits for a [Review].
type RemovedLine struct {
	ID       string `json:"id"`
	Ref      string `json:"ref"`
	Text     string `json:"text"`
	Archived bool   `json:"archived,omitempty"`
}

// A Rejection is a line that was not imported.
type Rejection struct {
	Line   int    `json:"line"`
	Reason string `json:"reason"`
}

// Batches start small and grow with the import: each commit rewrites much of the
// store's indexes, so a large store wants few. The caps bound the memory held,
// and how long other writers wait.
const (
	minBatch      = 2_000
	maxBatch      = 50_000
	maxBatchBytes = 16 << 20
)

// The limits on an import that a server does, whose memory other tenants need too.
const (
	maxListedRejections = 1000
	maxServedRows       = 500_000 // not counting those that are rejected
)

// Import stores the memories in r: JSON Lines, a JSON array or CSV, with the
// fields of [memory.Memory], of which only text is required. It keeps the good
// lines and reports the bad. A line that was imported before adds nothing, whatever
// has become of it, so an import that failed half way can simply be run again.
//
// It refuses other tools' exports, which the loam command converts.
// Only an admin may import ids, authors, uses or history. After an error, the
// result counts what was stored before it.
func (e *Engine) Import(ctx context.Context, caller memory.Caller, r io.Reader, opts ImportOptions) (Imported, error) {
	result := Imported{Rejected: []Rejection{}, Scopes: map[string]int{}, DryRun: opts.DryRun}
	c, err := e.kernel.Begin(ctx, caller, "import", memory.Writer)
	if err != nil {
		return result, err
	}
	defer c.End()
	if order := dates.Order(opts.DateOrder); order != "" {
		if err := core.CheckOneOf("date order", order, []dates.Order{dates.DayFirst, dates.MonthFirst}); err != nil {
			return result, err
		}
	}

	writer := &lineWriter{
		turns: turnIndexes{},
		Call:  c, opts: opts, result: &result,
		displaced: map[string]bool{}, growth: map[store.Shard]int{}, previewed: map[previewedFact]bool{},
	}
	reader := &lineReader{Call: c, opts: opts, ordinals: map[[16]byte]uint32{}}
	if opts.Sections {
		err = importSections(r, reader, writer)
	} else {
		err = importRows(r, reader, writer)
	}
	result.Ignored = reader.ignored
	if err == nil && !opts.DryRun {
		c.WarmIndexes(writer.growth)
	}
	return result, err
}

func importRows(r io.Reader, reader *lineReader, writer *lineWriter) error {
	// Read as plain rows, another tool's file would lose who may see what.
	format, r := importer.Recognise(r, ".jsonl")
	if format != importer.Rows {
		return core.Invalid("the file is in the %s format; give it to 'loam import', which converts it", format)
	}

	// One batch is committed while the next is read.
	var commitErr error
	var committing sync.WaitGroup
	readErr := reader.readBatches(r, func(batch []*line) bool {
		committing.Wait()
		if commitErr != nil {
			return false
		}
		committing.Go(func() { commitErr = writer.commit(batch) })
		return true
	})
	committing.Wait()
	return cmp.Or(commitErr, readErr)
}

// A lineWriter is the side of an import that writes.
type lineWriter struct {
	*core.Call
	result *Imported
	opts   ImportOptions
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
