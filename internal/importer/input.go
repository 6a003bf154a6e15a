package importer

import (
	"bytes"
	"errors"
	"fmt"
	"io"
)

const (
	maxRowBytes = 16 << 20
	// maxRecordBytes is for a record that holds many rows, such as a conversation.
	maxRecordBytes = 64 << 20
	chunkBytes     = 128 << 10
)

var (
	errShort    = errors.New("the row is cut short; complete or remove it")
	errTooLarge = errors.New("the row is over the limit")
)

// An input is a window on the decoded file. A parser looks at a whole row
// before it consumes any, so that it can start over inside a broken one.
type input struct {
	r     io.Reader
	buf   []byte
	data  []byte // the part of buf that is not consumed yet
	line  int    // of data[0]
	limit int    // of a row, in bytes
	err   error  // why there will be no more data

	isUnicode bool // the file is known not to be Windows-1252
}

func newInput(r io.Reader) *input {
	text, isUnicode := decode(r)
	in := &input{r: text, isUnicode: isUnicode, line: 1, limit: maxRowBytes}
	in.fill()
	return in
}

// fill reads more of the file into data, if it can. Slices of data are not valid afterwards.
func (in *input) fill() {
	kept := len(in.data)
	if in.err != nil || kept > in.limit {
		return
	}
	if size := min(2*kept+chunkBytes, in.limit+1); size > len(in.buf) {
		in.buf = make([]byte, size)
	}
	n := copy(in.buf, in.data)
	for n < len(in.buf) && in.err == nil {
		var read int
		read, in.err = in.r.Read(in.buf[n:])
		n += read
	}
	in.data = in.buf[:n]
}

// peek returns data, which is n bytes or more unless the file ends first.
func (in *input) peek(n int) []byte {
	if len(in.data) < n {
		in.fill()
	}
	return in.data
}

// parse calls try with ever more data, for as long as it returns errShort.
// Final tells try that data reaches the end of the file.
func (in *input) parse(try func(data []byte, final bool) error) error {
	for {
		final := errors.Is(in.err, io.EOF)
		switch err := try(in.data, final); {
		case !errors.Is(err, errShort) || final:
			return err
		case len(in.data) > in.limit:
			return fmt.Errorf("%w of %d MiB, or a quote or bracket in it is never closed", errTooLarge, in.limit>>20)
		case in.err != nil:
			return err
		}
		in.fill()
	}
}

// readAll extends data to the end of the file.
func (in *input) readAll() error {
	return in.parse(func(_ []byte, final bool) error {
		if !final {
			return errShort
		}
		return nil
	})
}

func (in *input) consume(n int) {
	in.line += bytes.Count(in.data[:n], []byte("\n"))
	in.data = in.data[n:]
}

// skip consumes prefix if it comes next.
func (in *input) skip(prefix string) bool {
	ok := bytes.HasPrefix(in.peek(len(prefix)), []byte(prefix))
	if ok {
		in.consume(len(prefix))
	}
	return ok
}

// skipLine consumes the rest of the line, however long.
func (in *input) skipLine() {
	for len(in.peek(1)) > 0 {
		if i := bytes.IndexByte(in.data, '\n'); i >= 0 {
			in.consume(i + 1)
			return
		}
		in.data = nil
	}
}

// readErrorOr returns the reader's error if reading has failed, and otherwise err. After such
// a failure, a parser's error would only be about the data that is missing.
func (in *input) readErrorOr(err error) error {
	if in.err != nil && !errors.Is(in.err, io.EOF) {
		return fmt.Errorf("reading stopped at line %d: %w", in.line, in.err)
	}
	return err
}
