package remote_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/loam-memory/loam/embedding"
	"github.com/loam-memory/loam/embedding/remote"
)

func Example() {
	// This stands in for a service such as Ollama, at http://localhost:11434/v1.
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"data": [{"index": 0, "embedding": [0.6, 0.8]}]}`)
	}))
	defer service.Close()

	embedder, err := remote.New(service.URL+"/v1", remote.Options{Model: "all-minilm", MaxTokens: 256})
	if err != nil {
		log.Print(err)
		return
	}
	vectors, err := embedder.Embed(context.Background(), embedding.Query, []string{"How do we ship to prod?"})
	fmt.Println(embedder.Model().ID, vectors, err)
	// Output: remote:all-minilm [[0.6 0.8]] <nil>
}
