package loam

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"

	"github.com/loam-memory/loam/internal/dates"
	"github.com/loam-memory/loam/internal/importer"
	"github.com/loam-memory/loam/internal/meter"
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
	result := Imported{Rejected: []Rejection{}, Scopes: map[string]int{}}
	c, err := e.begin(ctx, caller, "import", memory.Writer)
	if err != nil {
		return result, err
	}
	defer c.end()
	order := dates.Order(opts.DateOrder)
	if order != "" {
		if err := checkOneOf("date order", order, []dates.Order{dates.DayFirst, dates.MonthFirst}); err != nil {
			return result, err
		}
	}

	// Read as plain rows, another tool's file would lose who may see what.
	format, r := importer.Recognise(r, ".jsonl")
	if format != importer.Rows {
		return result, invalid("the file is in the %s format; give it to 'loam import', which converts it", format)
	}

	// One batch is committed while the next is read.
	im := &importing{call: c, result: &result, displaced: map[string]bool{}, grown: map[store.Shard]int{}}
	done := make(chan error, 1)
	done <- nil
	var batch []*line
	var bytes, sent, accepted int
	flush := func() error {
		if err := <-done; err != nil {
			done <- err
			return err
		}
		go func(batch []*line) { done <- im.commit(batch) }(batch)
		batch, bytes, sent = nil, 0, sent+len(batch)
		return nil
	}

	lines := &lineReader{call: c, opts: opts, ordinals: map[[16]byte]uint32{}}
	var ignored []string
	for row, readErr := range importer.Read(r, importer.Options{DateOrder: order, Ignored: func(f string) { ignored = append(ignored, f) }}) {
		if bad, ok := errors.AsType[*importer.RowError](readErr); ok {
			batch = append(batch, &line{number: bad.Line, err: errors.New(bad.Reason)})
		} else if err = cmp.Or(readErr, ctx.Err()); err != nil {
			break
		} else {
			l := lines.read(row)
			if l.err == nil {
				accepted++
			}
			if accepted > maxServedRows && meter.Bounds(ctx) {
				err = tooLarge("the file is over a server's limit of %d rows, and only those were imported; split it up", maxServedRows)
				break
			}
			batch, bytes = append(batch, l), bytes+rowSize(&row)
		}
		if (len(batch) >= min(max(minBatch, sent/2), maxBatch) || bytes >= maxBatchBytes) && flush() != nil {
			break
		}
	}
	_ = flush() // its error waits in done
	err = cmp.Or(<-done, err)
	result.Ignored = ignored
	if err == nil {
		c.index(im.grown)
	}
	return result, err
}

// importing is the side of an import that writes.
type importing struct {
	*call
	result *Imported
	// displaced holds the ids of memories that this import has superseded.
	displaced map[string]bool
	// grown counts the memories added to each shard.
	grown map[store.Shard]int
}

func (im *importing) commit(lines []*line) error {
	var memories []*pending
	var ids []string
	for _, l := range lines {
		if l.err == nil && l.pending != nil {
			memories, ids = append(memories, l.pending), append(ids, l.ID)
		}
	}
	created, errs := make([]bool, len(lines)), make([]error, len(lines))
	err := im.write(func(p *plan) error {
		_, err := p.hold(p.snap.ByID(ids...))
		if err := cmp.Or(err, p.load(memories...)); err != nil {
			return err
		}
		for i, l := range lines {
			if created[i], errs[i] = false, l.err; l.err != nil {
				continue
			}
			if created[i], errs[i] = im.place(p, l); errs[i] != nil && !errors.Is(errs[i], memory.ErrConflict) {
				return errs[i]
			}
		}
		return nil
	})
	if err != nil {
		return err
	}

	ids = nil
	for i, l := range lines {
		switch {
		case errs[i] != nil && len(im.result.Rejected) >= maxListedRejections && meter.Bounds(im.ctx):
			im.result.MoreRejected++
		case errs[i] != nil:
			im.result.Rejected = append(im.result.Rejected, Rejection{Line: l.number, Reason: errs[i].Error()})
		case l.pending == nil: // a state record
		case created[i]:
			im.result.Created++
			im.result.Scopes[l.Scope]++
			im.grown[l.Shard()]++
			im.result.Masked += len(l.masked)
			ids = append(ids, l.ID)
		default:
			im.result.Duplicates++
		}
	}
	if len(ids) > 0 {
		im.publish(memory.EventWritten, string(memory.ActionImport), ids...)
	}
	return nil
}

// place plans one line, and reports whether it is new.
func (im *importing) place(p *plan, l *line) (bool, error) {
	if l.state != nil {
		return false, placeState(p, *l.state)
	}
	if known := p.records[l.ID]; known != nil {
		if l.ownID && (known.Text != l.Text || known.Shard() != l.Shard()) {
			return false, conflict("the id %s belongs to another memory; remove the line's id to store it as a new one", l.ID)
		}
		return false, nil
	}
	if l.verbatim {
		r := l.record(p.now)
		if holder := p.holder(r); holder != nil && r.Status.Current() {
			return false, conflict("the key %s is taken by %s; retract that one first, or remove the line's id to supersede it", r.Key, holder.ID)
		}
		if r.Audit == nil {
			r.Audit = []memory.AuditEntry{{Action: memory.ActionImport, Actor: p.Actor(), Time: cmp.Or(r.RetiredAt, p.now), Status: r.Status, Until: r.Until}}
		}
		p.put(r)
	} else {
		holder := p.holder(&l.Record)
		if slices.ContainsFunc(p.twins(&l.Record), func(t *store.Record) bool { return im.outdates(t, l, holder) }) {
			return false, nil
		}
		_, outcome, err := p.settle(l.pending, memory.ActionImport)
		if err != nil || outcome == Duplicate {
			return false, err
		}
		if outcome == Superseded {
			im.displaced[holder.ID] = true
		}
	}
	for _, u := range l.uses {
		p.batch.Uses = append(p.batch.Uses, store.Use{ID: l.ID, Use: u})
	}
	return true, nil
}

// outdates reports whether a twin shows that a line has had its day, so that
// storing it would bring back what was set aside. That is not so if the line is
// dated after the twin's end, or before the holder of its key, or if this very
// import moved its key on and back.
func (im *importing) outdates(twin *store.Record, l *line, holder *store.Record) bool {
	if twin.Status == memory.Superseded {
		return !im.displaced[twin.ID] && !l.late(holder) && (l.At.IsZero() || l.At.Before(twin.Until))
	}
	return !twin.Status.Current()
}

// placeState keeps a state record that the store has already.
func placeState(p *plan, s store.State) error {
	held, err := p.snap.States(s.Kind, s.Key)
	if len(held) == 0 && !slices.ContainsFunc(p.batch.States, func(t store.State) bool { return t.Kind == s.Kind && t.Key == s.Key }) {
		p.batch.States = append(p.batch.States, s)
	}
	return err
}

func rowSize(row *importer.Row) int {
	size := len(row.Text) + len(row.Ref) + len(row.State) + 128*(len(row.History)+len(row.Uses))
	for name, value := range row.Metadata {
		size += len(name) + len(value)
	}
	return size
}
