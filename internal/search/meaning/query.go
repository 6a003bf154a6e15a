package meaning

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/loam-memory/loam/embedding"
	"github.com/loam-memory/loam/internal/search/vector"
	"github.com/loam-memory/loam/memory"
)

// A Query is the embedding of a query's text. Vector is nil if the model does not know the text's language.
type Query struct {
	Space
	Vector *vector.Query
}

// cooldown is how long queries skip the embedder after it has failed, so that they do not each wait
// for it.
const cooldown = 10 * time.Second

// Query embeds text, and gives up after timeout. It returns the zero Query if the tenant has no
// vectors to compare it with.
func (s *Service) Query(ctx context.Context, tenant, text string, timeout time.Duration) (Query, error) {
	v, err := s.embedQuery(ctx, text, timeout)
	if err != nil {
		return Query{}, err
	}
	space, err := s.Space(ctx, tenant)
	if space.Dims != len(v) {
		return Query{}, err
	}
	if !space.isCentred() {
		ctx, cancel := context.WithTimeout(ctx, timeout)
		defer cancel()
		if centred, err := s.ensureSpace(ctx, tenant); centred.isCentred() {
			space = centred
		} else {
			s.log.Warn("cannot calibrate the embedder, so its earlier calibration is used", "error", err)
		}
	}
	if !space.Reads(text) {
		return Query{Space: space}, nil
	}
	v = slices.Clone(v) // the embedder may have kept it
	space.Centre.Remove(v)
	return Query{Space: space, Vector: vector.NewQuery(v)}, nil
}

func (s *Service) embedQuery(parent context.Context, text string, timeout time.Duration) ([]float32, error) {
	s.mu.Lock()
	failure, sinceFailure := s.failure, s.now().Sub(s.failedAt)
	s.mu.Unlock()
	if sinceFailure >= 0 && sinceFailure < cooldown { // it is negative if the clock has gone back
		return nil, failure
	}
	if deadline, ok := parent.Deadline(); ok { // leave half of the time for the search by words
		timeout = min(timeout, time.Until(deadline).Round(time.Millisecond)/2)
	}
	ctx, cancel := context.WithTimeout(parent, timeout)
	defer cancel()
	opening, _ := cut(text, 2*s.passageBytes())
	vectors, err := s.embed(ctx, embedding.Query, opening)
	switch {
	case err == nil:
		return vectors[0], nil
	case parent.Err() != nil || errors.Is(err, memory.ErrInvalid):
		return nil, err
	case errors.Is(err, context.DeadlineExceeded):
		err = fmt.Errorf("the embedder did not answer within %s", timeout)
		if timeout < Patience {
			return nil, err // no cooldown: the embedder may still answer within a recall's longer timeout
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.failure, s.failedAt = err, s.now()
	return nil, err
}

// Patience is how long a recall waits: long enough for a server to load its model.
const Patience = 5 * time.Second
