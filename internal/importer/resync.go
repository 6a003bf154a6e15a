package importer

import "bytes"

// skipBroken consumes a broken JSON object, but none of the rows after it. The
// syntax no longer says where it ends, so the layout has to.
func (j *jsonFile) skipBroken() {
	in := j.in
	in.peek(chunkBytes / 2)
	if n := brokenLength(in.data); n > 0 {
		in.consume(n)
		return
	}
	in.skipLine()

	// A pretty-printed object goes on until a line is indented less than its members.
	depth, c := j.indentation()
	if c != '"' && c != '\'' && c != '}' {
		return
	}
	for indent := depth; len(in.data) > 0; indent, c = j.indentation() {
		outside := indent < max(depth, 1)
		if outside && (c == '{' || c == ']' && depth > 0) {
			return
		}
		if outside && c == '}' {
			in.consume(indent + 1)
			return
		}
		in.skipLine()
	}
}

// indentation returns the width of the line's indent and the byte after it.
func (j *jsonFile) indentation() (int, byte) {
	for i, c := range j.in.peek(1024) {
		if c != ' ' && c != '\t' {
			return i, c
		}
	}
	return 0, 0
}

// brokenLength returns where the broken object that begins data ends, or 0 if
// not on its first line. That is where its braces balance or, since one that is
// cut short never gets there, where another begins with the same name.
func brokenLength(data []byte) int {
	var opening []byte
	if s := (jsonScanner{data: data, pos: 1}); s.skipSpace() == '"' && s.string() == nil {
		opening = data[:s.pos]
	}
	depth, quoted := 0, false
	for i := 0; i < len(data) && data[i] != '\n'; i++ {
		switch c := data[i]; {
		case c == '{' && i > 0 && opening != nil && bytes.HasPrefix(data[i:], opening) && (quoted || depth == 1 && !expectsValue(data[:i])):
			return i
		case c == '\\' && i+1 < len(data) && data[i+1] != '\n':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			if depth--; depth <= 0 && endsRow(data[i+1:]) {
				return i + 1
			}
		}
	}
	return 0
}

func expectsValue(before []byte) bool {
	return bytes.HasSuffix(bytes.TrimRight(before, " \t"), []byte(":"))
}

// endsRow reports whether a row can end just before rest.
func endsRow(rest []byte) bool {
	rest = bytes.TrimLeft(rest, " \t")
	return len(rest) == 0 || bytes.IndexByte([]byte(",{]\n"), rest[0]) >= 0
}
