package encoder

import (
	"context"
	"errors"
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
	ids, types, positions []int32
	bounds                []int // sequence i is tokens bounds[i] up to bounds[i+1]
	x, qkv, attended      []float32
	workers               []worker
}

// A worker holds one thread's buffers.
type worker struct {
	linear                       simd.Scratch
	normed, delta, inner, gated  []float32
	keys, values, scores, result []float32
}

// A request asks for count sequences to be encoded. The model cannot be closed during a call of
// either function.
type request struct {
	count  int
	output Output
	// tokens returns the ids of sequence i, and how many of them have token type 0.
	tokens func(i int) (ids []int32, firstLen int)
	// each receives the final states of sequence i.
	each func(i int, rows []float32)
}

func (m *Model) run(ctx context.Context, r request) error {
	b := m.batches.Get().(*batch)
	defer m.batches.Put(b)
	threads := runtime.GOMAXPROCS(0)
	if m.threads > 0 {
		threads = min(threads, m.threads)
	}
	resize(&b.workers, threads)

	for first := 0; first < r.count; first += b.sequences() {
		if err := m.runBatch(ctx, b, r, first); err != nil {
			return err
		}
	}
	return nil
}

// runBatch encodes as many sequences as fit in b, beginning with first.
func (m *Model) runBatch(ctx context.Context, b *batch, r request, first int) error {
	m.mu.RLock()
	defer m.mu.RUnlock()
	if m.closed {
		return memory.Errorf(memory.ErrClosed, "the model is closed")
	}
	b.reset()
	for i := first; i < r.count && len(b.ids) < batchTokens*len(b.workers); i++ {
		b.add(r.tokens(i))
	}
	err := m.forward(ctx, b, r.output)
	if errors.Is(err, errDamagedWord) {
		m.packed.discard()
	}
	if err != nil {
		return err
	}
	for i := range b.sequences() {
		r.each(first+i, b.x[b.bounds[i]*m.shape.hidden:b.bounds[i+1]*m.shape.hidden])
	}
	return nil
}

func (b *batch) reset() {
	b.ids = b.ids[:0]
	b.types = b.types[:0]
	b.positions = b.positions[:0]
	b.bounds = append(b.bounds[:0], 0)
}

func (b *batch) add(ids []int32, firstLen int) {
	for i := range ids {
		b.types = append(b.types, int32(min(i/firstLen, 1)))
		b.positions = append(b.positions, int32(i))
	}
	b.ids = append(b.ids, ids...)
	b.bounds = append(b.bounds, len(b.ids))
}

func (b *batch) sequences() int { return len(b.bounds) - 1 }

// rows is the number of tokens, rounded up to whole tiles.
func (b *batch) rows() int { return roundUp(b.bounds[b.sequences()], simd.Rows) }

// keepFirstTokens shortens each sequence in x and attended to its first token.
func (b *batch) keepFirstTokens(width int) {
	for i := range b.sequences() {
		from := b.bounds[i] * width
		copy(b.x[i*width:], b.x[from:][:width])
		copy(b.attended[i*width:], b.attended[from:][:width])
	}
	for i := range b.bounds {
		b.bounds[i] = i
	}
}

// resize sets the length of *s, whose elements may be stale, and returns it.
func resize[T any](s *[]T, n int) []T {
	*s = slices.Grow((*s)[:0], n)[:n]
	return *s
}

func roundUp(n, unit int) int { return (n + unit - 1) / unit * unit }
