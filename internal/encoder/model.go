// Package encoder runs BERT and ModernBERT encoders from a folder of Hugging Face files.
//
// Weights are rounded to 8 bits and packed into one file, which later runs map into
// memory. A text's result does not depend on what it is batched with, or on the threads.
//
// What is particular to an architecture is in the file of its name. Everything else is shared.
package encoder

import (
	"context"
	"encoding/hex"
	"errors"
	"io"
	"sync"
)

// A tokenizer turns text into token ids. One that is also an [io.Closer] is closed with its model.
type tokenizer interface {
	// Size is one more than the highest id.
	Size() int
	// Encode returns at most maxTokens ids, counting those that mark the start and the end.
	Encode(text string, maxTokens int) []int32
}

// A Model is a tokenizer and an encoder. It is safe for concurrent use.
type Model struct {
	shape   shape
	threads int
	batches sync.Pool

	mu        sync.RWMutex // held for reading while the fields below are in use
	closed    bool
	tokenizer tokenizer
	network   network
	packed    packed
}

// Open loads the model in dir, which it only reads. It keeps the packed weights in
// cacheDir, unless that is empty or cannot be written. Each call on the model uses up to
// threads goroutines, or GOMAXPROCS if that is not positive. A model that is damaged or
// not supported is memory.ErrInvalid.
func Open(dir, cacheDir string, threads int) (*Model, error) {
	arch, err := readArchitecture(dir)
	if err != nil {
		return nil, Unusable(dir, err)
	}
	m := &Model{shape: arch.shape(), threads: threads}
	m.batches.New = func() any { return new(batch) }

	var wg sync.WaitGroup
	var tokenizerErr error
	wg.Go(func() {
		var t tokenizer
		if t, tokenizerErr = arch.loadTokenizer(dir, cacheDir); tokenizerErr == nil {
			m.tokenizer = t
		}
	})
	m.network, err = m.packed.load(arch, dir, cacheDir)
	wg.Wait()
	switch {
	case err != nil:
		err = Unusable(dir, err)
	case tokenizerErr != nil:
		err = tokenizerErr
	case m.tokenizer.Size() > m.shape.vocabulary:
		err = Unusable(dir, Damaged("the tokenizer has %d tokens, but the model only %d", m.tokenizer.Size(), m.shape.vocabulary))
	default:
		return m, nil
	}
	m.Close()
	return nil, err
}

// Digest returns the SHA-256 of model.safetensors, in hex.
func (m *Model) Digest() string { return hex.EncodeToString(m.packed.header.Source[:]) }

// MaxTokens returns the length of the longest sequence that the model reads.
func (m *Model) MaxTokens() int { return m.shape.maxTokens }

// An Output says which tokens' final states a caller wants.
type Output int

// The outputs. The first token's state is the same in both, and costs less alone.
const (
	AllTokens Output = iota
	FirstToken
)

// Encode reads up to maxTokens tokens of each text, and calls each, in order, with a row of
// width values for every token of the output. The rows are valid only during the call.
func (m *Model) Encode(
	ctx context.Context, texts []string, maxTokens int, output Output, each func(i int, rows []float32, width int),
) error {
	return m.run(ctx, request{
		count:  len(texts),
		output: output,
		tokens: func(i int) ([]int32, int) {
			ids := m.tokenizer.Encode(texts[i], min(maxTokens, m.MaxTokens()))
			return ids, len(ids)
		},
		each: func(i int, rows []float32) { each(i, rows, m.shape.hidden) },
	})
}

// Close releases the weights and the tokenizer. A call in flight finishes its current batch, and
// returns memory.ErrClosed if it has more to do. Later calls return that error too.
func (m *Model) Close() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	err := m.packed.unmap()
	if closer, ok := m.tokenizer.(io.Closer); ok {
		err = errors.Join(err, closer.Close())
	}
	m.closed = true
	m.tokenizer = nil
	m.network = nil
	return err
}
