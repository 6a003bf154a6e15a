package bert

import (
	"context"
	"runtime"
	"slices"

	"github.com/loam-memory/loam/internal/encoder/simd"
	"github.com/loam-memory/loam/memory"
)

const (
	// A batch ends with the sequence that brings it to this many tokens for each thread.
	batchTokens = 256
	// blockRows is how many tokens a thread takes through a layer at once.
	blockRows = 32
)

// A batch is sequences laid end to end, and the memory to encode them in. Its matrices
// have a row for each token, and a few spare ones, since the kernels work on whole tiles.
type batch struct {
	ids, types       []int32
	bounds           []int // sequence i is tokens bounds[i] up to bounds[i+1]
	x, qkv, attended []float32
	workers          []worker
}

// A worker is one thread's memory.
type worker struct {
	linear                       simd.Scratch
	delta, inner                 []float32
	keys, values, scores, result []float32
}

// run encodes n sequences, of which tokens gives the ids and how many have token type 0.
// It calls each with a sequence's final states, while the weights are still held.
func (m *Model) run(ctx context.Context, n int, tokens func(i int) ([]int32, int), each func(i int, rows []float32)) error {
	b := m.batches.Get().(*batch)
	defer m.batches.Put(b)
	threads := runtime.GOMAXPROCS(0)
	if m.threads > 0 {
		threads = min(threads, m.threads)
	}
	resize(&b.workers, threads)

	for next := 0; next < n; {
		first := next
		b.ids, b.types, b.bounds = b.ids[:0], b.types[:0], append(b.bounds[:0], 0)
		for ; next < n && len(b.ids) < batchTokens*threads; next++ {
			ids, firstLen := tokens(next)
			for i := range ids {
				b.types = append(b.types, int32(min(i/firstLen, 1)))
			}
			b.ids = append(b.ids, ids...)
			b.bounds = append(b.bounds, len(b.ids))
		}
		if err := m.runBatch(ctx, b, first, each); err != nil {
			return err
		}
	}
	return nil
}

func (m *Model) runBatch(ctx context.Context, b *batch, first int, each func(i int, rows []float32)) error {
	m.mu.RLock()
	defer m.mu.RUnlock()
	if m.closed {
		return memory.Errorf(memory.ErrClosed, "the model is closed")
	}
	if err := m.forward(ctx, b); err != nil {
		return err
	}
	for i, end := range b.bounds[1:] {
		each(first+i, b.x[b.bounds[i]*m.config.Hidden:end*m.config.Hidden])
	}
	return nil
}

// resize sets the length of *s, whose elements may be stale, and returns it.
func resize[T any](s *[]T, n int) []T {
	*s = slices.Grow((*s)[:0], n)[:n]
	return *s
}

func roundUp(n, unit int) int { return (n + unit - 1) / unit * unit }
