package index_test

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/loam-memory/loam/internal/search/index"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
	"github.com/loam-memory/loam/store/sqlite"
)

// A read takes its snapshot, and before it reaches the index another read brings the index further on.
// The first read must then see one state of the shard: its own if that can be had, or else a later one.
func TestAReadThatIsOvertakenSeesOneState(t *testing.T) {
	archive := func(f *fixture, r *store.Record) {
		r.Status = memory.Archived
		f.commit(store.Batch{Put: []*store.Record{r}})
	}
	add := func(f *fixture, _ *store.Record) { f.embed(f.addPlain(1)[0], 1) }
	for _, c := range []struct {
		name      string
		indexed   bool // the index already holds the record when the snapshot is taken
		meanwhile func(*fixture, *store.Record)
		snapshots int
	}{
		{"another memory is added", true, add, 1},
		{"another is added before the first is indexed", false, add, 1},
		{"the memory is changed", true, archive, 2},
		{"it is changed before it is indexed", false, archive, 2},
		{"it is erased before it is indexed", false, func(f *fixture, r *store.Record) { f.erase(r) }, 2},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := newFixture(t)
			var err error
			f.store, err = sqlite.Open(t.Context(), filepath.Join(t.TempDir(), "loam.db")) // which commits while a snapshot is open
			f.must(err)
			t.Cleanup(func() { f.must(f.store.Close()) })
			cache := f.open()
			add(f, nil)
			f.search(cache, "deploy")
			r := f.addPlain(1)[0]
			if c.indexed {
				f.search(cache, "deploy")
			}

			snapshots := 0
			overtaken := func(snap store.Snapshot) ([]store.Head, error) {
				all, err := heads(snap)
				if snapshots++; snapshots == 1 {
					c.meanwhile(f, r)
					f.search(cache, "deploy")
				}
				return all, err
			}
			f.must(cache.Read(t.Context(), "", source, overtaken, func(snap store.Snapshot, views []index.View) error {
				if got, want := activeInIndex(views[0]), f.activeInStore(snap); !slices.Equal(got, want) {
					t.Errorf("the index has %v as active, and the snapshot %v", got, want)
				}
				return nil
			}))
			if snapshots != c.snapshots {
				t.Errorf("the read took %d snapshots, want %d", snapshots, c.snapshots)
			}
		})
	}
}

func activeInIndex(v index.View) (seqs []int64) {
	matcher := v.Matcher(index.Filter{Now: noon, Statuses: []memory.Status{memory.Active}})
	for doc := range v.Len {
		if matcher.Match(doc) {
			seqs = append(seqs, int64(v.Details[doc].Seq))
		}
	}
	return seqs
}

func (f *fixture) activeInStore(snap store.Snapshot) (seqs []int64) {
	for r, err := range snap.Changes(shard, 0) {
		f.must(err)
		if r.Status == memory.Active {
			seqs = append(seqs, r.Seq)
		}
	}
	return seqs
}
