package simd

import (
	"math"
	"slices"
)

// Weights are stored in panels of eight outputs. A panel holds four inputs' weights for
// each of its outputs in turn, then the next four inputs'. That suits both VPMADDWD and SDOT.
const (
	panel = 8
	quad  = 4
)

// minPeak stands in for the greatest magnitude in a row of zeros.
const minPeak = 1e-20

// A Matrix is a linear layer with 8-bit weights. The numbers of its inputs and outputs
// are multiples of [Lanes], and it has at most [MaxDepth] inputs.
type Matrix struct {
	Weights []int8    // as laid out by Set
	Scale   []float32 // for each output
	Bias    []float32 // for each output
}

// Set stores the weights of one output.
func (m Matrix) Set(output int, weights []float32) {
	depth := m.depth()
	require(len(weights) == depth)
	row := make([]int8, depth)
	m.Scale[output] = Round(row, weights)
	for i := 0; i < depth; i += quad {
		copy(m.Weights[position(output, i, depth):], row[i:i+quad])
	}
}

func (m Matrix) depth() int {
	width := len(m.Scale)
	require(isMultiple(width, Lanes) && len(m.Bias) == width && isMultiple(len(m.Weights), width*Lanes) && len(m.Weights)/width <= MaxDepth)
	return len(m.Weights) / width
}

func position(output, input, depth int) int {
	return output/panel*panel*depth + input/quad*quad*panel + output%panel*quad + input%quad
}

// Round fills dst so that dst[i]*scale is nearest to src[i].
func Round(dst []int8, src []float32) (scale float32) {
	return round(dst, src, math.MaxInt8) / math.MaxInt8
}

// Scratch is memory that [Linear] reuses. The zero value is ready.
type Scratch struct {
	values []int16
	scale  []float32
}

// Linear sets each row of out to m applied to that row of x. The number of rows is
// a multiple of [Rows]. Each is rounded to between 13 and 16 bits, on a scale of its own.
func Linear(out, x []float32, m Matrix, s *Scratch) { active().apply(out, x, m, s) }

func (k *kernels) apply(out, x []float32, m Matrix, s *Scratch) {
	depth, width := m.depth(), len(m.Scale)
	rows := len(x) / depth
	require(isMultiple(len(x), Rows*depth) && len(out) == rows*width)
	s.values = slices.Grow(s.values[:0], len(x))[:len(x)]
	s.scale = s.scale[:0]

	// limit is low enough that no sum overflows 32 bits, and that a value splits into two signed bytes.
	limit := float32(min(math.MaxInt32/math.MaxInt8/depth, math.MaxInt8<<8))
	for i := 0; i < len(x); i += depth {
		s.scale = append(s.scale, k.quantize(s.values[i:], x[i:i+depth], limit)/limit)
	}
	for i := 0; i < width; i += Lanes {
		k.linear(out[i:], width, s.values, s.scale, m.Weights[i*depth:(i+Lanes)*depth], m.Scale[i:], m.Bias[i:])
	}
}
