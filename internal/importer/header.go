package importer

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"
)

// A header is a line of CSV, taken as the names of columns.
type header struct {
	names     [][]byte
	delimiter byte
	line      int
	end       int // the offset of the line after it
	width     int // how many names are not empty
	known     int // how many name a field
	hasText   bool
}

const maxTitleLines = 50

// findHeader looks for the header, past any title. Failing that, it returns
// what looks most like a header without a text column, if anything does.
func findHeader(head []byte) (h header, found bool) {
	delimiters := []byte(",;\t|")
	var single header // the best line so far that has only a text column
	var widest header // the line with the most names so far
	offset, number := 0, 0
	for line := range bytes.Lines(head) {
		number++
		if number > maxTitleLines {
			break
		}
		h = bestSplit(head[offset:], delimiters)
		h.line = number
		h.end += offset
		offset += len(line)

		// A word like "note" may also be a title, or a cell under a header with no
		// text column. So a line is taken at once only if it names other fields too,
		// or is the widest so far.
		switch hint := bytes.Trim(line, "\" \n"); {
		case len(hint) > 4 && bytes.EqualFold(hint[:4], []byte("sep=")):
			delimiters = hint[4:5]
			continue
		case !h.hasText:
		case h.known > 1, h.width > max(1, widest.width) && !single.isOnlyText():
			return h, true
		case h.width == 1 && !single.isOnlyText() && (widest.width == 0 || h.isOnlyText()):
			single = h
		}
		if h.width > widest.width {
			widest = h
		}
	}
	if single.hasText {
		if len(single.names) == 1 {
			single.delimiter = '\n'
		}
		return single, true
	}
	if widest.width < 2 {
		return header{}, false
	}
	return widest, false
}

// isOnlyText reports whether h has one column, named "text" and not by an alias.
func (h header) isOnlyText() bool { return h.width == 1 && bytes.EqualFold(h.names[0], []byte("text")) }

// bestSplit splits the line that data begins with by the delimiter that finds
// the most fields.
func bestSplit(data, delimiters []byte) (best header) {
	for _, d := range delimiters {
		r := record{delimiter: d}
		if r.split(data, true) != nil {
			continue
		}
		h := header{names: r.names(), delimiter: d, end: r.size}
		for i, name := range h.names {
			if !utf8.Valid(name) {
				h.names[i], _ = fromWindows1252(name)
			}
			if len(name) > 0 {
				h.width++
			}
			if f, _ := fieldNamed(string(name)); f != nil {
				h.known++
				h.hasText = h.hasText || f == textField
			}
		}
		if h.known > best.known || h.known == best.known && h.width > best.width {
			best = h
		}
	}
	return best
}

// columns lists the names for a message. Long ones are cut: they may be data.
func (h header) columns() string {
	var quoted []string
	for _, name := range h.names {
		if len(name) > 0 {
			quoted = append(quoted, fmt.Sprintf("%.24q", name))
		}
	}
	if len(quoted) > 30 {
		quoted = append(quoted[:30], "…")
	}
	return strings.Join(quoted, ", ")
}
