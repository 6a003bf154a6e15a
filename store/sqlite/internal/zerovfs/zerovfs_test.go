package zerovfs

import (
	"bytes"
	"database/sql"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	_ "modernc.org/sqlite"
)

// churn grows and deletes rows at random, and returns how many deleted rows are still in the file.
func churn(t *testing.T, parameters string) (traces int) {
	if err := Register(); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "test.db")
	db, err := sql.Open("sqlite", path+"?_pragma=secure_delete(1)&_synchronous=OFF"+parameters)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	db.SetMaxOpenConns(1)
	exec := func(query string, args ...any) {
		if _, err := db.Exec(query, args...); err != nil {
			t.Fatal(err)
		}
	}
	const rows = 600
	word := func(id int) string { return fmt.Sprintf("<%03d>", id) }
	random := rand.New(rand.NewPCG(1, 2))
	exec("PRAGMA journal_mode = WAL; CREATE TABLE t (id INTEGER PRIMARY KEY, text); CREATE INDEX i ON t (text); BEGIN")
	for range 4 * rows {
		id := random.IntN(rows)
		repeats := 1 + random.IntN([]int{20, 100, 2000}[random.IntN(3)])
		exec("INSERT OR REPLACE INTO t VALUES (?, ?)", id, strings.Repeat(word(id), repeats))
	}
	exec("DELETE FROM t WHERE id % 2 = 0; COMMIT; PRAGMA wal_checkpoint(TRUNCATE); PRAGMA shrink_memory")
	var verdict string
	if err := db.QueryRow("PRAGMA integrity_check").Scan(&verdict); err != nil || verdict != "ok" {
		t.Fatalf("the file is damaged: %s, %v", verdict, err)
	}
	file, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for id := 0; id < rows; id += 2 {
		if bytes.Contains(file, []byte(word(id))) {
			traces++
		}
	}
	return traces
}

func TestSecureDeleteAloneLeavesTraces(t *testing.T) {
	if churn(t, "") == 0 {
		t.Error("there are none, so either the other tests prove nothing or SQLite no longer needs this package")
	}
}

func TestNoTraceIsLeft(t *testing.T) {
	for _, pragma := range []string{"page_size(4096)", "page_size(512)", "page_size(65536)", "auto_vacuum(2)"} {
		t.Run(pragma, func(t *testing.T) {
			if traces := churn(t, "&vfs="+Name+"&_pragma="+pragma); traces != 0 {
				t.Errorf("%d deleted rows are in the file", traces)
			}
		})
	}
}

func TestOnlySoundPagesHaveUnallocatedSpace(t *testing.T) {
	for name, c := range map[string]struct {
		header []byte
		want   int
	}{
		"a leaf with one cell at 256":      {[]byte{13, 0, 0, 0, 1, 1, 0, 0, 1, 0}, 246},
		"an interior page of an index":     {[]byte{2, 0, 0, 0, 1, 1, 0, 0, 0, 0, 0, 9, 1, 0}, 242},
		"an empty leaf":                    {[]byte{10, 0, 0, 0, 0, 2, 0, 0}, 504},
		"an overflow page before the last": {[]byte{1, 255, 255, 255, 0, 1, 0, 0}, 0},
		"a pointer map":                    {[]byte{2, 0, 0, 0, 0, 2, 0, 0, 0, 0}, 0},
		"a cell in the space":              {[]byte{13, 0, 0, 0, 1, 1, 0, 0, 0, 200}, 0},
		"a freeblock in the space":         {[]byte{13, 0, 200, 0, 1, 1, 0, 0, 1, 0}, 0},
		"too many cells":                   {[]byte{13, 0, 0, 255, 255, 1, 0, 0}, 0},
		"cells past the end":               {[]byte{13, 0, 0, 0, 0, 9, 0, 0}, 0},
	} {
		page := make([]byte, 512)
		copy(page, c.header)
		if got := len(unallocated(page)); got != c.want {
			t.Errorf("%s: %d bytes, want %d", name, got, c.want)
		}
	}
}
