package embedding_test

import (
	"context"
	"fmt"
	"strings"

	"github.com/loam-memory/loam/embedding"
)

// topics is an embedder with one dimension for each of two topics, and one for all else.
type topics struct{}

func (topics) Model() embedding.Model { return embedding.Model{ID: "topics-1"} }

func (topics) Embed(_ context.Context, _ embedding.Purpose, texts []string) ([][]float32, error) {
	dimension := map[string]int{"deploy": 1, "ship": 1, "release": 1, "database": 2, "postgres": 2}
	vectors := make([][]float32, len(texts))
	for i, text := range texts {
		vectors[i] = []float32{0.1, 0, 0} // no vector may be all zeros
		for word := range strings.FieldsSeq(strings.ToLower(text)) {
			if d, ok := dimension[word]; ok {
				vectors[i][d]++
			}
		}
	}
	return vectors, nil
}

func Example() {
	var embedder embedding.Embedder = topics{} // for loam.Options
	ctx := context.Background()
	passages, _ := embedder.Embed(ctx, embedding.Passage, []string{"We deploy on Tuesdays", "Postgres has the orders"})
	query, _ := embedder.Embed(ctx, embedding.Query, []string{"When do we ship"})
	fmt.Println(passages, query)
	// Output: [[0.1 1 0] [0.1 0 1]] [[0.1 1 0]]
}
