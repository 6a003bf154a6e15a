package importer

import (
	"bytes"
	"io"
	"slices"
	"unicode/utf8"
)

// A jsonFile reads objects, be they one to a line, run together, in lists, or
// in a list that an object wraps.
type jsonFile struct {
	in      *input
	binder  *binder
	begun   bool
	inList  bool
	wrapped bool // the list is a member of an object
	damaged bool // the last row was broken, and may have taken the list's end with it

	// convert, if set, makes the rows of an object in place of the binder.
	convert func(object []byte) ([]Row, error)
	pending []Row

	members []member
	columns []column
	values  []value
}

func (j *jsonFile) next() (Row, error) {
	for in := j.in; ; {
		if len(j.pending) > 0 {
			row := j.pending[0]
			j.pending = j.pending[1:]
			return row, nil
		}
		if len(in.peek(1)) == 0 {
			if j.inList && !j.damaged {
				j.inList = false
				return Row{}, &RowError{in.line, "the file ends before its list does; it may be cut short"}
			}
			return Row{}, io.EOF
		}
		switch c := in.data[0]; {
		case c == '\n' || c == ' ' || c == ',' || c == '\t' || c == recordSeparator || c == dosEOF:
			in.consume(1)
		case c == '{':
			j.begun = true
			if err := j.object(); err != nil {
				return Row{}, err
			}
		case c == '[' && (!j.begun || startsList(in.peek(1024))):
			in.consume(1)
			j.begun, j.inList = true, true
		case c == ']':
			in.consume(1)
			if j.inList = false; j.wrapped {
				j.closeWrapper()
			}
		case in.skip(bom):
		case in.skip("//") || in.skip("#") || in.skip("```"):
			in.skipLine()
		default:
			return Row{}, j.stray()
		}
	}
}

const (
	recordSeparator = 0x1e // begins each row of a JSON text sequence
	dosEOF          = 0x1a
)

// startsList reports whether b begins a list of objects, or an empty one.
func startsList(b []byte) bool {
	s := jsonScanner{data: b, pos: 1}
	return len(b) > 0 && b[0] == '[' && bytes.IndexByte([]byte("{]/\x00"), s.skipSpace()) >= 0
}

// object reads an object's rows into pending, or steps into it if it wraps a list.
func (j *jsonFile) object() error {
	in, size := j.in, 0
	err := in.parse(func(data []byte, _ bool) error {
		s := jsonScanner{data: data}
		j.members = j.members[:0]
		err := s.container(&j.members)
		size = s.pos
		return err
	})
	if !j.inList && j.openWrapper() {
		return nil
	}

	line := in.line
	if j.damaged = err != nil; j.damaged {
		skipBroken(in)
	} else {
		j.pending, err = j.rows(in.data[:size])
		in.consume(size)
	}
	if err != nil {
		j.pending = nil
		return &RowError{line, err.Error()}
	}
	for i := range j.pending {
		j.pending[i].Line = line
	}
	return nil
}

func (j *jsonFile) rows(object []byte) ([]Row, error) {
	if j.convert != nil {
		rows, err := j.convert(object)
		for i := range rows {
			if j.binder.owner != "" && rows[i].User == "" {
				rows[i].User, rows[i].Private = j.binder.owner, true
			}
		}
		return rows, err
	}
	if !utf8.Valid(object) {
		return nil, errEncoding
	}
	j.columns, j.values = j.columns[:0], j.values[:0]
	for _, m := range j.members {
		if v := jsonValue(m.value); v.kind != null {
			j.columns = append(j.columns, j.binder.column(unquote(m.name)))
			j.values = append(j.values, v)
		}
	}
	if err := j.binder.settle(j.columns); err != nil {
		return nil, err
	}
	row, err := j.binder.row(j.columns, j.values)
	return []Row{row}, err
}

// openWrapper steps into the list of an object like {"memories": […]}, if that
// is what was just scanned, wholly or in part.
func (j *jsonFile) openWrapper() bool {
	list, sure := -1, false
	for i, m := range j.members {
		if !startsList(m.value) {
			continue
		}
		switch string(bytes.ToLower(unquote(m.name))) {
		case "memories":
			list, sure = i, true
		case "results", "items", "data", "rows", "records", "entries", "notes", "facts":
			if list < 0 {
				list = i
			}
		}
	}
	if list < 0 || !sure && slices.ContainsFunc(j.members, j.isText) {
		return false
	}
	j.binder.owner = j.wrapperOwner()
	j.ignoreMembers(j.members[:list])
	j.in.consume(j.members[list].offset + 1)
	j.inList, j.wrapped = true, true
	return true
}

// wrapperOwner returns the user id that the object just scanned gives to its whole list, if any.
func (j *jsonFile) wrapperOwner() string {
	var found rowClues
	for _, m := range j.members {
		if len(m.value) > 0 && j.binder.column(unquote(m.name)).clue == ownerClue {
			found.values[ownerClue] = jsonValue(m.value)
		}
	}
	return found.text(ownerClue)
}

func (j *jsonFile) isText(m member) bool {
	return !startsList(m.value) && j.binder.column(unquote(m.name)).field == textField
}

// closeWrapper consumes what follows the list in a wrapper. If that is broken,
// it is left to be reported as a row.
func (j *jsonFile) closeWrapper() {
	j.wrapped = false
	defer func() { j.binder.owner = "" }()
	var s jsonScanner
	err := j.in.parse(func(data []byte, _ bool) error {
		s, j.members = jsonScanner{data: data}, j.members[:0]
		if s.skipSpace() == ',' {
			s.pos++
		}
		return s.members('}', &j.members)
	})
	if err == nil {
		j.ignoreMembers(j.members)
		j.in.consume(s.pos)
	}
}

func (j *jsonFile) ignoreMembers(members []member) {
	for _, m := range members {
		switch name := string(unquote(m.name)); {
		case name == "next":
			if next := jsonValue(m.value); next.kind == jsonString && next.filled() && j.binder.opts.Partial != nil {
				j.binder.opts.Partial()
			}
		case name == "omitted": // Loam's own paging
		case j.binder.owner != "" && clues[foldName(name)] == ownerClue:
		default:
			j.binder.ignore(name)
		}
	}
}

// stray consumes something that is not an object: one item in a list, or else
// the rest of the line.
func (j *jsonFile) stray() error {
	in := j.in
	bad := &RowError{in.line, `not a JSON object; write a row as {"text": "…"}`}
	if in.data[0] == 0 { // a crash can leave zeros before the next row written
		for in.skip("\x00") {
		}
		return bad
	}
	var s jsonScanner
	err := in.parse(func(data []byte, _ bool) error {
		s = jsonScanner{data: data}
		return s.value()
	})
	if size := s.pos; err == nil && (j.inList || in.data[0] == '[') && endsRow(in.data[size:]) {
		in.consume(size)
	} else {
		in.skipLine()
		j.damaged = true
	}
	return bad
}
