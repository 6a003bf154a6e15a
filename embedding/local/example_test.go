package local_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/loam-memory/loam/embedding"
	"github.com/loam-memory/loam/embedding/local"
	"github.com/loam-memory/loam/internal/encoder/berttest"
)

func Example() {
	// A toy model stands in for the folder that 'loam model pull' downloads.
	dir, err := os.MkdirTemp("", "model")
	if err != nil || berttest.Write(dir) != nil {
		log.Print("cannot write the model")
		return
	}
	defer os.RemoveAll(dir)

	embedder, err := local.Open(dir, local.Options{})
	if err != nil {
		log.Print(err)
		return
	}
	defer embedder.Close()

	v, err := embedder.Embed(context.Background(), embedding.Passage, []string{"the queue failed", "the queue failed twice", "2026 budgets"})
	if err != nil {
		log.Print(err)
		return
	}
	cosine := func(a, b []float32) (dot float32) { // since both have unit length
		for i := range a {
			dot += a[i] * b[i]
		}
		return dot
	}
	fmt.Println(len(v[0]), "dimensions, up to", embedder.Model().MaxTokens, "tokens")
	fmt.Println("the second is nearer to the first:", cosine(v[0], v[1]) > cosine(v[0], v[2]))
	// Output:
	// 64 dimensions, up to 128 tokens
	// the second is nearer to the first: true
}
