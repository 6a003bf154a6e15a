package importer

import (
	"bytes"
	"errors"
	"io"
)

// An eventReader makes rows of the lines of one coding client's transcript.
type eventReader interface {
	// readLine returns the rows that a line completes. Lines are numbered from 1.
	readLine(data []byte, number int) ([]Row, error)
	// finish returns the rows that were held back until the end of the file, and forgets them.
	finish() []Row
}

// An eventFile reads a transcript that has one JSON object on each line.
type eventFile struct {
	in      *input
	events  eventReader
	pending []Row // made, but not returned yet
}

func (f *eventFile) next() (Row, error) {
	in := f.in
	for len(f.pending) == 0 && len(in.peek(1)) > 0 {
		var line []byte
		var ended bool
		number := in.line
		err := in.parse(func(data []byte, final bool) error {
			line, _, ended = bytes.Cut(data, []byte("\n"))
			if !ended && !final {
				return errShort
			}
			return nil
		})
		if err == nil && len(bytes.TrimSpace(line)) > 0 {
			f.pending, err = f.events.readLine(bytes.TrimPrefix(line, []byte(bom)), number)
		}
		whole := bytes.HasSuffix(bytes.TrimSpace(line), []byte("}"))
		in.skipLine()
		// The first line of a file's tail, and the last of a file that is being written, may be cut short.
		mayBeCut := number == 1 || !ended || !whole && len(in.peek(1)) == 0
		switch {
		case errors.Is(err, errTooLarge): // an image, or a tool's output
		case err != nil && !mayBeCut:
			return Row{}, &RowError{number, err.Error()}
		}
	}
	if len(f.pending) == 0 {
		f.pending = f.events.finish()
	}
	if len(f.pending) == 0 {
		return Row{}, io.EOF
	}
	row := f.pending[0]
	f.pending = f.pending[1:]
	return row, nil
}

// spokenTurn returns the row for a message of a transcript, or none if the client and Loam's hooks wrote all of it.
func spokenTurn(session, dir, ref, speaker, text string, at date, line int) []Row {
	row := turn(session, ref, speaker, Spoken(text), at)
	if row.Text == "" {
		return nil
	}
	row.Dir = dir
	row.Line = line
	return []Row{row}
}
