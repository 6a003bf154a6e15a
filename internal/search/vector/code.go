package vector

import (
	"math"
	"slices"

	"github.com/loam-memory/loam/internal/encoder/simd"
)

// A row's code has a bit for each dimension, which is set if the row is negative there. A query's dot
// product with those signs is roughly proportional to its cosine with the row, and takes an eighth of
// the reading.

// coded returns how many rows have codes. They are made a whole block at a time.
func (t *Table) coded() int { return len(t.Rows) / simd.Block * simd.Block }

// encodeLastBlock appends the codes of the last rows, laid out for [simd.LookUp].
func (t *Table) encodeLastBlock() {
	w := t.width()
	block := t.Values[len(t.Values)-simd.Block*w:]
	for at := 0; at < w; at += 8 {
		for row := range simd.Block {
			v := (*[8]int8)(block[row*w+at:])
			t.Codes = append(t.Codes, sign(v[0])|sign(v[1])<<1|sign(v[2])<<2|sign(v[3])<<3|
				sign(v[4])<<4|sign(v[5])<<5|sign(v[6])<<6|sign(v[7])<<7)
		}
	}
}

// sign returns 1 if x is negative, and otherwise 0.
func sign(x int8) byte { return byte(x) >> 7 }

// appendSignTables appends the tables with which [simd.LookUp] scores codes for q. A code scores the
// magnitudes of the query's values in the dimensions where the two have the same sign.
func (q *Query) appendSignTables(tables []byte) []byte {
	var largest float32 = 1
	for four := range slices.Chunk(q.values, 4) {
		largest = max(largest, agreements(four)[signs(four)])
	}
	// Even a code of the most dimensions has a score that fits in 16 bits.
	scale := float32(min(math.MaxInt8, math.MaxUint16/(len(q.values)/4))) / largest
	for four := range slices.Chunk(q.values, 4) {
		for _, sum := range agreements(four) {
			tables = append(tables, byte(sum*scale+0.5))
		}
	}
	return tables
}

// signs returns the code of some values.
func signs(values []int16) (code int) {
	for i, x := range values {
		if x < 0 {
			code |= 1 << i
		}
	}
	return code
}

// agreements returns the score of each possible code of four dimensions.
func agreements(four []int16) (scores [16]float32) {
	for i, x := range four {
		positive, negative := float32(max(x, 0)), float32(max(-x, 0))
		for lower := range 1 << i {
			scores[1<<i|lower] = scores[lower] + negative
			scores[lower] += positive
		}
	}
	return scores
}
