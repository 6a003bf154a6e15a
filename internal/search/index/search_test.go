package index_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/loam-memory/loam/internal/search/index"
	"github.com/loam-memory/loam/store"
)

func TestTagsAndDatesAreFoundInTheOneSegmentThatHasThem(t *testing.T) {
	f := newFixture(t)
	f.addPlain(index.SegmentSize)
	late := f.record("rollback")
	late.Tags = []string{"urgent"}
	late.At = noon.AddDate(0, 0, -40)
	f.commit(store.Batch{Put: []*store.Record{late}})
	c := index.NewCache(f.store, "", 1<<30, nil)
	for _, query := range []string{"urgent", "23 January 2026"} {
		if found := f.search(c, query); len(found) != 1 || !strings.HasPrefix(found[0], "65537 ") {
			t.Errorf("%q found %v", query, found)
		}
	}
}

func TestCommonTermsForgetErasedDocs(t *testing.T) {
	f := newFixture(t)
	plain := f.addPlain(1000)
	f.addTraceable("s3")
	inMemory := func() *index.Cache { return index.NewCache(f.store, "", 1<<30, nil) }
	running := inMemory()
	before := f.search(running, "ops deploy")
	f.erase(plain[30:38]...)
	got, want := f.search(running, "ops deploy"), f.search(inMemory(), "ops deploy")
	if !slices.Equal(got, want) || slices.Equal(got, before) {
		t.Errorf("got %v, want %v; before the erasure it was %v", got, want, before)
	}
}
