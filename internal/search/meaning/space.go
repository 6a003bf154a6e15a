package meaning

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/loam-memory/loam/internal/core/state"
	"github.com/loam-memory/loam/internal/search/vector"
	"github.com/loam-memory/loam/store"
)

// A Space describes a set of vectors that can be compared with one another.
type Space struct {
	vector.Source
	Dims int `json:"dims"`
	// Chance and Spread are the mean and standard deviation of the cosine between a
	// query and a passage that have nothing to do with each other, without the centre.
	Chance float32 `json:"chance"`
	Spread float32 `json:"spread"`
	Languages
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
	if space.isCentred() {
		s.spaces[tenant] = space
	}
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

// isCentred reports whether p has a centre. The spaces that format version 1 stored have none.
func (p Space) isCentred() bool { return len(p.Centre) > 0 }

// ensureSpace returns the tenant's space. If the store has none, as after restoring a backup, or has
// one with no centre, it measures and stores one. The vectors that are stored stay good.
func (s *Service) ensureSpace(ctx context.Context, tenant string) (Space, error) {
	for {
		space, record, err := s.storedSpace(ctx, tenant)
		if space.isCentred() || err != nil {
			return space, err
		}
		if space, err = s.measure(ctx); err != nil {
			return Space{}, err
		}
		record.Value, _ = json.Marshal(space) // its numbers are finite
		if err := s.store.Commit(ctx, tenant, &store.Batch{States: []store.State{record}}); !errors.Is(err, store.ErrStale) {
			return space, err
		}
	}
}
