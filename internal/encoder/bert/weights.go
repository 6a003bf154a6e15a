package bert

import (
	"fmt"
	"unsafe"

	"github.com/loam-memory/loam/internal/encoder/simd"
)

// wordGroup is how many values of a word's vector share a scale. The commonest tokens have a
// few huge values, and one scale for the whole vector would round the rest too coarsely.
const wordGroup = 16

// weights are views of a packed model's bytes.
type weights struct {
	words            []int8
	wordScale        []float32
	positions, types []float32
	norm             norm
	layers           []layer
	classifier       *classifier // of a cross-encoder
}

type layer struct {
	qkv, attended, up, down simd.Matrix
	attendedNorm, downNorm  norm
}

type norm struct{ gain, bias []float32 }

// A layout hands out consecutive parts of a packed model, so that one description of the format
// serves to measure, write and read it.
type layout struct {
	data   []byte   // nil when only measuring
	source *tensors // nil unless writing
	size   int64
	err    error
}

// weights lays out all the parts of a packed model, in order. Any change needs a new formatVersion.
func (l *layout) weights(c config) weights {
	h := c.Hidden
	w := weights{
		words:     take[int8](l, c.Vocabulary, h),
		wordScale: take[float32](l, c.Vocabulary, h/wordGroup),
		positions: l.floats("embeddings.position_embeddings.weight", c.Positions, h),
		types:     l.floats("embeddings.token_type_embeddings.weight", c.TokenTypes, h),
		norm:      l.norm("embeddings.LayerNorm", h),
	}
	words := l.read("embeddings.word_embeddings.weight", c.Vocabulary, h)
	for i := range len(words) / wordGroup {
		w.wordScale[i] = simd.Round(w.words[i*wordGroup:], words[i*wordGroup:][:wordGroup])
	}
	for i := range c.Layers {
		p := fmt.Sprintf("encoder.layer.%d.", i)
		w.layers = append(w.layers, layer{
			qkv:          l.matrix(h, h, p+"attention.self.query", p+"attention.self.key", p+"attention.self.value"),
			attended:     l.matrix(h, h, p+"attention.output.dense"),
			attendedNorm: l.norm(p+"attention.output.LayerNorm", h),
			up:           l.matrix(c.Inner, h, p+"intermediate.dense"),
			down:         l.matrix(h, c.Inner, p+"output.dense"),
			downNorm:     l.norm(p+"output.LayerNorm", h),
		})
	}
	w.classifier = l.classifier(c)
	return w
}

// matrix joins the named linear layers, which share their input, into one.
func (l *layout) matrix(outputs, inputs int, names ...string) simd.Matrix {
	n := outputs * len(names)
	m := simd.Matrix{Weights: take[int8](l, n, inputs), Scale: take[float32](l, n, 1), Bias: take[float32](l, n, 1)}
	for part, name := range names {
		values := l.read(name+".weight", outputs, inputs)
		for i, bias := range l.read(name+".bias", outputs) {
			m.Set(part*outputs+i, values[i*inputs:][:inputs])
			m.Bias[part*outputs+i] = bias
		}
	}
	return m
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
	if l.source != nil && l.err == nil {
		values, l.err = l.source.read(name, shape...)
	}
	return values
}

// take returns the next part, which begins on a cache line.
func take[T int8 | float32](l *layout, rows, columns int) []T {
	start, size := l.size, int64(rows)*int64(columns)*int64(unsafe.Sizeof(T(0)))
	l.size += (size + 63) &^ 63
	if l.data == nil {
		return nil
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&l.data[start:l.size][0])), rows*columns)
}
