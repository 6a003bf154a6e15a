package store_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/loam-memory/loam/store"
	_ "github.com/loam-memory/loam/store/inmem"
)

// A write is planned from a snapshot, and refused if what it read has changed since.
func Example() {
	ctx := context.Background()
	s, err := store.Open(ctx, "inmem:")
	if err != nil {
		log.Panic(err)
	}
	defer s.Close()

	// Two writers have each seen that there is no such record, so both give Version 0.
	for _, writer := range []string{`"ana"`, `"bo"`} {
		err := s.Commit(ctx, "acme", &store.Batch{States: []store.State{{Kind: "lease", Key: "nightly", Value: []byte(writer)}}})
		fmt.Println(writer, "is stale:", errors.Is(err, store.ErrStale))
	}

	err = s.View(ctx, "acme", func(snap store.Snapshot) error {
		states, err := snap.States("lease", "nightly")
		for _, state := range states {
			fmt.Printf("held by %s\n", state.Value)
		}
		return err
	})
	if err != nil {
		log.Panic(err)
	}
	// Output:
	// "ana" is stale: false
	// "bo" is stale: true
	// held by "ana"
}
