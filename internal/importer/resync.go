package importer

import "bytes"

// skipBroken consumes a broken JSON object, but none of the rows after it. The
// syntax no longer says where it ends, so the layout has to.
func skipBroken(in *input) {
	if !skipWithinLine(in) {
		skipMemberLines(in)
	}
}

// skipWithinLine consumes an object up to where its braces balance or, since one
// that is cut short never gets there, up to another that opens with the same
// name. Failing both, it consumes the line and returns false.
func skipWithinLine(in *input) bool {
	const lookahead = 256
	head := in.peek(lookahead)
	var opening []byte
	if s := (jsonScanner{data: head[:min(len(head), lookahead)], pos: 1}); s.skipSpace() == '"' && s.string() == nil {
		opening = bytes.Clone(head[:s.pos])
	}

	var quoted, escaped, nested bool // nested: it has a list of objects, which may look like rows
	depth, prev := 1, byte('{')
	for in.consume(1); len(in.peek(lookahead)) > 0; in.data = in.data[1:] {
		c := in.data[0]
		switch {
		case c == '\n':
			in.consume(1)
			return false
		case c == ' ' && !escaped:
			continue
		case c == '{' && prev != ':' && prev != '[' && (quoted || depth == 1 || !nested) &&
			opening != nil && bytes.HasPrefix(in.data, opening):
			return true
		case c == '"' && !escaped:
			quoted = !quoted
		case quoted:
		case c == '{' || c == '[':
			depth++
			nested = nested || c == '{' && prev == '['
		case c == '}' || c == ']':
			if depth--; depth <= 0 && endsRow(in.data[1:]) {
				in.consume(1)
				return true
			}
		}
		prev, escaped = c, c == '\\' && !escaped
	}
	return true
}

// endsRow reports whether a row can end just before rest.
func endsRow(rest []byte) bool {
	rest = bytes.TrimLeft(rest, " \t")
	return len(rest) == 0 || bytes.IndexByte([]byte(",{]\n"), rest[0]) >= 0
}

// skipMemberLines consumes the rest of a pretty-printed object, if the next
// line is part of one.
func skipMemberLines(in *input) {
	depth, c := indentation(in)
	if c == '}' {
		depth++
	} else if c != '"' && c != '\'' {
		return
	}
	for ; len(in.peek(1)) > 0; in.skipLine() {
		switch indent, c := indentation(in); {
		case c == '{' && (indent <= depth || depth == 0), c == ']' && indent < depth:
			return
		case c == '}' && indent < max(depth, 1):
			in.consume(indent + 1)
			return
		}
	}
}

// indentation returns the width of the line's indent and the byte after it.
func indentation(in *input) (int, byte) {
	for i, c := range in.peek(1024) {
		if c != ' ' && c != '\t' {
			return i, c
		}
	}
	return 0, 0
}
