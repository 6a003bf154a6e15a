package postgres_test

import (
	"net/url"
	"testing"

	"github.com/loam-memory/loam/internal/testkit/pgtest"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
	"github.com/loam-memory/loam/store/storetest"
)

func TestBehindPgBouncerInTransactionMode(t *testing.T) {
	server := pgtest.Start(t)
	pooler := server.Pooler(t)
	inNewSchema := func(t *testing.T) string {
		schema := `"it's \ ` + memory.NewID() + `"`
		pgtest.Exec(t, server.URL, "CREATE SCHEMA "+schema)
		return pooler + "&search_path=" + url.PathEscape(schema)
	}
	t.Run("one command after another", func(t *testing.T) {
		for i := range int64(12) {
			s := open(t, pooler)
			write(t, s, memory.NewID(), i+1)
			s.Close()
		}
		holds(t, open(t, server.URL), 12)
	})
	t.Run("nodes that start together", func(t *testing.T) { startTogether(t, inNewSchema(t)) })
	t.Run("conformance", func(t *testing.T) {
		storetest.Run(t, func(t *testing.T) store.Store { return open(t, inNewSchema(t)) })
	})
}
