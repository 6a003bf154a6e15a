// Package simd holds the few loops in which an encoder and a vector search spend
// their time. Each is written in Go, for AVX2 and for NEON, and the matrix product
// for AVX-512 too; the first call picks the best that the processor runs.
//
// [Dots], [LookUp] and [Linear] give the same bits on every processor. The rest agree to about
// four digits. Every function panics if its lengths are not as documented.
package simd

import (
	"math"
	"sync"
)

//go:generate go run -C gen . -out ../kernels_amd64.s -stubs ../kernels_amd64.go -pkg simd

const (
	// Rows is how many rows the matrix products work on at once.
	Rows = 4
	// Lanes is how many columns the kernels work on at once.
	Lanes = 16
	// Block is how many codes [LookUp] works on at once.
	Block = 32
	// MaxDepth is the most terms that an integer dot product may have.
	MaxDepth = 4096
)

// kernels is one implementation of all the loops. The functions in portable.go define what each
// does. A kernel does not check its lengths, and is never given an empty slice.
type kernels struct {
	name   string
	dots   func(out []int32, query []int16, rows []int8)
	dot    func(query []int16, row []int8) int32
	lookUp func(out []uint16, tables, codes []byte)
	// quantize may write its bytes in any order, so it must be paired with the linear of the same set.
	quantize func(dst []int16, src []float32, limit float32) float32
	linear   func(out []float32, stride int, x []int16, xScale []float32, w []int8, wScale, bias []float32)
	product  func(out, a []float32, stride int, b []float32, depth, width int)
	softmax  func(x []float32)
	gelu     func(x []float32)
	silu     func(x []float32)
	add      func(x, delta []float32)
	multiply func(out, a, b []float32)
	rotate   func(x, angles []float32)
	addNorm  func(x, delta, gain, bias []float32, epsilon float32)
}

var active = sync.OnceValue(func() *kernels {
	all := supported()
	return &all[len(all)-1]
})

// Name returns the name of the kernels in use, such as "avx2".
func Name() string { return active().name }

// Dots sets out[i] to the dot product of query and row i of rows. len(query) is a
// multiple of 32 and at most 4096, |query[j]| <= 4095, and rows holds len(out) rows
// of that length.
func Dots(out []int32, query []int16, rows []int8) {
	n := len(query)
	require(n > 0 && n%32 == 0 && n <= MaxDepth && len(rows) == len(out)*n)
	// Assembly cannot be preempted, so one long call would hold up the garbage collector.
	const step = 2048
	for i := 0; i < len(out); i += step {
		active().dots(out[i:min(i+step, len(out))], query, rows[i*n:])
	}
}

// Dot is [Dots] for one row. It allocates nothing, and does not fetch the rows that follow.
func Dot(query []int16, row []int8) int32 {
	require(isMultiple(len(query), 32) && len(query) <= MaxDepth && len(row) == len(query))
	return active().dot(query, row)
}

// LookUp sets out[i] to the sum of the table entries that code i selects, modulo 65,536. Each byte
// of a code has 32 bytes of tables: its low four bits select one of the first 16, and its high four
// bits one of the rest. No entry is over 127. The codes come in blocks of [Block], and a block holds
// the first byte of each of its codes, then the second byte of each, and so on.
func LookUp(out []uint16, tables, codes []byte) {
	require(isMultiple(len(out), Block) && isMultiple(len(tables), 32) && len(codes) == len(out)*(len(tables)/32))
	const step = 256 * Block // as in Dots
	for i := 0; i < len(out); i += step {
		active().lookUp(out[i:min(i+step, len(out))], tables, codes[i*(len(tables)/32):])
	}
}

// Product sets out to the matrix product of a and b. out has [Rows] rows, whose length
// is a multiple of [Lanes], and b has rows of that length. The rows of a begin stride apart.
func Product(out, a []float32, stride int, b []float32) {
	width := len(out) / Rows
	require(isMultiple(len(out), Rows*Lanes) && isMultiple(len(b), width))
	depth := len(b) / width
	require(stride >= depth && stride <= (len(a)-depth)/(Rows-1))
	active().product(out, a, stride, b, depth, width)
}

// Softmax replaces x, whose length is a multiple of [Lanes], with its softmax.
// Elements of minus infinity get no weight.
func Softmax(x []float32) {
	require(isMultiple(len(x), Lanes))
	active().softmax(x)
}

// GELU applies the Gaussian error linear unit to x, whose length is a multiple of [Lanes].
func GELU(x []float32) {
	require(isMultiple(len(x), Lanes))
	active().gelu(x)
}

// SiLU applies the sigmoid linear unit to x, whose length is a multiple of [Lanes].
func SiLU(x []float32) {
	require(isMultiple(len(x), Lanes))
	active().silu(x)
}

// Add adds delta to x. They have the same length, a multiple of [Lanes].
func Add(x, delta []float32) {
	require(isMultiple(len(x), Lanes) && len(delta) == len(x))
	active().add(x, delta)
}

// Multiply sets out[i] to a[i]*b[i]. All have the same length, a multiple of [Lanes].
func Multiply(out, a, b []float32) {
	require(isMultiple(len(out), Lanes) && len(a) == len(out) && len(b) == len(out))
	active().multiply(out, a, b)
}

// Rotate turns each row of x. Element i of a row's first half and element i of its second half
// are a point, which is turned by angle i. angles holds all the cosines and then all the sines.
// Rows are as long as angles, a multiple of [Lanes].
func Rotate(x, angles []float32) {
	require(isMultiple(len(angles), Lanes) && isMultiple(len(x), len(angles)))
	active().rotate(x, angles)
}

// AddNorm replaces each row of x with the layer normalisation of its sum with that row
// of delta. Rows are as long as gain and bias, a multiple of [Lanes].
func AddNorm(x, delta, gain, bias []float32, epsilon float32) {
	n := len(gain)
	require(isMultiple(n, Lanes) && len(bias) == n && len(x)%n == 0 && len(delta) == len(x))
	for i := 0; i < len(x); i += n {
		active().addNorm(x[i:i+n], delta[i:], gain, bias, epsilon)
	}
}

// isMultiple reports whether n is a positive multiple of unit.
func isMultiple(n, unit int) bool { return n > 0 && n%unit == 0 }

func require(ok bool) {
	if !ok {
		panic("simd: lengths do not fit")
	}
}

// constants are read by the assembly, by position.
//
//nolint:unused // the linter does not read assembly
var constants = [16]float32{
	// exp(x) is 2^n * 2^f, with n the integer nearest x*log2(e) and a Taylor series for 2^f.
	// The exponent is held within ±80, so that no product with the result is subnormal.
	math.Log2E, -80, 80,
	1, ln2, ln2 * ln2 / 2, ln2 * ln2 * ln2 / 6, ln2 * ln2 * ln2 * ln2 / 24, ln2 * ln2 * ln2 * ln2 * ln2 / 120,
	// GELU(x) is within 3e-5 of x / (1 + exp(x * (a + b*s + c*s*s))), with s = min(x*x, 50).
	-1.5950158, -0.07401129, 0.00070303, 50,
	minPeak,
}

const ln2 = math.Ln2 //nolint:unused // as for constants
