// Package pgtest gives tests a real PostgreSQL: the one at LOAM_TEST_POSTGRES, or
// else a throw-away one from the installed binaries. With neither, a test is
// skipped, or in CI, fails.
package pgtest

import (
	"context"
	"errors"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/loam-memory/loam/memory"
)

var (
	running *Server // the shared server, if a test has asked for it
	shared  = sync.OnceValues(func() (string, error) {
		if url := os.Getenv("LOAM_TEST_POSTGRES"); url != "" {
			return url, nil
		}
		s, err := Launch()
		if err != nil {
			return "", err
		}
		running = s
		return s.URL, nil
	})
)

// Main is for the TestMain of a package that calls [URL].
type Main struct{ M *testing.M }

// Run runs the tests, and then stops the shared server.
func (m Main) Run() int {
	defer func() {
		if running != nil {
			running.Stop()
		}
	}()
	return m.M.Run()
}

// URL returns the address of an empty schema, which is dropped when the test ends.
func URL(t *testing.T) string {
	t.Helper()
	url, err := shared()
	require(t, err)
	schema := "test_" + memory.NewID()
	Exec(t, url, "CREATE SCHEMA "+schema)
	t.Cleanup(func() { Exec(t, url, "DROP SCHEMA "+schema+" CASCADE") })
	if strings.Contains(url, "?") {
		return url + "&search_path=" + schema
	}
	return url + "?search_path=" + schema
}

// Exec runs a statement on the database at url.
func Exec(t *testing.T, url, statement string) {
	t.Helper()
	require(t, execute(url, statement))
}

func execute(url, statement string) error {
	ctx := context.Background() // the test's own context is cancelled before its cleanups run
	conn, err := pgx.Connect(ctx, url)
	if err != nil {
		return err
	}
	_, err = conn.Exec(ctx, statement)
	return errors.Join(err, conn.Close(ctx))
}

func require(t *testing.T, err error) {
	t.Helper()
	if errors.Is(err, errNotInstalled) && os.Getenv("CI") == "" {
		t.Skip(err)
	}
	if err != nil {
		t.Fatal(err)
	}
}
