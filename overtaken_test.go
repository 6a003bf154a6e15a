package loam_test

import (
	"context"
	"testing"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// An overtaken store lets a rival in between the plan of its first commit and the commit.
type overtaken struct {
	store.Store
	rival func()
}

func (s *overtaken) Commit(ctx context.Context, tenant string, b *store.Batch) error {
	if rival := s.rival; rival != nil {
		s.rival = nil
		rival()
	}
	return s.Store.Commit(ctx, tenant, b)
}

func TestASummaryThatRacesAnErasureOfItsSourceDoesNotSurvive(t *testing.T) {
	for _, scope := range []string{api, api + "/below"} {
		for _, erasureWins := range []bool{false, true} {
			w := onSQLite(t, loam.Options{})
			w.note("stays")
			source := w.store(loam.Draft{Kind: memory.Episode, Text: "secret"}).Memory.ID
			slow := func(w world) { w.erase(ids(source)) }
			quick := func(w world) {
				_, _ = w.try(loam.Draft{Scope: scope, Kind: memory.Summary, Text: "about the secret", DerivedFrom: []string{source}})
			}
			if erasureWins {
				slow, quick = quick, slow
			}
			other := w
			other.Engine = loam.New(&overtaken{must(store.Open(t.Context(), w.url)), func() { quick(w) }}, loam.Options{})
			slow(other)
			w.ok(other.Close())
			if got := w.list(ever); len(got) != 1 {
				t.Errorf("in %s, with the erasure first %t: got %q", scope, erasureWins, got)
			}
		}
	}
}
