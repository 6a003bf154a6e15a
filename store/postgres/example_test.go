package postgres_test

import (
	"context"
	"fmt"
	"log"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/memory"
	_ "github.com/loam-memory/loam/store/postgres"
)

// Opening the store creates its tables, here in the schema "memory", which must exist.
func Example() {
	ctx := context.Background()
	engine, err := loam.Open(ctx, "postgres://loam@db.example/loam?search_path=memory", loam.Options{})
	if err != nil {
		log.Panic(err)
	}
	defer engine.Close()

	stored, err := engine.Remember(ctx, memory.Caller{Tenant: "acme"}, loam.Draft{Scope: "/", Text: "We deploy on Tuesdays"})
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(stored.Memory.ID)
}
