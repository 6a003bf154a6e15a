package importer

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"
)

// A jsonScanner checks JSON and splits it without copying. It stands in for
// encoding/json, which is several times slower, cannot tell how far a broken
// object was good, and turns damaged text into U+FFFD.
//
// It allows trailing commas, and returns errShort when the data ends too soon.
type jsonScanner struct {
	data  []byte
	pos   int
	depth int
}

const maxDepth = 100

// A member is a name, still quoted, and a value. A list's items have no name.
type member struct {
	name, value []byte
	offset      int // of the value
}

// skipSpace returns the next byte that is not white space, or 0 at the end.
func (s *jsonScanner) skipSpace() byte {
	for ; s.pos < len(s.data); s.pos++ {
		if c := s.data[s.pos]; c != ' ' && c != '\n' && c != '\t' {
			return c
		}
	}
	return 0
}

func (s *jsonScanner) expected(what string) error {
	if s.pos >= len(s.data) {
		return errShort
	}
	return fmt.Errorf("not valid JSON: expected %s at byte %d of the row; complete or remove it", what, s.pos+1)
}

func (s *jsonScanner) value() error {
	switch s.skipSpace() {
	case '"':
		return s.string()
	case '{', '[':
		return s.container(nil)
	}
	n := bytes.IndexAny(s.data[s.pos:], ",{}[]\" \n\t")
	if n < 0 {
		return errShort
	}
	if !json.Valid(s.data[s.pos : s.pos+n]) {
		return s.expected("a value")
	}
	s.pos += n
	return nil
}

// container scans an object or list, appending to members unless that is nil.
// After an error, the last member may be one whose value did not end.
func (s *jsonScanner) container(members *[]member) error {
	if s.depth++; s.depth > maxDepth {
		return fmt.Errorf("JSON nested over the limit of %d levels", maxDepth)
	}
	closer := byte(']')
	if s.data[s.pos] == '{' {
		closer = '}'
	}
	s.pos++
	return s.members(closer, members)
}

func (s *jsonScanner) members(closer byte, members *[]member) error {
	for s.skipSpace() != closer {
		var m member
		var err error
		if closer == '}' {
			if m.name, err = s.name(); err != nil {
				return err
			}
		}
		s.skipSpace()
		m.offset = s.pos
		err = s.value()
		if m.value = s.data[m.offset:s.pos]; members != nil {
			*members = append(*members, m)
		}
		if err != nil {
			return err
		}
		if c := s.skipSpace(); c == ',' {
			s.pos++
		} else if c != closer {
			return s.expected("a comma or " + string(closer))
		}
	}
	s.pos++
	s.depth--
	return nil
}

// name scans a member's name and its colon.
func (s *jsonScanner) name() ([]byte, error) {
	if s.skipSpace() != '"' {
		return nil, s.expected("a name in double quotes")
	}
	start := s.pos
	if err := s.string(); err != nil {
		return nil, err
	}
	name := s.data[start:s.pos]
	if s.skipSpace() != ':' {
		return nil, s.expected("a colon")
	}
	s.pos++
	return name, nil
}

func (s *jsonScanner) string() error {
	data := s.data
	for i := s.pos + 1; i < len(data); i++ {
		switch c := data[i]; {
		case c > '\\' || c > '"' && c < '\\' || c == ' ':
		case c == '"':
			s.pos = i + 1
			return nil
		case c == '\\':
			_, size, err := unescape(data[i:])
			if err != nil {
				return err
			}
			i += size - 1
		case c == '\n':
			return errors.New(`not valid JSON: the line ends inside a string; close the quote, or write a line break as \n`)
		case c < ' ':
			return fmt.Errorf(`not valid JSON: a string holds a control character; write it as \u%04x`, c)
		}
	}
	return errShort
}

var (
	errEscape    = errors.New(`not valid JSON: a string holds a bad escape; write a backslash as \\`)
	errSurrogate = errors.New(`not valid Unicode: a string holds half of a \ud800 to \udfff pair; complete or remove it`)
)

// unescape decodes the escape that b begins with.
func unescape(b []byte) (r rune, size int, err error) {
	if len(b) < 2 {
		return 0, 0, errShort
	}
	if i := bytes.IndexByte([]byte(`"\/bfnrt`), b[1]); i >= 0 {
		return rune("\"\\/\b\f\n\r\t"[i]), 2, nil
	}
	if r, err = codeUnit(b); err != nil || !utf16.IsSurrogate(r) {
		return r, 6, err
	}
	low, err := codeUnit(b[6:])
	if r = utf16.DecodeRune(r, low); r == utf8.RuneError && !errors.Is(err, errShort) {
		err = errSurrogate
	}
	return r, 12, err
}

// codeUnit decodes the \uXXXX that b begins with.
func codeUnit(b []byte) (rune, error) {
	if len(b) > 0 && b[0] != '\\' || len(b) > 1 && b[1] != 'u' {
		return 0, errEscape
	}
	if len(b) < 6 {
		return 0, errShort
	}
	n, err := strconv.ParseUint(string(b[2:6]), 16, 16)
	if err != nil {
		return 0, errEscape
	}
	return rune(n), nil
}

// unquote returns the content of a string that has been scanned. It copies only
// if there are escapes.
func unquote(quoted []byte) []byte {
	s := quoted[1 : len(quoted)-1]
	i := bytes.IndexByte(s, '\\')
	if i < 0 {
		return s
	}
	out := make([]byte, 0, len(s))
	for ; i >= 0; i = bytes.IndexByte(s, '\\') {
		r, size, _ := unescape(s[i:])
		out = utf8.AppendRune(append(out, s[:i]...), r)
		s = s[i+size:]
	}
	return append(out, s...)
}

// split returns the members of b, if b is one JSON object or list, as opener says.
func split(b []byte, opener byte) (members []member, ok bool) {
	s := jsonScanner{data: b}
	ok = s.skipSpace() == opener && s.container(&members) == nil && s.skipSpace() == 0
	return members, ok
}
