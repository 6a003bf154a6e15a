package bert

import (
	"context"
	"math"

	"github.com/loam-memory/loam/internal/encoder/simd"
)

// forward leaves the final state of each token in b.x.
//
// Only attention combines different tokens, so it is divided among threads by sequence and head.
// Everything between one layer's attention and the next is divided by blocks of rows.
func (m *Model) forward(ctx context.Context, b *batch) error {
	h, heads := m.config.Hidden, m.config.Heads
	layers := m.weights.layers
	rows := roundUp(len(b.ids), simd.Rows)
	resize(&b.qkv, (rows+simd.Rows)*3*h)
	clear(resize(&b.attended, rows*h))
	m.embed(b, rows)

	pool := startWorkerPool(b.workers)
	defer pool.stop()
	block := min(blockRows, roundUp(roundUp(rows, len(b.workers))/len(b.workers), simd.Rows))
	for i := 0; ; i++ {
		if err := ctx.Err(); err != nil {
			return err
		}
		pool.run(roundUp(rows, block)/block, func(w *worker, n int) {
			from, to := n*block*h, min((n+1)*block, rows)*h
			if i > 0 {
				m.finishLayer(w, &layers[i-1], b.x[from:to], b.attended[from:to])
			}
			if i < len(layers) {
				simd.Linear(b.qkv[3*from:3*to], b.x[from:to], layers[i].qkv, &w.linear)
			}
		})
		if i == len(layers) {
			return nil
		}
		pool.run((len(b.bounds)-1)*heads, func(w *worker, n int) {
			sequence, head := n/heads, n%heads
			from, to := b.bounds[sequence], b.bounds[sequence+1]
			column := head * (h / heads)
			m.attend(w, b.attended[from*h+column:], b.qkv[from*3*h+column:], to-from)
		})
	}
}

// embed sets b.x from each token's word, type and position. It uses b.qkv as scratch space.
func (m *Model) embed(b *batch, rows int) {
	h, w := m.config.Hidden, &m.weights
	x, positions := resize(&b.x, rows*h), b.qkv[:len(b.ids)*h]
	clear(x[len(positions):])
	for i, id := range b.ids {
		row := x[i*h:][:h]
		kind := w.types[int(b.types[i])*h:][:h]
		scales := w.wordScale[int(id)*h/wordGroup:]
		for j, v := range w.words[int(id)*h:][:h] {
			row[j] = float32(v)*scales[j/wordGroup] + kind[j]
		}
	}
	for i, end := range b.bounds[1:] {
		copy(positions[b.bounds[i]*h:end*h], w.positions)
	}
	simd.AddNorm(x[:len(positions)], positions, w.norm.gain, w.norm.bias, m.config.Epsilon)
}

// attend computes one head for a sequence of n tokens. out and qkv begin at that
// head's columns of the first token.
func (m *Model) attend(w *worker, out, qkv []float32, n int) {
	h := m.config.Hidden
	size := h / m.config.Heads
	stride := 3 * h
	padded := roundUp(n, simd.Lanes)
	keys, values := resize(&w.keys, size*padded), resize(&w.values, n*size)
	scale := float32(1 / math.Sqrt(float64(size)))
	for t := range n {
		for j, v := range qkv[t*stride+h:][:size] {
			keys[j*padded+t] = v * scale
		}
		copy(values[t*size:], qkv[t*stride+2*h:][:size])
	}

	scores, result := resize(&w.scores, simd.Rows*padded), resize(&w.result, simd.Rows*size)
	for t := 0; t < n; t += simd.Rows {
		rows := min(simd.Rows, n-t)
		simd.Product(scores, qkv[t*stride:], stride, keys)
		for r := range rows {
			row := scores[r*padded:][:padded]
			for j := n; j < padded; j++ {
				row[j] = float32(math.Inf(-1))
			}
			simd.Softmax(row)
		}
		simd.Product(result, scores, padded, values)
		for r := range rows {
			copy(out[(t+r)*h:], result[r*size:][:size])
		}
	}
}

// finishLayer applies the rest of layer l, after attention, to the rows x.
func (m *Model) finishLayer(w *worker, l *layer, x, attended []float32) {
	c := &m.config
	delta, inner := resize(&w.delta, len(x)), resize(&w.inner, len(x)/c.Hidden*c.Inner)
	simd.Linear(delta, attended, l.attended, &w.linear)
	simd.AddNorm(x, delta, l.attendedNorm.gain, l.attendedNorm.bias, c.Epsilon)
	simd.Linear(inner, x, l.up, &w.linear)
	simd.GELU(inner)
	simd.Linear(delta, inner, l.down, &w.linear)
	simd.AddNorm(x, delta, l.downNorm.gain, l.downNorm.bias, c.Epsilon)
}
