package local

import (
	"context"

	"github.com/loam-memory/loam/internal/encoder"
	"github.com/loam-memory/loam/memory"
)

// A Reranker is a cross-encoder: it reads a query and a text together, which is slower
// than comparing their vectors, and more exact. It is safe for concurrent use.
type Reranker struct{ model *encoder.Model }

// OpenReranker is [Open] for a cross-encoder with one label.
func OpenReranker(dir string, opts Options) (*Reranker, error) {
	m, err := encoder.Open(dir, opts.CacheDir, opts.Threads)
	if err != nil {
		return nil, err
	}
	if !m.CrossEncoder() {
		m.Close()
		return nil, memory.Errorf(memory.ErrInvalid,
			"the model in %s is not a cross-encoder with one label; choose one such as cross-encoder/ms-marco-MiniLM-L6-v2", dir)
	}
	return &Reranker{m}, nil
}

// Score returns a logit for each text, which is higher the better it answers query.
func (r *Reranker) Score(ctx context.Context, query string, texts []string) ([]float32, error) {
	return r.model.Score(ctx, query, texts)
}

// Close is like [Embedder.Close].
func (r *Reranker) Close() error { return r.model.Close() }
