package importer

import "bytes"

// skipBroken consumes a broken JSON object, but none of the rows after it. The
// syntax no longer says where it ends, so the layout has to.
func skipBroken(in *input) {
	if !skipWithinLine(in) {
		skipMemberLines(in)
	}
}

// skipWithinLine consumes an object up to where its braces balance. An object that was cut short
// never balances, so it also stops before another object that opens with the same name. If it
// finds neither, it consumes the line and returns false.
func skipWithinLine(in *input) bool {
	const lookahead = 256
	head := in.peek(lookahead)
	opening := upToFirstName(head[:min(len(head), lookahead)])

	var quoted, escaped bool
	hasObjectList := false // the items of such a list may look like rows
	depth := 1
	previous := byte('{')
	in.consume(1)
	for ; len(in.peek(lookahead)) > 0; in.data = in.data[1:] {
		c := in.data[0]
		mayStartRow := c == '{' && previous != ':' && previous != '[' && (quoted || depth == 1 || !hasObjectList)
		switch {
		case c == '\n':
			in.consume(1)
			return false
		case c == ' ' && !escaped:
			continue
		case mayStartRow && opening != nil && bytes.HasPrefix(in.data, opening):
			return true
		case c == '"' && !escaped:
			quoted = !quoted
		case quoted:
		case c == '{' || c == '[':
			depth++
			hasObjectList = hasObjectList || c == '{' && previous == '['
		case c == '}' || c == ']':
			depth--
			if depth <= 0 && endsRow(in.data[1:]) {
				in.consume(1)
				return true
			}
		}
		previous = c
		escaped = c == '\\' && !escaped
	}
	return true
}

// upToFirstName returns a copy of the start of an object, to the end of its first name, or nil if it has none.
func upToFirstName(object []byte) []byte {
	rest := object[len("{"):]
	name, err := scanJSON(rest)
	if err != nil || !hasAnyPrefix(bytes.TrimLeft(rest, jsonSpace), `"`) {
		return nil
	}
	return bytes.Clone(object[:len("{")+name.size])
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
