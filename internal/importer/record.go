package importer

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
)

// A record splits one row of CSV into cells. Unlike encoding/csv, it leaves the
// input in place, so that an unclosed quote costs one row and not the file.
type record struct {
	delimiter byte // '\n' if there is one column
	cells     []value
	size      int // in bytes, with the line end
}

const maxCells = 1 << 14 // as many as a spreadsheet has

var errQuote = errors.New(`a quote is not closed; end the cell with ", and write a quote inside it as ""`)

// split reads the record that data begins with. It returns errShort if that
// may go on past data.
func (r *record) split(data []byte, final bool) error {
	r.cells, r.size = r.cells[:0], 0
	for len(r.cells) < maxCells {
		cell, n, err := r.cell(data[r.size:], final)
		if err != nil {
			return err
		}
		r.cells = append(r.cells, cell)
		r.size += n
		if r.size == len(data) {
			if !final {
				return errShort
			}
			return nil
		}
		r.size++
		if data[r.size-1] == '\n' {
			return nil
		}
	}
	return fmt.Errorf("the row is over the limit of %d cells", maxCells)
}

// cell returns the cell that data begins with, and the offset of its delimiter.
func (r *record) cell(data []byte, final bool) (value, int, error) {
	end := slices.IndexFunc(data, r.ends)
	if end < 0 && !final {
		return value{}, 0, errShort
	}
	if end < 0 {
		end = len(data)
	}
	bare := value{bytes.TrimSpace(data[:end]), bareCell}
	if !bytes.HasPrefix(bare.data, []byte(`"`)) {
		return bare, end, nil
	}

	start := bytes.IndexByte(data, '"') + 1
	for i := start; ; i++ {
		n := bytes.IndexByte(data[i:], '"')
		if n < 0 && !final {
			return value{}, 0, errShort
		}
		if n < 0 {
			return value{}, 0, errQuote
		}
		i += n + 1
		if i < len(data) && data[i] == '"' { // two quotes stand for one
			continue
		}
		content := data[start : i-1]
		for i < len(data) && !r.ends(data[i]) && (data[i] == ' ' || data[i] == '\t') {
			i++
		}
		switch {
		case i == len(data) || r.ends(data[i]):
			return value{bytes.ReplaceAll(content, []byte(`""`), []byte(`"`)), quotedCell}, i, nil
		case i < end && bytes.Count(bare.data, []byte(`"`))%2 == 0 && !bytes.HasSuffix(bare.data, []byte(`"`)):
			return bare, end, nil // the cell only begins with a quotation, as in: "Dune" is a novel
		}
		return value{}, 0, errQuote
	}
}

func (r *record) ends(c byte) bool { return c == r.delimiter || c == '\n' }

// blank reports whether the record holds nothing, or only Markdown's rule or fence.
func (r *record) blank() bool {
	return !slices.ContainsFunc(r.cells, func(v value) bool { return len(bytes.Trim(v.data, " \t-+:=`\x1a")) > 0 })
}

// names returns the cells as the names of columns.
func (r *record) names() [][]byte {
	names := make([][]byte, len(r.cells))
	for i, cell := range r.cells {
		names[i] = bytes.TrimSpace(cell.data)
	}
	return names
}
