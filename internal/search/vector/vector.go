// Package vector stores and searches embeddings. A stored embedding has one byte for each
// dimension, and is scaled to unit length when it is compared.
package vector

import (
	"encoding/binary"
	"errors"
	"fmt"
	"iter"
	"math"

	"github.com/loam-memory/loam/internal/encoder/simd"
)

// maxDims is the most dimensions that a vector may have.
const maxDims = simd.MaxDepth

// Check returns an error unless the vectors all have the same number of dimensions, that number is
// within the limit, and each vector is finite and not all zeros.
func Check(vectors [][]float32) error {
	for _, v := range vectors {
		switch n := norm(v); {
		case len(v) != len(vectors[0]):
			return fmt.Errorf("its vectors have both %d and %d dimensions; check that it serves one model by that name",
				len(vectors[0]), len(v))
		case len(v) > maxDims:
			return fmt.Errorf("its vectors have %d dimensions; the limit is %d", len(v), maxDims)
		case n == 0 || math.IsNaN(n) || math.IsInf(n, 0):
			return errors.New("a vector is empty, all zeros, or not numbers")
		}
	}
	return nil
}

func norm[T int8 | int16 | float32](v []T) float64 {
	var sum float64
	for _, x := range v {
		sum += float64(x) * float64(x)
	}
	return math.Sqrt(sum)
}

// Cosine returns the cosine of two vectors of one length, or 0 if either is all zeros.
func Cosine(a, b []float32) float64 {
	var dot float64
	for i := range a {
		dot += float64(a[i]) * float64(b[i])
	}
	return dot * inverse(norm(a)*norm(b))
}

func inverse(x float64) float64 {
	if x == 0 {
		return 0
	}
	return 1 / x
}

// quantise scales v so that its largest magnitude is most, and rounds it to integers.
func quantise[T int8 | int16](v []float32, most float64) []T {
	var largest float64
	for _, x := range v {
		largest = max(largest, math.Abs(float64(x)))
	}
	scale := most * inverse(largest)
	q := make([]T, len(v))
	for i, x := range v {
		q[i] = T(math.RoundToEven(float64(x) * scale))
	}
	return q
}

// Encode returns the stored form of a memory's passages, of which there may be none:
// their number of dimensions in two bytes, little-endian, and then for each passage
// a signed byte per dimension.
func Encode(passages [][]float32) []byte {
	data := make([]byte, 2)
	for _, v := range passages {
		binary.LittleEndian.PutUint16(data, uint16(len(v)))
		for _, x := range quantise[int8](v, math.MaxInt8) {
			data = append(data, byte(x))
		}
	}
	return data
}

// A Table holds the passages of many memories, as rows of one width. An owner's rows are next to each other.
type Table struct {
	Values []int8
	Rows   []Row
	Codes  []byte // the signs of the values: see code.go
}

// A Row describes one passage: the doc that it belongs to, and the factor that scales it to unit
// length.
type Row struct {
	Owner uint32
	Scale float32
}

// width rounds dims up to a multiple of 32, as the SIMD kernels require.
func width(dims int) int { return (dims + 31) &^ 31 }

// Add adds an owner's encoded passages, less the centre. It reports false, and adds nothing, if they
// are damaged or do not fit the table.
func (t *Table) Add(owner uint32, data []byte, centre Centre) bool {
	if len(data) <= 2 {
		return len(data) == 2
	}
	dims, data := int(binary.LittleEndian.Uint16(data)), data[2:]
	if dims == 0 || dims > maxDims || len(data)%dims != 0 || len(t.Values) != len(t.Rows)*width(dims) {
		return false
	}
	v := make([]float32, dims)
	for ; len(data) > 0; data = data[dims:] {
		for i, x := range data[:dims] {
			v[i] = float32(int8(x))
		}
		centre.Remove(v)
		row := quantise[int8](v, math.MaxInt8)
		t.addRow(Row{Owner: owner, Scale: float32(inverse(norm(row)))}, row)
	}
	return true
}

func (t *Table) addRow(row Row, values []int8) {
	t.Values = append(t.Values, values...)
	t.Values = append(t.Values, make([]int8, width(len(values))-len(values))...)
	t.Rows = append(t.Rows, row)
	if t.coded() == len(t.Rows) {
		t.encodeLastBlock()
	}
}

// A Query is a vector prepared for searching. It is quantised more finely than the stored vectors,
// so that it adds almost no error to theirs.
type Query struct {
	values []int16
	scale  float32
}

// NewQuery prepares v.
func NewQuery(v []float32) *Query {
	values := append(quantise[int16](v, 4095), make([]int16, width(len(v))-len(v))...)
	return &Query{values: values, scale: float32(inverse(norm(values)))}
}

// Raise sets each cosines[owner] to the highest cosine between q and that owner's passages, if that
// is higher than the value already there. It does nothing if q and the table differ in width.
func (t *Table) Raise(cosines []float32, q *Query) {
	for owner, cosine := range t.Cosines(q) {
		cosines[owner] = max(cosines[owner], cosine)
	}
}

// Closest returns the highest cosine between q and the passages of one row's owner.
func (t *Table) Closest(row int, q *Query) float32 {
	owner := t.Rows[row].Owner
	for row > 0 && t.Rows[row-1].Owner == owner {
		row--
	}
	var cosine float32 = -1
	for ; row < len(t.Rows) && t.Rows[row].Owner == owner; row++ {
		cosine = max(cosine, t.Cosine(row, q))
	}
	return cosine
}

// width returns the length of a row, or 0 if there are none.
func (t *Table) width() int { return len(t.Values) / max(len(t.Rows), 1) }

// row returns the values of one row.
func (t *Table) row(i int) []int8 {
	w := t.width()
	return t.Values[i*w:][:w]
}

// Select returns a table of some of t's rows.
func (t *Table) Select(rows []int32) Table {
	var selected Table
	if len(rows) > 0 {
		selected.Values = make([]int8, 0, len(rows)*len(t.row(0)))
	}
	for _, i := range rows {
		selected.addRow(t.Rows[i], t.row(int(i)))
	}
	return selected
}

// Query returns one of t's rows as a query.
func (t *Table) Query(row int) *Query {
	q := &Query{scale: t.Rows[row].Scale}
	for _, x := range t.row(row) {
		q.values = append(q.values, int16(x))
	}
	return q
}

// Cosine returns the cosine between one row and a query, or 0 if they differ in width.
func (t *Table) Cosine(row int, q *Query) float32 {
	values := t.row(row)
	if len(values) != len(q.values) {
		return 0
	}
	return float32(simd.Dot(q.values, values)) * t.Rows[row].Scale * q.scale
}

// Cosines yields each row's owner, and its cosine with q. It yields nothing if q and the table differ in width.
func (t *Table) Cosines(q *Query) iter.Seq2[uint32, float32] {
	return func(yield func(uint32, float32) bool) {
		w := len(q.values)
		if len(t.Values) != len(t.Rows)*w {
			return
		}
		var dots [256]int32
		for from := 0; from < len(t.Rows); from += len(dots) {
			rows := t.Rows[from:min(from+len(dots), len(t.Rows))]
			simd.Dots(dots[:len(rows)], q.values, t.Values[from*w:][:len(rows)*w])
			for i, row := range rows {
				if !yield(row.Owner, float32(dots[i])*row.Scale*q.scale) {
					return
				}
			}
		}
	}
}
