package store_test

import (
	"errors"
	"os"
	"testing"

	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
	_ "github.com/loam-memory/loam/store/inmem"
	_ "github.com/loam-memory/loam/store/sqlite"
)

func TestOpenPicksTheDriverByScheme(t *testing.T) {
	t.Chdir(t.TempDir())
	for url, file := range map[string]string{"inmem:": "", "a.db": "a.db", "sqlite:b.db": "b.db", "sqlite://c.db": "c.db"} {
		s, err := store.Open(t.Context(), url)
		if err != nil {
			t.Fatalf("%s: %v", url, err)
		}
		s.Close()
		if _, err := os.Stat(file); file != "" && err != nil {
			t.Errorf("%s: %v", url, err)
		}
	}
	if files, _ := os.ReadDir("."); len(files) != 3 {
		t.Errorf("got files %v, want three", files)
	}
}

func TestUnknownDriverListsTheKnownOnesAndHidesTheURL(t *testing.T) {
	_, err := store.Open(t.Context(), "mysql://root:hunter2@db/loam")
	const want = `unknown store driver "mysql"; the known ones are inmem, sqlite`
	if !errors.Is(err, memory.ErrInvalid) || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}
