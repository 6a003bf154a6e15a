package loam

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/loam-memory/loam/internal/importer"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// A line is a row of an import, ready to commit: a memory, a state record, or
// the reason why it is neither.
type line struct {
	number int
	*pending
	state *store.State
	err   error

	uses  []memory.Use
	ownID bool
	// verbatim marks a memory that comes with its past, as from an export. It is
	// stored as it is, and neither repeats nor supersedes another.
	verbatim bool
}

// A lineReader is the side of an import that checks rows and names them.
type lineReader struct {
	*call
	opts ImportOptions
	// ordinals counts the rows so far with each content.
	ordinals map[[16]byte]uint32
	buf      []byte
}

func (lr *lineReader) read(row importer.Row) *line {
	l := &line{number: row.Line}
	if row.State != nil {
		l.state, l.err = lr.state(row.State)
	} else {
		l.err = lr.memory(l, row)
	}
	return l
}

func (lr *lineReader) memory(l *line, row importer.Row) (err error) {
	m := row.Memory
	if l.ownID = memory.ValidID(m.ID); !l.ownID && m.ID != "" {
		m.Ref = cmp.Or(m.Ref, m.ID) // another system's id, which need not be unique beyond its file
	}
	exported := l.ownID && !m.RecordedAt.IsZero()
	l.verbatim = exported || len(row.History) > 0 || cmp.Or(m.Status, memory.Active) != memory.Active
	if lr.Role != memory.Admin && (l.verbatim || l.ownID || !m.RecordedAt.IsZero() || !m.RetiredAt.IsZero() || len(row.Uses)+len(m.Links) > 0 ||
		m.User != "" && m.User != lr.User || m.Agent != "" && m.Agent != lr.Agent) {
		return memory.Errorf(memory.ErrForbidden, "only an admin may import ids, authors, uses, links, history or recorded_at; remove those fields")
	}
	if l.ownID && !lr.governs() { // it would learn which ids are taken where it cannot see
		return memory.Errorf(memory.ErrForbidden, "a caller that is confined to %s may not import ids; remove that field", lr.Within)
	}
	if scope, err := cleanScope(m.Scope); err == nil && scope == "" {
		m.Scope, m.Private = lr.opts.Scope, m.Private || lr.opts.PrivateUnscoped
	}
	m.Private = m.Private || lr.opts.Private
	if !exported {
		m.User, m.Agent = cmp.Or(m.User, lr.User), cmp.Or(m.Agent, lr.Agent)
		if m.Kind == memory.Working {
			m.Session = cmp.Or(m.Session, lr.Session)
		}
	}
	if l.pending, err = lr.prepare(m); err != nil {
		return err
	}
	if err := lr.past(l, row); err != nil {
		return err
	}
	if !l.ownID {
		l.ID = lr.name(l.pending, row)
	}
	return nil
}

// past checks a row's links, history and uses.
func (lr *lineReader) past(l *line, row importer.Row) (err error) {
	if !l.verbatim && !l.Until.IsZero() && l.Until.Before(l.At) {
		return invalid("until is before at; swap them, or remove one")
	}
	if l.Status.Current() {
		l.RetiredAt = time.Time{}
	} else {
		l.RetiredAt = cmp.Or(l.RetiredAt, lr.now())
	}
	for _, link := range l.Links {
		err = cmp.Or(err, checkOneOf("link type", link.Type, []memory.LinkType{memory.Supersedes, memory.DerivedFrom, memory.ContestedBy}))
		if !memory.ValidID(link.To) {
			err = invalid("a link points to %.40q, which is not an id", link.To)
		}
	}
	secrets := lr.masker()
	for _, e := range row.History {
		e, notes := secrets.entry(e)
		e.ID = ""
		secrets.mask(&e.Change)
		err = cmp.Or(err, notes, checkActor(e.Actor), checkName("action", string(e.Action)), checkText("change", e.Change, memory.MaxTextBytes),
			checkOneOf("status in the history", e.Status, memory.Statuses()), cleanTimes(&e.Time, &e.At, &e.Until))
		l.Audit = append(l.Audit, e)
	}
	if n := len(l.Audit); n > 0 && l.Audit[n-1].Status != l.Status {
		err = cmp.Or(err, invalid("the status is %s but the history ends at %s; remove one of them", l.Status, l.Audit[n-1].Status))
	}
	for _, u := range row.Uses {
		u.Time = cmp.Or(u.Time, lr.now())
		err = cmp.Or(err, checkActor(u.Actor), cleanTimes(&u.Time))
		l.uses = append(l.uses, u)
	}
	l.masked = append(l.masked, secrets.found...)
	return err
}

// name derives an id from what a row says and how many rows before it said the
// same, so a second import finds its lines by id. Who imports does not matter,
// unless the memory is theirs. These ids are stored: the recipe must not change.
func (lr *lineReader) name(m *pending, row importer.Row) string {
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
	sum = sha256.Sum256(binary.BigEndian.AppendUint32(content[:], lr.ordinals[content]))
	lr.ordinals[content]++
	return memory.IDFrom([8]byte(sum[:]))
}

func (lr *lineReader) state(data json.RawMessage) (*store.State, error) {
	if !lr.governs() {
		return nil, memory.Errorf(memory.ErrForbidden, "only an admin of the whole tenant may import state records")
	}
	var s store.State
	if json.Unmarshal(data, &s) != nil || s.Kind == "" || s.Key == "" || s.Value == nil {
		return nil, invalid("a state record needs a kind, a key and a value")
	}
	return &s, cmp.Or(checkName("state's kind", s.Kind), checkText("state's key", s.Key, store.MaxStateKeyBytes),
		checkActor(memory.Actor{User: s.Owner.User, Session: s.Owner.Session}), checkText("state", string(s.Value), memory.MaxTextBytes))
}
