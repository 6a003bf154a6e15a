package encoder

import (
	"context"

	"github.com/loam-memory/loam/internal/encoder/simd"
)

// forward leaves the final states of the output's tokens in b.x, divided by b.bounds.
//
// Only attention combines different tokens, so it is divided among threads by sequence and head.
// Everything between one layer's attention and the next is divided by blocks of rows.
func (m *Model) forward(ctx context.Context, b *batch, output Output) error {
	h, last := m.shape.hidden, m.shape.layers-1
	rows := b.rows()
	resize(&b.qkv, (rows+simd.Rows)*3*h)
	clear(resize(&b.x, rows*h))
	clear(resize(&b.attended, rows*h))
	clear(resize(&b.positions, rows)[len(b.ids):])
	if err := m.network.embed(b); err != nil {
		return err
	}

	pool := startWorkerPool(b.workers)
	defer pool.stop()
	for layer := range m.shape.layers {
		if err := ctx.Err(); err != nil {
			return err
		}
		pool.runBlocks(rows, func(w *worker, from, to int) {
			x := b.x[from*h : to*h]
			if layer > 0 {
				m.network.finishLayer(w, layer-1, x, b.attended[from*h:to*h])
			}
			m.network.project(w, layer, b.qkv[from*3*h:to*3*h], x, b.positions[from:to])
		})
		pool.run(b.sequences()*m.shape.heads, func(w *worker, i int) {
			head := m.head(b, layer, i/m.shape.heads, i%m.shape.heads)
			if layer == last && output == FirstToken {
				head.attend(w, 1)
			} else {
				head.attend(w, head.tokens)
			}
		})
	}
	if output == FirstToken {
		b.keepFirstTokens(h)
	}
	pool.runBlocks(b.rows(), func(w *worker, from, to int) {
		m.network.finishLayer(w, last, b.x[from*h:to*h], b.attended[from*h:to*h])
	})
	return nil
}
