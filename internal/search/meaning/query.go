package meaning

import (
	"context"
	"errors"
	"fmt"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/loam-memory/loam/embedding"
	"github.com/loam-memory/loam/internal/search/vector"
	"github.com/loam-memory/loam/memory"
)

// A Query is a text's place in a space. It has no Vector if the model cannot read it.
type Query struct {
	Space
	Vector *vector.Query
}

// rest is how long queries leave an embedder alone once it has failed one, so that
// they do not each wait for it.
const rest = 10 * time.Second

// Query embeds text, unless that takes longer than patience. It returns the zero
// Query if the tenant has no vectors to compare it with.
func (s *Service) Query(ctx context.Context, tenant, text string, patience time.Duration) (Query, error) {
	v, err := s.embedQuery(ctx, text, patience)
	if err != nil {
		return Query{}, err
	}
	space, err := s.Space(ctx, tenant)
	if space.Dims != len(v) {
		return Query{}, err
	}
	if space.LatinOnly && !mostlyLatin(text) {
		return Query{Space: space}, nil
	}
	return Query{Space: space, Vector: vector.NewQuery(v)}, nil
}

func mostlyLatin(text string) bool {
	balance := 0
	for _, r := range text {
		if unicode.Is(unicode.Latin, r) {
			balance++
		} else if unicode.IsLetter(r) {
			balance -= utf8.RuneLen(r) // a Chinese character says as much as several letters
		}
	}
	return balance >= 0
}

func (s *Service) embedQuery(parent context.Context, text string, patience time.Duration) ([]float32, error) {
	s.mu.Lock()
	failure, rested := s.failure, s.now().Sub(s.failedAt)
	s.mu.Unlock()
	if rested >= 0 && rested < rest { // under 0, the clock has gone back
		return nil, failure
	}
	if deadline, ok := parent.Deadline(); ok { // words must have time to answer
		patience = min(patience, time.Until(deadline).Round(time.Millisecond)/2)
	}
	ctx, cancel := context.WithTimeout(parent, patience)
	defer cancel()
	opening, _ := cut(text, 2*s.passageBytes())
	vectors, err := s.embed(ctx, embedding.Query, opening)
	switch {
	case err == nil:
		return vectors[0], nil
	case parent.Err() != nil || errors.Is(err, memory.ErrInvalid):
		return nil, err
	case errors.Is(err, context.DeadlineExceeded):
		if err = fmt.Errorf("the embedder did not answer within %s", patience); patience < Patience {
			return nil, err // it may be quick enough for a recall
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.failure, s.failedAt = err, s.now()
	return nil, err
}

// Patience is how long a recall waits: long enough for a server to load its model.
const Patience = 5 * time.Second
