package importer

import (
	"bytes"
	"io"
	"unicode/utf8"
)

// A jsonFile reads objects. They may be one to a line, run together, in lists, or
// in a list that an object wraps.
type jsonFile struct {
	in      *input
	binder  *binder
	begun   bool // an object or a list has been seen
	inList  bool
	wrapped bool // the list is a member of an object
	damaged bool // the last row was broken, and may have taken the list's end with it

	// convert, if set, makes the rows of an object in place of the binder.
	convert func(object []byte) ([]Row, error)
	pending []Row // made, but not returned yet

	// These are kept only to reuse their memory.
	columns []column
	values  []value
}

const (
	recordSeparator = 0x1e // begins each row of a JSON text sequence
	dosEOF          = 0x1a
)

func (j *jsonFile) next() (Row, error) {
	for len(j.pending) == 0 {
		if err := j.advance(); err != nil {
			return Row{}, err
		}
	}
	row := j.pending[0]
	j.pending = j.pending[1:]
	return row, nil
}

// advance consumes what comes next: an object, a list's bracket, a separator or a comment.
func (j *jsonFile) advance() error {
	in := j.in
	if len(in.peek(1)) == 0 {
		if j.inList && !j.damaged {
			j.inList = false
			return &RowError{in.line, "the file ends before its list does; it may be cut short"}
		}
		return io.EOF
	}
	switch c := in.data[0]; {
	case c == '\n' || c == ' ' || c == ',' || c == '\t' || c == recordSeparator || c == dosEOF:
		in.consume(1)
	case c == '{':
		j.begun = true
		return j.readObject()
	case c == '[' && (!j.begun || startsList(in.peek(1024))):
		in.consume(1)
		j.begun = true
		j.inList = true
	case c == ']' && j.wrapped:
		j.closeWrapper()
	case c == ']':
		in.consume(1)
		j.inList = false
	case in.skip(bom): // files were joined
	case in.skip("//") || in.skip("#") || in.skip("```"):
		in.skipLine()
	default:
		return j.skipNonObject()
	}
	return nil
}

// startsList reports whether b begins a list that is empty, or starts with an object or a comment.
func startsList(b []byte) bool {
	if !hasAnyPrefix(b, "[") {
		return false
	}
	rest := bytes.TrimLeft(b[1:], jsonSpace)
	return len(rest) == 0 || hasAnyPrefix(rest, "{", "]", "/", "\x00")
}

// outline scans the value that comes next in the input with scan, and does not consume it.
func (j *jsonFile) outline(scan func([]byte) (outline, error)) (o outline, err error) {
	err = j.in.parse(func(data []byte, _ bool) error {
		o, err = scan(data)
		return err
	})
	return o, err
}

// readObject reads an object's rows into pending, or steps into it if it wraps a list.
func (j *jsonFile) readObject() error {
	object, err := j.outline(scanJSON)
	if !j.inList && j.openWrapper(object.members) {
		return nil
	}
	line := j.in.line
	j.damaged = err != nil
	if j.damaged {
		skipBroken(j.in)
		return &RowError{line, err.Error()}
	}
	rows, err := j.rows(j.in.data[:object.size], object.members)
	j.in.consume(object.size)
	if err != nil {
		return &RowError{line, err.Error()}
	}
	for i := range rows {
		rows[i].Line = line
	}
	j.pending = rows
	return nil
}

func (j *jsonFile) rows(object []byte, members []member) ([]Row, error) {
	if j.convert != nil {
		rows, err := j.convert(object)
		for i := range rows {
			if j.binder.owner != "" && rows[i].User == "" {
				rows[i].User = j.binder.owner
				rows[i].Private = true
			}
		}
		return rows, err
	}
	if !utf8.Valid(object) {
		return nil, errEncoding
	}
	j.columns, j.values = j.columns[:0], j.values[:0]
	for _, m := range members {
		if v := jsonValue(m.value); v.kind != null {
			j.columns = append(j.columns, j.binder.column(unquote(m.name)))
			j.values = append(j.values, v)
		}
	}
	if err := j.binder.assignFields(j.columns); err != nil {
		return nil, err
	}
	row, err := j.binder.row(j.columns, j.values)
	return []Row{row}, err
}

// skipNonObject consumes something that is not an object: one item in a list, or else
// the rest of the line. It returns the error for that row.
func (j *jsonFile) skipNonObject() error {
	in := j.in
	bad := &RowError{in.line, `not a JSON object; write a row as {"text": "…"}`}
	if in.data[0] == 0 { // a crash can leave zeros before the next row written
		for in.skip("\x00") {
		}
		return bad
	}
	item, err := j.outline(scanJSON)
	if err == nil && (j.inList || in.data[0] == '[') && endsRow(in.data[item.size:]) {
		in.consume(item.size)
	} else {
		in.skipLine()
		j.damaged = true
	}
	return bad
}
