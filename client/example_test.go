package client_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/client"
	"github.com/loam-memory/loam/memory"
)

func Example() {
	server := standIn() // for "loam serve"
	defer server.Close()

	c, err := client.New(server.URL, client.Options{APIKey: "loam_…"})
	if err != nil {
		log.Panic(err)
	}
	defer c.Close()

	// The key says who is calling, so the caller adds only the session.
	ctx, caller := context.Background(), memory.Caller{Session: "s1"}
	answer, err := c.Recall(ctx, caller, loam.Query{Text: "When do we deploy?", Filter: loam.Filter{Scope: "repo/acme/api"}})
	if err != nil {
		log.Panic(err)
	}
	for _, r := range answer.Results {
		fmt.Println(r.Text)
	}

	// Errors are of the engine's kinds.
	_, err = c.Get(ctx, caller, "9d3kfe02wq7t")
	fmt.Println(errors.Is(err, memory.ErrNotFound))
	// Output:
	// We deploy on Tuesdays
	// true
}

func standIn() *httptest.Server {
	return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/v1/recall" {
			fmt.Fprint(w, `{"results": [{"id": "7hq2m4x9c1ab", "text": "We deploy on Tuesdays"}]}`)
			return
		}
		w.WriteHeader(http.StatusNotFound)
		fmt.Fprint(w, `{"status": 404, "kind": "not_found", "detail": "there is no such memory"}`)
	}))
}
