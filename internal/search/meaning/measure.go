package meaning

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/loam-memory/loam/embedding"
	"github.com/loam-memory/loam/internal/search/vector"
)

// usualSpread is the spread of most models. A model's own is averaged with it, since the sample
// overstates how much models differ on real prompts.
const usualSpread = 0.075

// measure works out the embedder's space by embedding unrelated texts. The result is cached.
func (s *Service) measure(ctx context.Context) (Space, error) {
	s.mu.Lock()
	space, dims := s.measured, s.dims
	s.mu.Unlock()
	if space.fits(dims) {
		return space, nil
	}
	queries, passages, err := sample{unrelatedQueries, unrelatedPassages}.embed(ctx, s.embedder)
	if err != nil {
		return Space{}, err
	}
	languages, err := MeasureLanguages(ctx, s.embedder)
	if err != nil {
		return Space{}, err
	}
	centre := removeCentre(slices.Concat(queries, passages))
	mean, deviation := cosinesBetween(queries, passages)
	space = Space{
		Source:    vector.Source{Name: fmt.Sprintf("%s/%d", s.embedder.Model().ID, len(centre)), Centre: centre},
		Dims:      len(centre),
		Chance:    float32(mean),
		Spread:    float32(deviation+usualSpread) / 2,
		Languages: languages,
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.measured, s.dims = space, space.Dims
	return space, nil
}

// A sample is some texts by which a model is measured.
type sample struct{ queries, passages []string }

// embed returns vectors of one size, which the caller may change.
func (s sample) embed(ctx context.Context, e embedding.Embedder) (queries, passages [][]float32, err error) {
	if queries, err = embedChecked(ctx, e, embedding.Query, s.queries); err != nil {
		return nil, nil, err
	}
	if passages, err = embedChecked(ctx, e, embedding.Passage, s.passages); err != nil {
		return nil, nil, err
	}
	all := slices.Concat(queries, passages)
	for i, v := range all {
		all[i] = slices.Clone(v) // the embedder may have kept it
	}
	return all[:len(queries)], all[len(queries):], vector.Check(all)
}

// removeCentre removes the centre of some vectors from each of them, and returns it.
func removeCentre(vectors [][]float32) vector.Centre {
	centre := vector.CentreOf(vectors)
	for _, v := range vectors {
		centre.Remove(v)
	}
	return centre
}

// cosinesBetween returns the mean and standard deviation of the cosines of each query with each passage.
func cosinesBetween(queries, passages [][]float32) (mean, deviation float64) {
	pairs := float64(len(queries) * len(passages))
	var squares float64
	for _, q := range queries {
		for _, p := range passages {
			cosine := vector.Cosine(q, p)
			mean += cosine / pairs
			squares += cosine * cosine / pairs
		}
	}
	return mean, math.Sqrt(max(0, squares-mean*mean))
}
