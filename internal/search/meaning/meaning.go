// Package meaning stands between an engine and its embedder. It embeds queries,
// and works off the backlog: the memories that have no vector yet.
//
// The backlog is not kept anywhere. It is whatever the store lacks a vector for, so
// a write pays nothing for it, and no crash can lose a part of it.
package meaning

import (
	"context"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/loam-memory/loam/embedding"
	"github.com/loam-memory/loam/internal/search/vector"
	"github.com/loam-memory/loam/store"
)

// A Service embeds for one store. It is safe for concurrent use.
type Service struct {
	store    store.Store
	embedder embedding.Embedder
	log      *slog.Logger
	now      func() time.Time
	queue    queue

	mu       sync.Mutex
	dims     int              // of the last vector that the embedder gave
	spaces   map[string]Space // by tenant, as stored
	measured Space
	// failure is the error of the last query that failed. Queries return it for cooldown after failedAt.
	failure  error
	failedAt time.Time
}

// New returns a service that does nothing until it is asked.
func New(s store.Store, e embedding.Embedder, log *slog.Logger, now func() time.Time) *Service {
	return &Service{store: s, embedder: e, log: log, now: now, queue: newQueue(), spaces: map[string]Space{}}
}

// embed calls the embedder, and notes the size of its vectors.
func (s *Service) embed(ctx context.Context, purpose embedding.Purpose, texts ...string) ([][]float32, error) {
	vectors, err := embedChecked(ctx, s.embedder, purpose, texts)
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.dims = len(vectors[0])
	return vectors, nil
}

// embedChecked calls an embedder, and checks that it returned one usable vector for each text.
func embedChecked(ctx context.Context, e embedding.Embedder, purpose embedding.Purpose, texts []string) ([][]float32, error) {
	plain := make([]string, len(texts))
	for i, text := range texts {
		plain[i] = norm.NFKC.String(text) // tokenizers know no full-width letters or ligatures
	}
	vectors, err := e.Embed(ctx, purpose, plain)
	if err != nil {
		return nil, err
	}
	if len(vectors) != len(texts) {
		return nil, fmt.Errorf("the embedder gave %d vectors for %d texts", len(vectors), len(texts))
	}
	if err := vector.Check(vectors); err != nil {
		return nil, fmt.Errorf("the embedder's answer cannot be used: %w", err)
	}
	return vectors, nil
}
