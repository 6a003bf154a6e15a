package importer

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/loam-memory/loam/memory"
)

// A csvFile reads the rows under a header.
type csvFile struct {
	in      *input
	binder  *binder
	record  record
	columns []column
	isUTF8  bool // the file has shown that it is not Windows-1252
	damaged bool // what comes next may be the rest of a broken row
}

func newCSVFile(in *input, b *binder, h header) (parser, error) {
	c := &csvFile{in: in, binder: b, record: record{delimiter: h.delimiter}, isUTF8: in.isUnicode}
	in.consume(h.end)
	return c, c.setColumns(h.names, h.line)
}

func (c *csvFile) setColumns(names [][]byte, line int) error {
	c.columns = c.columns[:0]
	for _, name := range names {
		c.columns = append(c.columns, c.binder.column(name))
	}
	if err := c.binder.assignFields(c.columns); err != nil {
		return memory.Errorf(memory.ErrInvalid, "line %d: %w", line, err)
	}
	return nil
}

func (c *csvFile) next() (Row, error) {
	in := c.in
	for {
		in.skip(bom) // files were joined
		if len(in.peek(1)) == 0 {
			return Row{}, io.EOF
		}
		line := in.line
		if err := in.parse(c.record.split); err != nil {
			in.consume(c.record.size) // the cells before the broken one, which may span lines
			in.skipLine()
			c.damaged = true
			return Row{}, &RowError{line, err.Error()}
		}
		err := c.decode(in.data[:c.record.size])
		in.consume(c.record.size)

		var row Row
		switch {
		case err != nil:
		case c.record.blank():
			continue
		case c.repeatsHeader():
			if err := c.setColumns(c.record.names(), line); err != nil {
				return Row{}, err
			}
			continue
		default:
			row, err = c.row()
		}
		if err != nil {
			return Row{}, &RowError{line, err.Error()}
		}
		row.Line = line
		return row, nil
	}
}

// decode converts the record's cells to UTF-8 if they are in Windows-1252. Raw is the record as it is in the file.
func (c *csvFile) decode(raw []byte) (err error) {
	if utf8.Valid(raw) {
		c.isUTF8 = c.isUTF8 || utf8.RuneCount(raw) < len(raw)
		return nil
	}
	if c.isUTF8 {
		return errEncoding
	}
	for i := range c.record.cells {
		cell := &c.record.cells[i]
		if cell.data, err = fromWindows1252(cell.data); err != nil {
			break
		}
	}
	return err
}

// repeatsHeader reports whether the record names the columns again, in any
// order, as where files were joined.
func (c *csvFile) repeatsHeader() bool {
	for _, col := range c.columns {
		names := func(v value) bool { return bytes.EqualFold(bytes.TrimSpace(v.data), []byte(col.name)) }
		if col.name != "" && !slices.ContainsFunc(c.record.cells, names) {
			return false
		}
	}
	return true
}

func (c *csvFile) row() (Row, error) {
	cells, width := c.record.cells, len(c.columns)
	for width > 0 && c.columns[width-1].name == "" {
		width--
	}
	if len(cells) > width && slices.ContainsFunc(cells[width:], value.filled) {
		return Row{}, fmt.Errorf("the row has more cells than the header's %d; put double quotes around a cell that holds %q",
			width, c.record.delimiter)
	}
	// Writers do leave off empty cells at the end, so a short row is only suspect after damage.
	c.damaged = c.damaged && len(cells) < width
	if c.damaged {
		return Row{}, errors.New("the row has too few cells, and may be the rest of the broken row above; mend that one")
	}
	n := min(len(cells), width)
	row, err := c.binder.row(c.columns[:n], cells[:n])
	if isTotals(row) {
		return Row{}, errors.New("the row looks like a spreadsheet's totals; remove it")
	}
	return row, err
}

// isTotals reports whether r is a label such as "Total", and has no kind, speaker or time to show that it is a message.
func isTotals(r Row) bool {
	label := func(s string) bool { return strings.EqualFold(strings.TrimSuffix(r.Text, ":"), s) }
	return r.Kind == "" && r.Speaker == "" && r.At.IsZero() && (label("total") || label("totals") || label("grand total"))
}
