package encoder

import (
	"unsafe"

	"github.com/loam-memory/loam/internal/encoder/simd"
)

// A layout hands out consecutive parts of a packed model, so that one description of the format
// serves to measure, write and read it.
type layout struct {
	data   []byte   // nil when only measuring
	source *tensors // nil unless writing
	size   int64
	// unchecked is how many bytes at the end the header's checksum leaves out; see [layout.largeWordTable].
	unchecked int64
	err       error
}

func (l *layout) writing() bool { return l.source != nil && l.err == nil }

// matrix joins the named linear layers, which share their input, into one.
func (l *layout) matrix(outputs, inputs int, names ...string) simd.Matrix {
	m := l.unbiasedMatrix(outputs, inputs, names...)
	for part, name := range names {
		for i, bias := range l.read(name+".bias", outputs) {
			m.Bias[part*outputs+i] = bias
		}
	}
	return m
}

// unbiasedMatrix is matrix for layers that have no bias.
func (l *layout) unbiasedMatrix(outputs, inputs int, names ...string) simd.Matrix {
	n := outputs * len(names)
	m := simd.Matrix{Weights: take[int8](l, n, inputs), Scale: take[float32](l, n, 1), Bias: take[float32](l, n, 1)}
	for part, name := range names {
		l.readRows(name+".weight", outputs, inputs, func(i int, row []float32) { m.Set(part*outputs+i, row) })
	}
	return m
}

// A norm is the weights of a layer normalisation.
type norm struct{ gain, bias []float32 }

func (l *layout) unbiasedNorm(name string, n int) norm {
	return norm{l.floats(name+".weight", n), take[float32](l, n, 1)}
}

func (l *layout) norm(name string, n int) norm {
	return norm{l.floats(name+".weight", n), l.floats(name+".bias", n)}
}

// floats lays out a vector or a matrix without quantising it.
func (l *layout) floats(name string, shape ...int) []float32 {
	part := take[float32](l, shape[0], append(shape, 1)[1])
	copy(part, l.read(name, shape...))
	return part
}

// read returns a tensor of the source. It returns nil if the layout is not being written, or after
// an error.
func (l *layout) read(name string, shape ...int) (values []float32) {
	if l.writing() {
		values, l.err = l.source.read(name, shape...)
	}
	return values
}

// readRows is read for a matrix. It calls each with one row at a time, which is valid during the call.
func (l *layout) readRows(name string, rows, columns int, each func(i int, row []float32)) {
	if l.writing() {
		l.err = l.source.readRows(name, []int{rows, columns}, columns, each)
	}
}

// take returns the next part, which begins on a cache line.
func take[T int8 | uint32 | float32](l *layout, rows, columns int) []T {
	start, size := l.size, int64(rows)*int64(columns)*int64(unsafe.Sizeof(T(0)))
	l.size += (size + 63) &^ 63
	if l.data == nil {
		return nil
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&l.data[start:l.size][0])), rows*columns)
}
