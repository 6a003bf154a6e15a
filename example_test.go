package loam_test

import (
	"context"
	"fmt"
	"log"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/memory"
	_ "github.com/loam-memory/loam/store/inmem"
)

func Example() {
	ctx := context.Background()
	engine, err := loam.Open(ctx, "inmem:", loam.Options{})
	if err != nil {
		log.Panic(err)
	}
	defer engine.Close()
	me := memory.Caller{Tenant: "acme", User: "ana", Agent: "helper", Within: "repo/acme/api"}

	for _, text := range []string{"Orders are in MySQL", "Orders are in PostgreSQL"} {
		stored, err := engine.Remember(ctx, me, loam.Draft{Key: "db.engine", Text: text})
		if err != nil {
			log.Panic(err)
		}
		fmt.Println(stored.Outcome)
	}

	answer, err := engine.Recall(ctx, me, loam.Query{Text: "Where do we keep orders?"})
	if err != nil {
		log.Panic(err)
	}
	for _, r := range answer.Results {
		fmt.Println(r.Text)
	}
	// Output:
	// created
	// superseded
	// Orders are in PostgreSQL
}
