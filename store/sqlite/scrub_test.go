package sqlite

import (
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// openTwice returns two handles on one store, as two processes would have.
func openTwice(t *testing.T) (ours, theirs *db) {
	path := filepath.Join(t.TempDir(), "loam.db")
	return openAt(t, path), openAt(t, path)
}

func openAt(t *testing.T, path string) *db {
	s, err := Open(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	return s.(*db)
}

func writeSomething(t *testing.T, d *db) {
	state := store.State{Kind: "k", Key: memory.NewID(), Value: []byte("1")}
	if err := d.Commit(t.Context(), "acme", &store.Batch{States: []store.State{state}}); err != nil {
		t.Error(err)
	}
}

// holdSnapshot keeps a snapshot open until release is called.
func holdSnapshot(t *testing.T, d *db) (release func()) {
	held, released := make(chan struct{}), make(chan struct{})
	var reader sync.WaitGroup
	reader.Go(func() {
		err := d.View(t.Context(), "acme", func(store.Snapshot) error {
			close(held)
			<-released
			return nil
		})
		if err != nil {
			t.Error(err)
		}
	})
	<-held
	return func() {
		close(released)
		reader.Wait()
	}
}

func TestScrubsThatWaitForAReaderLetWritersByAndShareOneRewrite(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ours := openFormatOne(t)
		theirs := openAt(t, ours.path)
		release := holdSnapshot(t, theirs)
		writeSomething(t, ours)
		var finished atomic.Int64
		var scrubs sync.WaitGroup
		for range 3 {
			scrubs.Go(func() {
				if err := ours.Scrub(t.Context()); err != nil {
					t.Error(err)
				}
				finished.Add(1)
			})
		}
		synctest.Wait()
		writeSomething(t, ours)
		writeSomething(t, theirs)
		if n := finished.Load(); n != 0 {
			t.Errorf("the writes waited for %d scrubs", n)
		}
		release()
		scrubs.Wait()
		if n := rewrites(t, ours); n != 1 {
			t.Errorf("the file was rewritten %d times, want 1", n)
		}
		if wal, err := os.Stat(ours.path + "-wal"); err != nil || wal.Size() != 0 {
			t.Errorf("the WAL is not empty: %v", err)
		}
	})
}

func TestWritersGoOnWhileAReaderKeepsTheWALFromBeingEmptied(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ours, theirs := openTwice(t)
		writeSomething(t, ours)
		release := holdSnapshot(t, theirs) // it lacks nothing, but it reads from the WAL
		result := make(chan error, 1)
		go func() { result <- ours.Scrub(t.Context()) }()
		synctest.Wait()
		writeSomething(t, ours)
		if len(result) != 0 {
			t.Error("the write did not come before the end of the scrub")
		}
		release()
		if err := <-result; err != nil {
			t.Error(err)
		}
	})
}

func TestScrubsGiveUpOnAnOldReaderWithoutRewriting(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ours := openFormatOne(t)
		defer holdSnapshot(t, openAt(t, ours.path))()
		writeSomething(t, ours)
		var scrubs sync.WaitGroup
		for range 3 {
			scrubs.Go(func() {
				if ours.Scrub(t.Context()) == nil {
					t.Error("a scrub succeeded while the old pages were being read")
				}
			})
		}
		scrubs.Wait()
		if n := rewrites(t, ours); n != 0 {
			t.Errorf("the file was rewritten %d times, want 0", n)
		}
	})
}

func TestAScrubEndsAmongSteadyWritesAndOverlappingReads(t *testing.T) {
	ours, _ := openTwice(t)
	var stop atomic.Bool
	var load sync.WaitGroup
	for range 4 {
		load.Go(func() {
			for !stop.Load() {
				release := holdSnapshot(t, ours)
				time.Sleep(10 * time.Millisecond)
				release()
			}
		})
		load.Go(func() {
			for !stop.Load() {
				writeSomething(t, ours)
			}
		})
	}
	if err := ours.Scrub(t.Context()); err != nil {
		t.Error(err)
	}
	stop.Store(true)
	load.Wait()
}

// plantStaleCopy puts a word in the unallocated space of the states' one page, as balancing would.
func plantStaleCopy(t *testing.T, d *db, word string) {
	const where = " WHERE pgno = (SELECT rootpage FROM sqlite_schema WHERE name = 'states')"
	err := d.with(t.Context(), d.writer, func(c *conn) error {
		var page []byte
		if err := c.row([]any{&page}, "SELECT data FROM sqlite_dbpage"+where); err != nil {
			return err
		}
		copy(page[1000:], word)
		return c.exec("UPDATE sqlite_dbpage SET data = ?"+where, page)
	})
	if err != nil || !inFiles(t, d, word) {
		t.Fatalf("the word was not planted: %v", err)
	}
}

func TestWritesAfterAScrubBringNothingBackFromAPageCache(t *testing.T) {
	for _, scrubber := range []string{"the writer", "another process"} {
		t.Run(scrubber, func(t *testing.T) {
			ours, theirs := openTwice(t)
			if scrubber == "the writer" {
				theirs = ours
			}
			writeSomething(t, ours)
			plantStaleCopy(t, ours, "zanzibar")
			if err := theirs.Scrub(t.Context()); err != nil {
				t.Fatal(err)
			}
			writeSomething(t, ours)
			if inFiles(t, ours, "zanzibar") {
				t.Error("the stale copy is in the files")
			}
		})
	}
}
