package importer

import (
	"bytes"
	"errors"
	"slices"

	"github.com/loam-memory/loam/memory"
)

// The first bytes of files that are not text.
const (
	zipMagic  = "PK\x03\x04"
	xlsMagic  = "\xd0\xcf\x11\xe0"
	gzipMagic = "\x1f\x8b"
)

// detect chooses a parser by the start of the file.
func detect(in *input, b *binder) (parser, error) {
	head := bytes.TrimLeft(in.data, " \t\n")
	jsonAt := firstJSONLine(in.data)
	switch format := formatOf(firstMembers(head)); {
	case format == Codex, format == Gemini, format == Copilot: // as rows, they would give injected text and miss the prompts
		return nil, memory.Errorf(memory.ErrInvalid, "the file is a transcript, not rows; import it in the format %s", format)
	case isFirstCodexLayout(head):
		return nil, memory.Errorf(memory.ErrInvalid,
			"the file is a Codex session in its first layout, which is not supported; Codex's history.jsonl holds the prompts")
	case len(head) == 0 || hasAnyPrefix(head, "{") || startsList(head):
		return &jsonFile{in: in, binder: b}, nil
	case hasAnyPrefix(head, zipMagic, xlsMagic):
		return nil, memory.Errorf(memory.ErrInvalid, "the file is a workbook or archive; save the sheet as CSV, or unpack it")
	case hasAnyPrefix(head, gzipMagic):
		return nil, memory.Errorf(memory.ErrInvalid, "the file is compressed; unpack it with gunzip")
	}

	h, found := findHeader(in.data[:jsonAt])
	switch {
	case found:
		return newCSVFile(in, b, h)
	case isBinary(head):
		return nil, memory.Errorf(memory.ErrInvalid,
			"the file is binary, or text in an unknown encoding; give JSON Lines, a JSON array or CSV, in UTF-8")
	case jsonAt < len(in.data) || hasAnyPrefix(head, "[") && isJSON(head): // the first row is bad
		return &jsonFile{in: in, binder: b}, nil
	case len(h.names) > 0:
		return nil, memory.Errorf(memory.ErrInvalid,
			"no text column: line %d has %s; name the column that holds the memories \"text\"", h.line, h.columns())
	}
	return nil, memory.Errorf(memory.ErrInvalid, "the file is not JSON Lines, a JSON array, or CSV with a header that has a text column")
}

// firstMembers returns the members of the object that head begins with, as far as head has them.
func firstMembers(head []byte) []member {
	if !hasAnyPrefix(head, "{") {
		return nil
	}
	record, _ := scanJSON(head)
	return record.members
}

// isFirstCodexLayout reports whether head begins with the header of a Codex session from before it recorded events.
func isFirstCodexLayout(head []byte) bool {
	members := firstMembers(head)
	has := func(name string) bool { return slices.ContainsFunc(members, named(name)) }
	return has("id") && has("timestamp") && has("instructions") && !has("content") && !has("text")
}

// firstJSONLine returns the offset of the first line that begins like a JSON
// row, or len(head).
func firstJSONLine(head []byte) (offset int) {
	for line := range bytes.Lines(head) {
		s := bytes.TrimLeft(line, " \t[\x1e"+bom)
		if bytes.HasPrefix(s, []byte(`{"`)) || string(s) == "{\n" {
			break
		}
		offset += len(line)
	}
	return offset
}

// isJSON reports whether head is a JSON value, or the start of one.
func isJSON(head []byte) bool {
	_, err := scanJSON(head)
	return err == nil || errors.Is(err, errShort)
}

func isBinary(head []byte) bool {
	return bytes.ContainsFunc(head[:min(len(head), 1024)], func(r rune) bool { return r < '\t' })
}

func hasAnyPrefix(b []byte, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return bytes.HasPrefix(b, []byte(prefix)) })
}
