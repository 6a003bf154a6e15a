package meaning

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"

	"github.com/loam-memory/loam/embedding"
	"github.com/loam-memory/loam/internal/core/state"
	"github.com/loam-memory/loam/internal/search/vector"
	"github.com/loam-memory/loam/store"
)

// A Space describes a set of vectors that can be compared with one another.
type Space struct {
	// Name is stored with each vector. It includes the number of dimensions, since a server can be
	// given another model under the same name.
	Name string `json:"name"`
	Dims int    `json:"dims"`
	// Chance and Spread are the mean and standard deviation of the cosine between a
	// query and a passage that have nothing to do with each other. They differ too much
	// between models, from 0 to over 0.7, for any fixed threshold to serve.
	Chance float32 `json:"chance"`
	Spread float32 `json:"spread"`
	// LatinOnly says that unrelated texts in other scripts all look alike to the model.
	LatinOnly bool `json:"latin_only"`
}

// Space returns the space that the tenant's memories are embedded in, or the zero
// Space if none are.
func (s *Service) Space(ctx context.Context, tenant string) (Space, error) {
	s.mu.Lock()
	space, dims := s.spaces[tenant], s.dims
	s.mu.Unlock()
	if space.fits(dims) {
		return space, nil
	}
	space, _, err := s.storedSpace(ctx, tenant)
	return space, err
}

// storedSpace reads the tenant's space from the store, bypassing the cache. It also returns the
// state record that holds it.
func (s *Service) storedSpace(ctx context.Context, tenant string) (space Space, _ store.State, _ error) {
	record, err := s.readState(ctx, tenant, state.ModelSpace, s.embedder.Model().ID)
	s.mu.Lock()
	defer s.mu.Unlock()
	if err != nil || json.Unmarshal(record.Value, &space) != nil || !space.fits(s.dims) {
		return Space{}, record, err
	}
	s.spaces[tenant] = space
	return space, record, nil
}

// Alike reports whether a cosine is high enough for two texts to be about the same thing. The
// threshold is 45% of the way from Chance to 1.
func (p Space) Alike(cosine float32) bool { return cosine >= p.Chance+0.45*(1-p.Chance) }

// Closeness puts a cosine on a scale that is the same for every model: 0 for chance or less, and 1 for identity.
func (p Space) Closeness(cosine float32) float64 {
	return float64(max(0, cosine-p.Chance) / (1 - p.Chance))
}

// fits reports whether p has been measured, for vectors of dims dimensions. A dims of 0 matches any.
func (p Space) fits(dims int) bool { return p.Spread > 0 && (dims == 0 || dims == p.Dims) }

// ensureSpace returns the tenant's space. If the store has none, as after restoring a backup, it
// measures and stores one.
func (s *Service) ensureSpace(ctx context.Context, tenant string) (Space, error) {
	for {
		space, record, err := s.storedSpace(ctx, tenant)
		if space.Name != "" || err != nil {
			return space, err
		}
		if space, err = s.measure(ctx); err != nil {
			return Space{}, err
		}
		if err := s.pinName(ctx, tenant, false); err != nil {
			return Space{}, err
		}
		record.Value, _ = json.Marshal(space) // its numbers are finite
		if err := s.store.Commit(ctx, tenant, &store.Batch{States: []store.State{record}}); !errors.Is(err, store.ErrStale) {
			return space, err
		}
	}
}

// measure works out the embedder's space by embedding unrelated texts. The result is cached.
func (s *Service) measure(ctx context.Context) (Space, error) {
	s.mu.Lock()
	space, dims := s.measured, s.dims
	s.mu.Unlock()
	if space.fits(dims) {
		return space, nil
	}
	dims, mean, deviation, err := s.compare(ctx, unrelatedQueries, unrelatedPassages)
	if err != nil {
		return Space{}, err
	}
	_, foreignMean, _, err := s.compare(ctx, chineseQueries, chinesePassages)
	if err != nil {
		return Space{}, err
	}
	const leastSpread = 0.005 // ten times the error of a stored vector
	deviation = max(deviation, leastSpread)
	space = Space{
		Name: fmt.Sprintf("%s/%d", s.embedder.Model().ID, dims), Dims: dims,
		Chance: float32(mean), Spread: float32(deviation), LatinOnly: foreignMean > mean+0.25*(1-mean),
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.measured = space
	return space, nil
}

// compare returns the mean and standard deviation of the cosines of each query with each passage.
func (s *Service) compare(ctx context.Context, queries, passages []string) (dims int, mean, deviation float64, _ error) {
	queryVectors, err := s.embed(ctx, embedding.Query, queries...)
	if err != nil {
		return 0, 0, 0, err
	}
	passageVectors, err := s.embed(ctx, embedding.Passage, passages...)
	if err == nil {
		err = vector.Check([][]float32{queryVectors[0], passageVectors[0]})
	}
	if err != nil {
		return 0, 0, 0, err
	}
	n, squares := float64(len(queryVectors)*len(passageVectors)), 0.0
	for _, q := range queryVectors {
		for _, p := range passageVectors {
			cosine := vector.Cosine(q, p)
			mean += cosine / n
			squares += cosine * cosine / n
		}
	}
	return len(queryVectors[0]), mean, math.Sqrt(max(0, squares-mean*mean)), nil
}
