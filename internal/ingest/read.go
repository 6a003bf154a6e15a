package ingest

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/importer"
	"github.com/loam-memory/loam/internal/meter"
	"github.com/loam-memory/loam/internal/search/dates"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// A line is a row of an import, ready to commit: a memory, a state record, or
// the reason why it is neither.
type line struct {
	number int
	*core.Pending
	state *store.State
	err   error

	uses     []memory.Use
	hasOwnID bool
	// verbatim marks a memory that comes with its past, as from an export. It is
	// stored as it is, and neither repeats nor supersedes another.
	verbatim bool
	// repeatsTurn marks a turn that is stored under another session or ref. turnChecked says
	// that this is decided, so that a transaction that is tried again decides the same.
	repeatsTurn, turnChecked bool
}

// A lineReader is the side of an import that checks rows and gives them ids.
type lineReader struct {
	*core.Call
	opts Options
	// ignored names the file's fields that a memory does not have.
	ignored []string
	// ordinals counts the rows so far with each content.
	ordinals map[[16]byte]uint32
	buf      []byte
	// repeats is that of the [importer.Section] being read, and linesBefore counts the rows of the sections before it.
	repeats     map[int]uint32
	linesBefore int
}

// readBatches hands the lines of r to emit in batches, until emit returns false.
// The lines before an error are emitted too.
func (lr *lineReader) readBatches(r io.Reader, emit func([]*line) bool) error {
	opts := importer.Options{
		DateOrder: dates.Order(lr.opts.DateOrder),
		Ignored:   func(field string) { lr.ignored = append(lr.ignored, field) },
	}
	var batch []*line
	defer func() { emit(batch) }()
	var batchBytes, emitted, accepted int
	for row, err := range importer.Read(r, opts) {
		l, err := lr.read(row, err)
		if err != nil {
			return err
		}
		if l.err == nil {
			accepted++
		}
		if accepted > maxServedRows && meter.Bounds(lr.Ctx) {
			return core.TooLarge("the file is over a server's limit of %d rows, and only those were imported; split it up", maxServedRows)
		}
		batch = append(batch, l)
		batchBytes += rowSize(&row)
		if len(batch) < min(max(minBatch, emitted/2), maxBatch) && batchBytes < maxBatchBytes {
			continue
		}
		if !emit(batch) {
			return nil
		}
		emitted += len(batch)
		batch, batchBytes = nil, 0
	}
	return nil
}

func rowSize(row *importer.Row) int {
	size := len(row.Text) + len(row.Ref) + len(row.State) + 128*(len(row.History)+len(row.Uses))
	for name, value := range row.Metadata {
		size += len(name) + len(value)
	}
	return size
}

// read takes what the importer yields. A bad row becomes a line with an error; any other error ends the import.
func (lr *lineReader) read(row importer.Row, err error) (*line, error) {
	if bad, ok := errors.AsType[*importer.RowError](err); ok {
		return &line{number: lr.linesBefore + bad.Line, err: errors.New(bad.Reason)}, nil
	}
	if err := cmp.Or(err, lr.Ctx.Err()); err != nil {
		return nil, err
	}
	l := &line{number: lr.linesBefore + row.Line}
	if row.State != nil {
		l.state, l.err = lr.readState(row.State)
	} else {
		l.err = lr.readMemory(l, row)
	}
	return l, nil
}

func (lr *lineReader) readMemory(l *line, row importer.Row) (err error) {
	m := row.Memory
	l.hasOwnID = memory.ValidID(m.ID)
	if !l.hasOwnID {
		m.Ref = cmp.Or(m.Ref, m.ID) // another system's id, which need not be unique beyond its file
	}
	exported := l.hasOwnID && !m.RecordedAt.IsZero()
	l.verbatim = exported || len(row.History) > 0 || cmp.Or(m.Status, memory.Active) != memory.Active
	if err := lr.checkRights(l, row); err != nil {
		return err
	}
	home := core.Home{Scope: lr.opts.Scope, Personal: lr.opts.PrivateUnscoped}
	m.Scope, m.Private = home.Place(m.Scope, m.Private || lr.opts.Private)
	if !exported {
		m.User = cmp.Or(m.User, lr.User)
		m.Agent = cmp.Or(m.Agent, lr.Agent)
		if m.Kind == memory.Working {
			m.Session = cmp.Or(m.Session, lr.Session)
		}
	}
	if l.Pending, err = lr.Prepare(m); err != nil {
		return err
	}
	if err := lr.readPast(l, row); err != nil {
		return err
	}
	if !l.hasOwnID {
		l.ID = lr.deriveID(l.Pending, row)
	}
	return nil
}

// checkRights refuses the fields that only an admin may import.
func (lr *lineReader) checkRights(l *line, row importer.Row) error {
	hasPast := l.verbatim || !row.RecordedAt.IsZero() || !row.RetiredAt.IsZero() || len(row.Uses)+len(row.Links) > 0
	namesAnother := row.User != "" && row.User != lr.User || row.Agent != "" && row.Agent != lr.Agent
	if lr.Role != memory.Admin && (l.hasOwnID || hasPast || namesAnother) {
		return memory.Errorf(memory.ErrForbidden,
			"only an admin may import ids, authors, uses, links, history or recorded_at; remove those fields")
	}
	if l.hasOwnID && !lr.IsTenantAdmin() { // it would learn which ids are taken where it cannot see
		return memory.Errorf(memory.ErrForbidden, "a caller that is confined to %s may not import ids; remove that field", lr.Within)
	}
	return nil
}

// readPast checks a row's dates, links, history and uses.
func (lr *lineReader) readPast(l *line, row importer.Row) error {
	if !l.verbatim && !l.Until.IsZero() && l.Until.Before(l.At) {
		return core.Invalid("until is before at; swap them, or remove one")
	}
	if l.Status.Current() {
		l.RetiredAt = time.Time{}
	} else {
		l.RetiredAt = cmp.Or(l.RetiredAt, lr.Now())
	}
	if err := core.CheckLinks(l.Links); err != nil {
		return err
	}
	if err := lr.readHistory(l, row.History); err != nil {
		return err
	}
	for _, u := range row.Uses {
		u.Time = cmp.Or(u.Time, lr.Now())
		if err := cmp.Or(core.CheckActor(u.Actor), core.CleanTimes(&u.Time)); err != nil {
			return err
		}
		l.uses = append(l.uses, u)
	}
	return nil
}

func (lr *lineReader) readHistory(l *line, history []memory.AuditEntry) error {
	if len(history) == 0 {
		return nil
	}
	secrets := lr.Masker()
	for _, e := range history {
		e, err := secrets.PastEntry(e)
		if err != nil {
			return err
		}
		l.Audit = append(l.Audit, e)
	}
	l.Masked = append(l.Masked, secrets.Found...)
	if last := history[len(history)-1]; last.Status != l.Status {
		return core.Invalid("the status is %s but the history ends at %s; remove one of them", l.Status, last.Status)
	}
	return nil
}

// deriveID makes an id from what a row says and how many rows before it said the
// same, so a second import finds its lines by id. Who imports does not matter,
// unless the memory is theirs. These ids are stored: the recipe must not change.
func (lr *lineReader) deriveID(m *core.Pending, row importer.Row) string {
	owner := m.Owner()
	fields := []string{
		lr.Tenant, m.Scope, owner.User, owner.Session, string(m.Kind), m.Key, m.Text, string(m.Status),
		row.ID, row.User, row.Agent, row.Session, m.Speaker, m.Ref,
		strconv.Itoa(m.Importance), strconv.FormatBool(m.Pinned), strconv.Itoa(len(m.Tags)),
	}
	fields = append(fields, m.Tags...)
	for _, name := range slices.Sorted(maps.Keys(m.Metadata)) {
		fields = append(fields, name, m.Metadata[name])
	}
	lr.buf = lr.buf[:0]
	for _, t := range [...]time.Time{m.At, m.Until, m.RecordedAt, m.ExpiresAt} {
		lr.buf = binary.BigEndian.AppendUint64(lr.buf, uint64(t.UnixMicro()))
	}
	for _, f := range fields {
		lr.buf = append(append(lr.buf, f...), 0)
	}
	sum := sha256.Sum256(lr.buf)
	content := [16]byte(sum[:])
	sum = sha256.Sum256(binary.BigEndian.AppendUint32(content[:], lr.repeats[row.Line]+lr.ordinals[content]))
	lr.ordinals[content]++
	return memory.IDFrom([8]byte(sum[:]))
}

func (lr *lineReader) readState(data json.RawMessage) (*store.State, error) {
	if !lr.IsTenantAdmin() {
		return nil, memory.Errorf(memory.ErrForbidden, "only an admin of the whole tenant may import state records")
	}
	var s store.State
	if json.Unmarshal(data, &s) != nil || s.Kind == "" || s.Key == "" || s.Value == nil {
		return nil, core.Invalid("a state record needs a kind, a key and a value")
	}
	return &s, cmp.Or(
		core.CheckName("state's kind", s.Kind),
		core.CheckText("state's key", s.Key, store.MaxStateKeyBytes),
		core.CheckActor(memory.Actor{User: s.Owner.User, Session: s.Owner.Session}),
		core.CheckText("state", string(s.Value), memory.MaxTextBytes),
	)
}
