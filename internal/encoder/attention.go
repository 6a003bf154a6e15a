package encoder

import (
	"math"

	"github.com/loam-memory/loam/internal/encoder/simd"
)

// A head is one attention head of one layer, on one sequence.
type head struct {
	out, qkv     []float32 // from the head's columns of the first token on
	hidden, size int       // the width of all heads, and of this one
	tokens       int
	reach        int // how many tokens to either side a token attends to
}

func (m *Model) head(b *batch, layer, sequence, index int) head {
	h := m.shape.hidden
	size := h / m.shape.heads
	first := b.bounds[sequence]
	return head{
		out:    b.attended[first*h+index*size:],
		qkv:    b.qkv[first*3*h+index*size:],
		hidden: h,
		size:   size,
		tokens: b.bounds[sequence+1] - first,
		reach:  m.network.reach(layer),
	}
}

// attend computes the head's output for the first n tokens. It takes them in spans, so that with a
// short reach the cost grows with the length of the sequence, and not with its square.
func (h *head) attend(w *worker, n int) {
	span := roundUp(2*h.reach, simd.Lanes)
	for from := 0; from < n; from += span {
		firstKey := max(from-h.reach, 0)
		h.gather(w, firstKey, min(from+span+h.reach, h.tokens))
		for t := from; t < min(from+span, n); t += simd.Rows {
			h.attendTile(w, t, firstKey)
		}
	}
}

// gather sets w.values to the values of the tokens from first up to end, and w.keys to their keys,
// scaled and transposed.
func (h *head) gather(w *worker, first, end int) {
	n, size := end-first, h.size
	padded := roundUp(n, simd.Lanes)
	keys, values := resize(&w.keys, size*padded), resize(&w.values, n*size)
	scale := float32(1 / math.Sqrt(float64(size)))
	for t := range n {
		token := h.qkv[(first+t)*3*h.hidden:]
		for j, v := range token[h.hidden:][:size] {
			keys[j*padded+t] = v * scale
		}
		copy(values[t*size:], token[2*h.hidden:][:size])
	}
}

// attendTile computes the output of up to [simd.Rows] tokens from t on. The gathered keys and values
// begin with those of token firstKey.
func (h *head) attendTile(w *worker, t, firstKey int) {
	keyCount, padded := len(w.values)/h.size, len(w.keys)/h.size
	scores, result := resize(&w.scores, simd.Rows*padded), resize(&w.result, simd.Rows*h.size)
	rows := min(simd.Rows, h.tokens-t)
	simd.Product(scores, h.qkv[t*3*h.hidden:], 3*h.hidden, w.keys)
	for r := range rows {
		row, own := scores[r*padded:][:padded], t+r-firstKey
		mask(row[:max(own-h.reach, 0)])
		mask(row[min(own+h.reach+1, keyCount):])
		simd.Softmax(row)
	}
	simd.Product(result, scores, padded, w.values)
	for r := range rows {
		copy(h.out[(t+r)*h.hidden:], result[r*h.size:][:h.size])
	}
}

// mask makes scores count for nothing.
func mask(scores []float32) {
	for i := range scores {
		scores[i] = float32(math.Inf(-1))
	}
}
