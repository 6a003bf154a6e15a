package main

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/testkit/pgtest"
)

func TestEightProcessesStartOnAStoreThatDoesNotExist(t *testing.T) {
	t.Parallel()
	t.Run("sqlite", func(t *testing.T) { eightWriters(t, "loam.db") })
	t.Run("postgres", func(t *testing.T) { eightWriters(t, pgtest.URL(t)) })
}

func eightWriters(t *testing.T, store string) {
	home := t.TempDir()
	var wg sync.WaitGroup
	for p := range 8 {
		wg.Go(func() {
			for i := range 50 {
				note := fmt.Sprintf("writer %d, note %d", p, i)
				if out, err := command(home, binary, "remember", "--store", store, "--scope", "team", note).CombinedOutput(); err != nil {
					t.Errorf("%v: %s", err, out)
				}
			}
		})
	}
	wg.Wait()
	if n := run[loam.Stats](t, home, "stats", "--store", store).Memories; n != 400 {
		t.Errorf("got %d memories, want 400", n)
	}
}

func TestOfTwoRacingProcessesOneSupersedes(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	id := run[loam.Remembered](t, home, "remember", "version 0").Memory.ID
	for round := range 10 {
		var wg sync.WaitGroup
		var said [2][]byte
		for p := range said {
			wg.Go(func() {
				said[p], _ = command(home, binary, "supersede", id, fmt.Sprint("version ", round, p)).CombinedOutput()
			})
		}
		wg.Wait()
		current := run[loam.Page](t, home, "list").Memories
		both := string(said[0]) + string(said[1])
		if len(current) != 1 || strings.Count(both, "Remembered "+current[0].ID) != 1 ||
			strings.Count(both, "was superseded by "+current[0].ID) != 1 {
			t.Fatalf("%d are current after:\n%s", len(current), both)
		}
		id = current[0].ID
	}
}

func TestErasedTextIsInNoFileWhileAnotherProcessHasTheStoreOpen(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	var notes strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&notes, `{"text":"an ordinary note, number %d"}`+"\n", i)
		if i == 700 {
			notes.WriteString(`{"id":"secret000001","text":"Zanzibar acquisitions","key":"kumquat","tags":["quokka"],"ref":"wombat"}` + "\n")
		}
	}
	if err := os.WriteFile(filepath.Join(home, "notes.jsonl"), []byte(notes.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	run[any](t, home, "import", "notes.jsonl", "--scope", "team")
	server := connect(t, command(home, binary, "mcp", "--scope", "team"), "")
	long := strings.Repeat("Xylophones. ", 30_000)
	id := call(t, server, "revise",
		args{"action": "supersede", "ids": []string{"secret000001"}, "reason": "narwhal", "text": long}).Memory.ID
	equal(t, len(call(t, server, "recall", args{"query": "xylophone"}).Results), 1)
	run[any](t, home, "recall", "xylophone", "--scope", "team")

	// The words, their stems as an index holds them, and the reason for the revision.
	traces := []string{"zanzibar", "acquisit", "xylophon", "kumquat", "quokka", "wombat", "narwhal"}
	equal(t, filesWith(t, home, traces...), []string{".db", ".db-wal", ".index"})
	equal(t, run[loam.Erased](t, home, "erase", id, "--yes").Erased, 2)
	equal(t, filesWith(t, home, traces...), []string(nil))

	equal(t, len(call(t, server, "recall", args{"query": strings.Join(traces, " ")}).Results), 0)
	equal(t, len(call(t, server, "recall", args{"query": "ordinary"}).Results), 10)
	server.Close()
	equal(t, filesWith(t, home, traces...), []string(nil))
	equal(t, filesWith(t, home, "ordinar"), []string{".db", ".index"})
	equal(t, run[loam.Checkup](t, home, "doctor"), loam.Checkup{Memories: 3000, Problems: []loam.Finding{}})
}

// filesWith returns the extensions of Loam's files that hold any of the words, in any case.
func filesWith(t *testing.T, home string, words ...string) (extensions []string) {
	t.Helper()
	if err := filepath.WalkDir(filepath.Join(home, "loam"), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		text := strings.ToLower(string(data))
		if slices.ContainsFunc(words, func(w string) bool { return strings.Contains(text, w) }) {
			extensions = append(extensions, filepath.Ext(path))
		}
		if errors.Is(err, fs.ErrNotExist) { // a part file that has just been renamed
			return nil
		}
		return err
	}); err != nil {
		t.Fatal(err)
	}
	slices.Sort(extensions)
	return slices.DeleteFunc(slices.Compact(extensions), func(e string) bool { return e == ".part" && len(extensions) > 1 })
}

func TestAcknowledgedWritesSurviveAKill(t *testing.T) {
	t.Parallel()
	home, random := t.TempDir(), rand.New(rand.NewPCG(9, 9))
	acknowledged := map[string]bool{}
	for round := range 12 {
		cmd := command(home, binary, "mcp", "--scope", "team")
		session := connect(t, cmd, "")
		for i := 0; ; i++ {
			text := fmt.Sprintf("round %d, note %d", round, i)
			result, err := session.CallTool(t.Context(),
				&sdk.CallToolParams{Name: "remember", Arguments: args{"text": text, "key": fmt.Sprint("k", i%3)}})
			if err != nil {
				break
			}
			if result.IsError {
				t.Fatal(textOf(result))
			}
			acknowledged[text] = true
			if i == 3 {
				time.AfterFunc(time.Duration(random.IntN(8000))*time.Microsecond, func() { _ = cmd.Process.Kill() })
			}
		}
		session.Close()
	}

	for _, m := range run[loam.Page](t, home, "list", "--scope", "team", "--all", "--limit", "1000").Memories {
		delete(acknowledged, m.Text)
	}
	if current := run[loam.Page](t, home, "list", "--scope", "team").Memories; len(acknowledged) > 0 || len(current) != 3 {
		t.Errorf("lost %v; %d memories are current under 3 keys", acknowledged, len(current))
	}
	equal(t, run[loam.Checkup](t, home, "doctor").Problems, []loam.Finding{})
}
