package sqlite_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/memory"
	_ "github.com/loam-memory/loam/store/sqlite"
)

// Engines on one file see each other's writes at once, in one process or several.
func Example() {
	dir, err := os.MkdirTemp("", "loam")
	if err != nil {
		log.Panic(err)
	}
	defer os.RemoveAll(dir)
	ctx, path := context.Background(), filepath.Join(dir, "loam.db")
	writer, err := loam.Open(ctx, path, loam.Options{})
	if err != nil {
		log.Panic(err)
	}
	defer writer.Close()
	reader, err := loam.Open(ctx, path, loam.Options{})
	if err != nil {
		log.Panic(err)
	}
	defer reader.Close()

	me := memory.Caller{Tenant: "acme", Within: "repo/acme/api"}
	if _, err := writer.Remember(ctx, me, loam.Draft{Text: "We deploy on Tuesdays"}); err != nil {
		log.Panic(err)
	}
	answer, err := reader.Recall(ctx, me, loam.Query{Text: "When do we deploy?"})
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(answer.Results[0].Text)
	// Output: We deploy on Tuesdays
}
