package inmem_test

import (
	"context"
	"fmt"
	"log"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store/inmem"
)

func ExampleNew() {
	engine := loam.New(inmem.New(), loam.Options{})
	defer engine.Close()

	for range 2 {
		stored, err := engine.Remember(context.Background(), memory.Caller{Tenant: "acme"}, loam.Draft{Scope: "/", Text: "We deploy on Tuesdays"})
		if err != nil {
			log.Panic(err)
		}
		fmt.Println(stored.Outcome)
	}
	// Output:
	// created
	// duplicate
}
