// Package bert runs BERT encoders from a folder of Hugging Face files.
//
// Weights are rounded to 8 bits and packed into one file, which later runs map into
// memory. A text's result does not depend on what it is batched with, or on the threads.
package bert

import (
	"context"
	"encoding/hex"
	"sync"

	"github.com/edsrzf/mmap-go"

	"github.com/loam-memory/loam/internal/encoder/wordpiece"
)

// A Model is a tokenizer and an encoder. It is safe for concurrent use.
type Model struct {
	config    config
	tokenizer *wordpiece.Tokenizer
	threads   int
	header    header
	batches   sync.Pool

	mu      sync.RWMutex // held for reading while the weights are in use
	closed  bool
	weights weights
	mapped  mmap.MMap // nil if the weights are on the heap
}

// Open loads the model in dir, which it only reads. It keeps the packed weights in
// cacheDir, unless that is empty or cannot be written. Each call on the model uses up to
// threads goroutines, or GOMAXPROCS if that is not positive. A model that is damaged or
// not supported is memory.ErrInvalid.
func Open(dir, cacheDir string, threads int) (*Model, error) {
	c, err := readConfig(dir)
	if err != nil {
		return nil, Unusable(dir, err)
	}
	m := &Model{config: c, threads: threads}
	m.batches.New = func() any { return new(batch) }

	var wg sync.WaitGroup
	var tokenizerErr error
	wg.Go(func() { m.tokenizer, tokenizerErr = wordpiece.Load(dir) })
	err = m.loadWeights(dir, cacheDir)
	wg.Wait()
	switch {
	case err != nil:
		err = Unusable(dir, err)
	case tokenizerErr != nil:
		err = tokenizerErr
	case m.tokenizer.Size() > c.Vocabulary:
		err = Unusable(dir, Damaged("the tokenizer has %d tokens, but the model only %d", m.tokenizer.Size(), c.Vocabulary))
	default:
		return m, nil
	}
	m.Close()
	return nil, err
}

// Digest returns the SHA-256 of model.safetensors, in hex.
func (m *Model) Digest() string { return hex.EncodeToString(m.header.Source[:]) }

// MaxTokens returns the length of the longest sequence that the model has positions for.
func (m *Model) MaxTokens() int { return m.config.Positions }

// Encode reads up to maxTokens tokens of each text, and calls each, in order, with a row of
// width values for every token. The rows are valid only during the call.
func (m *Model) Encode(ctx context.Context, texts []string, maxTokens int, each func(i int, rows []float32, width int)) error {
	tokens := func(i int) ([]int32, int) {
		ids := m.tokenizer.Encode(texts[i], min(maxTokens, m.MaxTokens()))
		return ids, len(ids)
	}
	return m.run(ctx, len(texts), tokens, func(i int, rows []float32) { each(i, rows, m.config.Hidden) })
}

// Close releases the weights. A call in flight finishes its current batch, and returns
// memory.ErrClosed if it has more to do. Later calls return that error too.
func (m *Model) Close() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.closed, m.weights = true, weights{}
	return m.unmap()
}
