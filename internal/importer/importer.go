// Package importer parses files of memories as people save them: JSON Lines,
// JSON arrays and CSV, in the common encodings, and what other tools export. It only
// parses. The engine validates, masks and stores what it yields.
package importer

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/loam-memory/loam/internal/search/dates"
	"github.com/loam-memory/loam/memory"
)

// A Row is one line of an import or export. [Read] gives back unchanged, less the computed
// fields, a Row that [Row.Encode] wrote, or an exported one that [json.Marshal] did.
type Row struct {
	memory.Memory
	History []memory.AuditEntry `json:"history,omitempty"`
	Uses    []memory.Use        `json:"uses,omitempty"`
	// State, a JSON object, makes the row a state record, which needs no text.
	State json.RawMessage `json:"state,omitempty"`
	// Line is the line of the file on which the row starts, from 1.
	Line int `json:"-"`
	// Dir is the folder in which the row was written, if its source says.
	Dir string `json:"-"`
	// MadePrivate says that the row is private because it has an owner or is part of a chat, and not because it said so.
	MadePrivate bool `json:"-"`
}

// Encode writes r as a line of JSON. It writes "private" even if that is false, so that
// whoever reads the line does not decide again whether the row is private.
func (r Row) Encode(w io.Writer) error {
	return json.NewEncoder(w).Encode(struct {
		Row
		Private bool `json:"private"`
	}{r, r.Private})
}

// A RowError is one bad row. Its reason never quotes the row's text.
type RowError struct {
	Line   int
	Reason string
}

func (e *RowError) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Reason) }

// Options adjust [Read]. The zero value works.
type Options struct {
	// Format is how to read the file; [Recognise] can tell.
	Format Format
	// Name is the path of the file, with slashes. Markdown rows refer to it.
	Name string
	// Place is the file's [File.Place].
	Place Place
	// Note, if set, is told of a page, or a part of one, that is left out.
	Note func(message string)
	// DateOrder settles dates such as 03/05/2024, which are otherwise refused.
	DateOrder dates.Order
	// Ignored, if set, is called once with the name of each column or field that
	// is not imported.
	Ignored func(field string)
	// Partial, if set, is called if the file is one page of a list, and says that another follows.
	Partial func()
}

func (o Options) note(format string, args ...any) {
	if o.Note != nil {
		o.Note(fmt.Sprintf(format, args...))
	}
}

// A parser reads the rows of one file.
type parser interface {
	// next returns a row, a *RowError, a fatal error, or io.EOF at the end.
	next() (Row, error)
}

// Read yields the rows of r, recognising its dialect and encoding by content,
// and holding no more of it than one record. Reading goes on after a [*RowError].
// Any other error ends the sequence, and is a [memory.ErrInvalid] if the file
// is at fault.
func Read(r io.Reader, opts Options) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		in := newInput(r)
		f, err := open(in, opts)
		if err != nil {
			yield(Row{}, in.readErrorOr(err))
			return
		}
		yieldRows(in, f, yield)
	}
}

func open(in *input, opts Options) (parser, error) {
	if opts.Format.IsTranscript() && hasAnyPrefix(in.data, "[\n") {
		return nil, memory.Errorf(memory.ErrInvalid, "the file is a JSON array, but a transcript has one object on each line; "+
			"import the client's own file")
	}
	switch opts.Format {
	case "", Rows:
		return detect(in, newBinder(opts))
	case Markdown:
		return readPage(in, opts)
	case ClaudeCode:
		return &eventFile{in: in, events: &claudeCodeSession{}}, nil
	case Codex:
		return &eventFile{in: in, events: &codexSession{}}, nil
	case Copilot:
		return &eventFile{in: in, events: &copilotSession{}}, nil
	case Gemini:
		return openGemini(in)
	case OpenCode:
		return nil, memory.Errorf(memory.ErrInvalid, "the file is not OpenCode's database; name opencode.db itself, or its folder")
	}
	if opts.Format != Mem0 && opts.Format != Rig { // these wrap small rows in one object, which is scanned up to the limit
		in.limit = maxRecordBytes
	}
	return &jsonFile{in: in, binder: newBinder(Options{Partial: opts.Partial}), convert: converters[opts.Format]}, nil
}

func yieldRows(in *input, f parser, yield func(Row, error) bool) {
	for {
		row, err := f.next()
		if err != nil {
			err = in.readErrorOr(err)
		}
		if errors.Is(err, io.EOF) || !yield(row, err) {
			return
		}
		if _, onlyThisRow := errors.AsType[*RowError](err); err != nil && !onlyThisRow {
			return
		}
	}
}
