package cli

import (
	"bytes"
	"database/sql"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// notSaid adds to the recorded turn what nobody said: a hook's part, a summary, a subagent, and a session with no folder.
const notSaid = `
INSERT INTO part SELECT 'hook', id, session_id, 1, 1, '{"type":"text","text":"Injected","synthetic":true}' FROM message LIMIT 1;
INSERT INTO part SELECT 'task', id, session_id, 1, 1, '{"type":"tool","tool":"task","state":{"metadata":{"sessionId":"sub"}}}'
	FROM message LIMIT 1;
INSERT INTO message VALUES
	('m1', 'other', 1, 1, '{"role":"assistant","summary":true,"path":{"cwd":"/a"}}'),
	('m2', 'sub', 1, 1, '{"role":"assistant","path":{"cwd":"/a"}}'),
	('m3', 'unanswered', 1, 1, '{"role":"user"}');
INSERT INTO part SELECT id, id, session_id, 1, 1, '{"type":"text","text":"Not said"}' FROM message WHERE id IN ('m1', 'm2', 'm3');`

func TestOpenCodeGivesOnlyWhatWasSaidAndIsLeftUnchanged(t *testing.T) {
	recorded, err := os.ReadFile("testdata/opencode.sql")
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	db, err := sql.Open("sqlite", filepath.Join(dir, "opencode.db"))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := db.Exec(string(recorded) + notSaid); err != nil {
		t.Fatal(err)
	}
	db.Close()
	path, found := openCodeDatabase(dir)
	before, err := os.ReadFile(path)
	if !found || err != nil {
		t.Fatalf("found: %v, %v", found, err)
	}

	var got []string
	for row, err := range openCodeRows(t.Context(), path) {
		if err != nil || !row.Private {
			t.Fatalf("got %+v, %v", row, err)
		}
		got = append(got, row.Dir+" "+row.Speaker+": "+row.Text)
	}
	want := []string{"/home/me/shop user: From now on, write the test first.", "/home/me/shop assistant: I will write the test first."}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if after, _ := os.ReadFile(path); !bytes.Equal(before, after) {
		t.Error("the database was changed")
	}
}
