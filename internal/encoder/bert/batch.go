package bert

import (
	"context"
	"runtime"
	"slices"

	"github.com/loam-memory/loam/internal/encoder/simd"
	"github.com/loam-memory/loam/memory"
)

const (
	// batchTokens is the tokens for each thread at which a batch takes no more sequences.
	batchTokens = 256
	// blockRows is how many tokens a thread takes through a layer at once.
	blockRows = 32
)

// A batch holds sequences laid end to end, and the buffers for encoding them. Its matrices have a
// row for each token, and a few spare ones, since the kernels work on whole tiles.
type batch struct {
	ids, types       []int32
	bounds           []int // sequence i is tokens bounds[i] up to bounds[i+1]
	x, qkv, attended []float32
	workers          []worker
}

// A worker holds one thread's buffers.
type worker struct {
	linear                       simd.Scratch
	delta, inner                 []float32
	keys, values, scores, result []float32
}

// run encodes n sequences. tokens(i) returns the ids of sequence i, and how many of them have token
// type 0. run calls each with every sequence's final states. The weights cannot be closed during
// that call.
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
		b.ids = b.ids[:0]
		b.types = b.types[:0]
		b.bounds = append(b.bounds[:0], 0)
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
