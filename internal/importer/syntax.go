package importer

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

const maxJSONDepth = 100

const jsonSpace = " \t\r\n"

// A member is a name, still quoted, and a value. A list's items have no name.
type member struct {
	name, value []byte
	offset      int // of the value
}

// An outline is where one JSON value ends, and what it holds at its top level. It points into the
// data that was scanned. After an error it holds what was read, and the last member may be incomplete.
type outline struct {
	members []member
	size    int
}

// scanJSON returns the outline of the value that data begins with. It allows trailing commas,
// and returns errShort if data ends too soon. It leaves invalid UTF-8 for the caller to report.
func scanJSON(data []byte) (outline, error) {
	o, err := readOutline(bytes.NewBuffer(data), data) // the decoder reads a Buffer without copying it
	if err != nil && !errors.Is(err, errShort) {
		return readOutline(&withoutTrailingCommas{data: data}, data)
	}
	return o, err
}

// scanObjectEnd returns the outline of the rest of an object. The data begins with the last byte of a member's value.
func scanObjectEnd(data []byte) (outline, error) {
	// The decoder is given an object that opens in place of the comma, so that its offsets hold for data.
	opening := 0
	if next := skipBytes(data, 1, jsonSpace); next < len(data) && data[next] == ',' {
		opening = next
	}
	start := strings.NewReader(strings.Repeat(" ", opening) + "{")
	return readOutline(io.MultiReader(start, &withoutTrailingCommas{data: data[opening+1:]}), data)
}

var decoders = sync.Pool{New: func() any { return new(jsontext.Decoder) }}

// readOutline reads one value from r, which holds data or a corrected copy of the same length.
func readOutline(r io.Reader, data []byte) (o outline, err error) {
	decoder := decoders.Get().(*jsontext.Decoder)
	defer decoders.Put(decoder)
	decoder.Reset(r, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	if err := readToken(decoder, data); err != nil {
		return o, err
	}
	container, _ := decoder.StackIndex(decoder.StackDepth())
	o.members = make([]member, 0, 8)
	for decoder.StackDepth() > 0 {
		if next := decoder.PeekKind(); next == '}' || next == ']' {
			err = readToken(decoder, data)
		} else {
			err = o.readMember(decoder, data, container == '{')
		}
		if err != nil {
			return o, err
		}
	}
	o.size = int(decoder.InputOffset())
	if container == 0 && o.size == len(data) { // a number may go on
		return o, errShort
	}
	return o, nil
}

// readMember adds the decoder's next member to o.
func (o *outline) readMember(decoder *jsontext.Decoder, data []byte, hasName bool) error {
	var m member
	if hasName {
		start := nextTokenOffset(decoder, data)
		if err := readToken(decoder, data); err != nil {
			return err
		}
		m.name = data[start:decoder.InputOffset()]
	}
	m.offset = nextTokenOffset(decoder, data)
	err := readToken(decoder, data)
	for err == nil && decoder.StackDepth() > 1 {
		err = readToken(decoder, data)
	}
	m.value = data[m.offset:max(m.offset, int(decoder.InputOffset()))]
	o.members = append(o.members, m)
	return err
}

// readToken passes over one token, and checks what the decoder does not.
func readToken(decoder *jsontext.Decoder, data []byte) error {
	start := nextTokenOffset(decoder, data)
	if _, err := decoder.ReadToken(); err != nil {
		return explainSyntax(err, decoder, data)
	}
	if decoder.StackDepth() > maxJSONDepth {
		return errTooDeep
	}
	// The option that allows invalid UTF-8 allows half of a surrogate pair too.
	token := data[start:decoder.InputOffset()]
	if bytes.Contains(token, []byte(`\u`)) && utf8.Valid(token) {
		if _, err := jsontext.AppendUnquote(nil, token); err != nil {
			return errSurrogate
		}
	}
	return nil
}

func nextTokenOffset(decoder *jsontext.Decoder, data []byte) int {
	offset := int(decoder.InputOffset())
	for offset < len(data) && (data[offset] <= ' ' || data[offset] == ',' || data[offset] == ':') {
		offset++
	}
	return offset
}

// skipBytes returns the end of the run, starting at i, of bytes that are in set.
func skipBytes(data []byte, i int, set string) int {
	return len(data) - len(bytes.TrimLeft(data[i:], set))
}

var (
	errTooDeep      = fmt.Errorf("JSON nested over the limit of %d levels", maxJSONDepth)
	errEscape       = errors.New(`not valid JSON: a string holds a bad escape; write a backslash as \\`)
	errSurrogate    = errors.New(`not valid Unicode: a string holds half of a \ud800 to \udfff pair; complete or remove it`)
	errLineInString = errors.New(`not valid JSON: the line ends inside a string; close the quote, or write a line break as \n`)
)

// explainSyntax turns the decoder's error into one that says what to do, and that does not quote the row.
func explainSyntax(err error, decoder *jsontext.Decoder, data []byte) error {
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	if !ok || errors.Is(err, io.ErrUnexpectedEOF) || int(syntax.ByteOffset) >= len(data) {
		return errShort
	}
	at := int(syntax.ByteOffset)
	start := nextTokenOffset(decoder, data)
	switch {
	case at <= start || data[start] != '"':
		separators := data[decoder.InputOffset():start]
		return fmt.Errorf("not valid JSON: expected %s at byte %d of the row; complete or remove it", expected(decoder, separators), at+1)
	case data[at] == '\n':
		return errLineInString
	case data[at] < ' ':
		return fmt.Errorf(`not valid JSON: a string holds a control character; write it as \u%04x`, data[at])
	}
	return errEscape
}

// expected names what the decoder needed next, given the separators that followed its last token.
func expected(decoder *jsontext.Decoder, separators []byte) string {
	container, tokens := decoder.StackIndex(decoder.StackDepth())
	afterName := container == '{' && tokens%2 == 1
	lacksComma := tokens > 0 && !bytes.Contains(separators, []byte(","))
	switch {
	case afterName && !bytes.Contains(separators, []byte(":")):
		return "a colon"
	case afterName:
		return "a value"
	case container == '{' && lacksComma:
		return "a comma or }"
	case container == '{':
		return "a name in double quotes"
	case lacksComma:
		return "a comma or ]"
	}
	return "a value"
}

// withoutTrailingCommas reads data with a space in place of each comma that comes last in
// an object or a list. People write those, and jsontext has no option to allow them.
type withoutTrailingCommas struct {
	data     []byte // not read yet
	inString bool
	escaped  bool
}

func (r *withoutTrailingCommas) Read(p []byte) (int, error) {
	if len(r.data) == 0 {
		return 0, io.EOF
	}
	n := copy(p, r.data)
	for i, c := range p[:n] {
		switch {
		case r.escaped:
			r.escaped = false
		case c == '"':
			r.inString = !r.inString
		case r.inString:
			r.escaped = c == '\\'
		case c == ',' && hasAnyPrefix(bytes.TrimLeft(r.data[i+1:], jsonSpace), "}", "]"):
			p[i] = ' '
		}
	}
	r.data = r.data[n:]
	return n, nil
}

// unquote returns the content of a string that has been scanned. It copies only if there are escapes.
func unquote(quoted []byte) []byte {
	if bytes.IndexByte(quoted, '\\') < 0 {
		return quoted[1 : len(quoted)-1]
	}
	text, _ := jsontext.AppendUnquote(nil, quoted) // scanning has checked the escapes
	return text
}

// membersOf returns the members of b, if b is one JSON object or list, as opener says.
func membersOf(b []byte, opener string) (members []member, ok bool) {
	b = bytes.Trim(b, jsonSpace)
	if !hasAnyPrefix(b, opener) {
		return nil, false
	}
	o, err := scanJSON(b)
	return o.members, err == nil && o.size == len(b)
}
