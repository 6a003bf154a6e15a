package sqlite

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
	"github.com/loam-memory/loam/store/sqlite/internal/zerovfs"
)

// A fullStore has reached its limit, which is lowered to a few pages.
type fullStore struct {
	*testing.T
	db       *db
	accepted []*store.Record
}

func newFullStore(t *testing.T) *fullStore {
	usual := settings
	settings = strings.Replace(usual, strconv.Itoa(zerovfs.MaxPages), "60", 1)
	defer func() { settings = usual }()
	s := &fullStore{T: t, db: openAt(t, filepath.Join(t.TempDir(), "loam.db"))}
	for range 1000 {
		if s.remember() != nil {
			return s
		}
	}
	t.Fatal("the store has no limit")
	return nil
}

func (s *fullStore) commit(b store.Batch) error {
	err := s.db.View(s.Context(), "acme", func(snap store.Snapshot) error {
		heads, err := snap.Heads(nil, nil)
		b.Seen = map[store.Shard]store.Position{}
		for _, h := range heads {
			b.Seen[h.Shard] = h.Position
		}
		return err
	})
	if err != nil {
		s.Fatal(err)
	}
	return s.db.Commit(s.Context(), "acme", &b)
}

func (s *fullStore) remember() error {
	now := time.Now()
	r := &store.Record{Memory: memory.Memory{
		ID: memory.NewID(), Scope: "a", Kind: memory.Fact, Status: memory.Active, At: now, RecordedAt: now,
		Text: fmt.Sprint(len(s.accepted), strings.Repeat(" word", 60)),
	}}
	err := s.commit(store.Batch{Put: []*store.Record{r}})
	if err == nil {
		s.accepted = append(s.accepted, r)
	}
	return err
}

// checkNothingIsLost reads the file through a new handle.
func (s *fullStore) checkNothingIsLost() {
	s.Helper()
	var got, want []string
	for _, r := range s.accepted {
		want = append(want, r.Text)
	}
	err := openAt(s.T, s.db.path).View(s.Context(), "acme", func(snap store.Snapshot) error {
		for r, err := range snap.Changes(store.Shard{Scope: "a"}, 0) {
			if err != nil {
				return err
			}
			got = append(got, r.Text)
		}
		return nil
	})
	if err != nil || len(want) == 0 || !slices.Equal(got, want) {
		s.Errorf("the store has %d memories, want %d: %v", len(got), len(want), err)
	}
}

func TestAStoreAtItsLimitRefusesAWriteAndLosesNothing(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("it needs a file with a hole of 128 GiB")
	}
	s := newFullStore(t)
	if err := os.Truncate(s.db.path, 128<<30-4096); err != nil { // the advice goes by the size of the file
		t.Skip(err)
	}
	err := s.remember()
	if !errors.Is(err, memory.ErrUnavailable) || !strings.Contains(err.Error(), "has reached 128 GiB") {
		t.Errorf("got %v", err)
	}
	s.checkNothingIsLost()
}

func TestErasingMakesRoomInAStoreAtItsLimit(t *testing.T) {
	s := newFullStore(t)
	half := len(s.accepted) / 2
	if err := s.commit(store.Batch{Erase: s.accepted[:half], Forget: true}); err != nil {
		t.Fatal(err)
	}
	if err := s.db.Scrub(t.Context()); err != nil {
		t.Fatal(err)
	}
	s.accepted = s.accepted[half:]
	if err := s.remember(); err != nil {
		t.Fatal(err)
	}
	s.checkNothingIsLost()
}
