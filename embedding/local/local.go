// Package local runs a BERT or ModernBERT sentence model in the process, without cgo or a network.
//
// A model is a folder of the files that sentence-transformers publishes: config.json,
// model.safetensors, the tokenizer, and the settings for pooling, length and prompts.
// 'loam model pull' downloads one.
//
// [Open] the folder once, give the [Embedder] to the engine in its options, and close it
// after the engine. Set [Options.CacheDir] in a program that starts often. [OpenReranker]
// does the same for a cross-encoder.
package local

import (
	"context"
	"crypto/sha256"
	"fmt"
	"math"
	"strings"

	"github.com/loam-memory/loam/embedding"
	"github.com/loam-memory/loam/internal/encoder"
)

// Options say how to run a model. The zero value works.
type Options struct {
	// CacheDir is where a packed copy of the weights is kept, at little more than a byte for each,
	// which makes later opens take milliseconds. If it is empty or cannot be written, the
	// weights are packed in memory on each open.
	CacheDir string
	// Threads is the most processors that one call uses. The default is GOMAXPROCS.
	Threads int
}

// An Embedder is an [embedding.Embedder] whose vectors have unit length.
type Embedder struct {
	model    *encoder.Model
	settings settings
	id       string
}

// Open loads the model in dir, and never writes there. A model that is damaged or
// not supported is [memory.ErrInvalid].
func Open(dir string, opts Options) (*Embedder, error) {
	m, err := encoder.Open(dir, opts.CacheDir, opts.Threads)
	if err != nil {
		return nil, err
	}
	s, err := readSettings(dir, m)
	if err != nil {
		m.Close()
		return nil, encoder.Unusable(dir, err)
	}
	// Stored vectors are looked up by the hash of this identity, so its format must not change.
	identity := fmt.Appendf(nil, "%s %s %d %t %q %q", m.Digest(), s.pooling, s.maxTokens, s.lower, s.query, s.passage)
	return &Embedder{m, s, fmt.Sprintf("bert:%.6x", sha256.Sum256(identity))}, nil
}

// Model describes the vectors. Its ID depends on the weights and settings, and not on
// the folder or the machine.
func (e *Embedder) Model() embedding.Model {
	return embedding.Model{ID: e.id, MaxTokens: e.settings.maxTokens}
}

// Embed returns a vector for each text. Text beyond the model's MaxTokens is ignored.
func (e *Embedder) Embed(ctx context.Context, purpose embedding.Purpose, texts []string) ([][]float32, error) {
	s := e.settings
	prefix := s.passage
	if purpose == embedding.Query {
		prefix = s.query
	}
	inputs := make([]string, len(texts))
	for i, text := range texts {
		inputs[i] = prefix + text
		if s.lower {
			inputs[i] = strings.ToLower(inputs[i])
		}
	}
	vectors := make([][]float32, len(texts))
	output := encoder.AllTokens
	if s.pooling == "cls" {
		output = encoder.FirstToken
	}
	err := e.model.Encode(ctx, inputs, s.maxTokens, output, func(i int, rows []float32, width int) {
		vectors[i] = meanPool(rows, width)
	})
	if err != nil {
		return nil, err
	}
	for _, v := range vectors {
		if err := encoder.Finite(v); err != nil {
			return nil, err
		}
	}
	return vectors, nil
}

// meanPool returns the mean of rows, scaled to unit length.
func meanPool(rows []float32, width int) []float32 {
	sum := make([]float32, width)
	for ; len(rows) > 0; rows = rows[width:] {
		for i, v := range rows[:width] {
			sum[i] += v
		}
	}
	var squares float64
	for _, v := range sum {
		squares += float64(v) * float64(v)
	}
	scale := float32(1 / math.Sqrt(squares))
	for i := range sum {
		sum[i] *= scale
	}
	return sum
}

// Close releases the model. Calls in flight either finish or return [memory.ErrClosed], and later
// calls return that error. Closing again does nothing.
func (e *Embedder) Close() error { return e.model.Close() }
