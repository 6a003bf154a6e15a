package sqlite

import (
	"path/filepath"
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

func TestALargeCommitKeepsItsPageCacheForAWhile(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		opened, err := Open(t.Context(), filepath.Join(t.TempDir(), "loam.db"))
		if err != nil {
			t.Fatal(err)
		}
		defer opened.Close()
		pool := opened.(*db).conns
		commitMany := func(scope string) {
			var b store.Batch
			for i := range bulkRecords + 1 {
				b.Put = append(b.Put, &store.Record{Memory: memory.Memory{ID: scope + strconv.Itoa(i), Scope: scope}})
			}
			if err := opened.Commit(t.Context(), "tenant", &b); err != nil {
				t.Fatal(err)
			}
		}
		// expectCache takes the connection from the pool, and checks the size of its cache in KiB.
		expectCache := func(when string, want int) *conn {
			c, err := pool.get(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			var size int
			if err := c.row([]any{&size}, "SELECT -cache_size FROM pragma_cache_size"); err != nil || size != want {
				t.Errorf("%s, the cache has %d KiB (%v), want %d", when, size, err, want)
			}
			return c
		}

		commitMany("a")
		pool.put(expectCache("after a large commit", 131072))
		time.Sleep(time.Minute)
		pool.put(expectCache("after an idle minute", 2000))

		commitMany("b")
		inUse := expectCache("after another", 131072)
		time.Sleep(time.Minute)
		pool.put(inUse)
		pool.put(expectCache("after a minute in use", 2000))
	})
}
