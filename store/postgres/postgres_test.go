package postgres_test

import (
	"errors"
	"strings"
	"sync"
	"testing"

	"github.com/loam-memory/loam/internal/testkit/pgtest"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
	"github.com/loam-memory/loam/store/postgres"
	"github.com/loam-memory/loam/store/storetest"
)

func TestMain(m *testing.M) { pgtest.Main{M: m}.Run() }

func open(t *testing.T, url string) store.Store {
	t.Helper()
	s, err := postgres.Open(t.Context(), url)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	return s
}

func TestConformance(t *testing.T) {
	storetest.Run(t, func(t *testing.T) store.Store { return open(t, pgtest.URL(t)) })
}

func TestNodesThatStartTogetherMakeOneStore(t *testing.T) { startTogether(t, pgtest.URL(t)) }

func startTogether(t *testing.T, url string) {
	var wg sync.WaitGroup
	var ids [8]string
	for i := range ids {
		wg.Go(func() {
			s, err := postgres.Open(t.Context(), url)
			if err != nil {
				t.Error(err)
				return
			}
			ids[i] = s.ID()
			s.Close()
		})
	}
	wg.Wait()
	for _, id := range ids {
		if id == "" || id != ids[0] {
			t.Fatalf("got the ids %q", ids)
		}
	}
}

func TestOpenSaysWhatIsWrongAndHidesThePassword(t *testing.T) {
	newer := pgtest.URL(t)
	open(t, newer)
	pgtest.Exec(t, newer, "UPDATE loam_store SET format = 99")
	for url, want := range map[string]string{
		newer: "written by a newer Loam (format 99",
		newer + "&dbname=missing&password=hunter2": "missing",
		"postgres://ana:hunter2@db:port/x":         "URL is not valid",
	} {
		_, err := postgres.Open(t.Context(), url)
		known := errors.Is(err, memory.ErrUnavailable) || errors.Is(err, memory.ErrInvalid)
		if !known || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
