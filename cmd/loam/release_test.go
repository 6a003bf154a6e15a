package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/client"
	"github.com/loam-memory/loam/conversation"
	"github.com/loam-memory/loam/internal/testkit/pgtest"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/promote"
)

// Each folder compat/v* holds what a release stored, in each driver, with its export and
// an API key. Neither those files nor what these tests expect of them may change.

const releaseRows = `{"text": "We land in Lisbon on 3 May", "kind": "episode", "speaker": "Zoë", "session": "chat", "at": "2026-03-04T12:00:00.000001Z", "scope": "chats"}
{"text": "ok", "kind": "episode", "session": "chat", "scope": "chats", "metadata": {"channel": "#旅行"}}
{"text": "ok", "kind": "episode", "session": "chat", "scope": "chats", "metadata": {"channel": "#旅行"}}
`

var (
	releaseEffect = loam.Draft{Scope: "team", Text: "Ana is vegetarian", Key: "diet"}
	effectCaller  = memory.Caller{Session: "trip", RequestID: memory.EffectPrefix + "diet"}
)

// A release is a store under test, with an embedder that gives each word a fixed vector.
type release struct {
	*testing.T
	program               string // the loam to run
	home, store, embedder string
	embedded              atomic.Int64
}

func newRelease(t *testing.T, store string) *release {
	r := &release{T: t, program: binary, home: t.TempDir(), store: store}
	embedder := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		var in struct{ Input []string }
		_ = json.NewDecoder(request.Body).Decode(&in)
		var data []args
		for i, text := range in.Input {
			vector := make([]float64, 256)
			for word := range strings.FieldsSeq(strings.ReplaceAll(strings.ToLower(text), "billing", "invoices")) {
				random := rand.New(rand.NewPCG(uint64(crc32.ChecksumIEEE([]byte(word))), 0))
				for d := range vector {
					vector[d] += random.Float64() - 0.5
				}
			}
			data = append(data, args{"index": i, "embedding": vector})
		}
		r.embedded.Add(int64(len(data)))
		_ = json.NewEncoder(w).Encode(args{"data": data})
	}))
	t.Cleanup(embedder.Close)
	r.embedder = embedder.URL
	equal(t, os.Mkdir(filepath.Join(r.home, "loam"), 0o700), nil)
	write(t, r.home, "loam/config.yaml",
		fmt.Sprintf("store: %q\nembedder_model: words\nretention:\n  rules:\n    - drop_label: stale\n", store))
	write(t, r.home, "rows.jsonl", releaseRows)
	return r
}

func (r *release) exec(name string, arguments ...string) string {
	r.Helper()
	return r.output(command(r.home, name, arguments...))
}

func (r *release) output(cmd *exec.Cmd) string {
	r.Helper()
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		r.Fatalf("%q: %v: %.2000s%s", cmd.Args, err, out, &stderr)
	}
	return string(out)
}

func (r *release) loam(arguments ...string) string {
	r.Helper()
	return r.exec(r.program, arguments...)
}

// ask runs the release's loam with --json, and returns its result.
func ask[T any](r *release, arguments ...string) (result T) {
	r.Helper()
	equal(r.T, json.Unmarshal([]byte(r.loam(append(arguments, "--json")...)), &result), nil)
	return result
}

// git runs git in the folder repo.
func (r *release) git(arguments ...string) {
	r.Helper()
	r.exec("git", append([]string{"-C", "repo", "-c", "user.name=ana", "-c", "user.email=ana@localhost"}, arguments...)...)
}

// commitDocs makes the folder repo a repository with one page of docs.
func (r *release) commitDocs() {
	equal(r.T, os.MkdirAll(filepath.Join(r.home, "repo", "docs"), 0o700), nil)
	write(r.T, r.home, "repo/docs/index.md", "# Notes\n")
	r.git("init", "--initial-branch=main")
	r.git("add", ".")
	r.git("commit", "-m", "docs")
}

// startNode starts the release's loam as a server, and returns a client of it that does not retry.
func (r *release) startNode() *node {
	r.Helper()
	n, err := launchProgram(r.program, r.home, "--rate", "0")
	equal(r.T, err, nil)
	r.Cleanup(n.kill)
	n.Client, err = client.New(n.URL, client.Options{RetryFor: -1})
	equal(r.T, err, nil)
	return n
}

func (r *release) write(arguments ...string) loam.Remembered {
	r.Helper()
	return ask[loam.Remembered](r, append(arguments, "--scope", "team")...)
}

func (r *release) remember(arguments ...string) string {
	r.Helper()
	return r.write(append([]string{"remember"}, arguments...)...).Memory.ID
}

func (r *release) effect(key string) loam.Remembered {
	n, err := launchProgram(r.program, r.TempDir(), "--store", r.store)
	equal(r.T, err, nil)
	defer n.kill()
	c, err := client.New(n.URL, client.Options{APIKey: key})
	equal(r.T, err, nil)
	stored, err := c.Remember(r.Context(), effectCaller, releaseEffect)
	equal(r.T, err, nil)
	return stored
}

// fill stores one of everything that a store can hold, and returns an API key.
func (r *release) fill() (key string) {
	r.remember("Orders are in MySQL", "--key", "db", "--at", "2025-01-01")
	r.remember("Orders are in PostgreSQL", "--key", "db", "--at", "2026-01-01", "--tag", "ops,db", "--pin", "--ref", "docs/db.md:3")
	first := r.write("supersede", r.remember("Calls time out in 10 s"), "Calls time out in 30 s", "--reason", "too short").Memory.ID
	r.write("merge", first, r.write("fork", first, "In tests, calls time out in 1 s").Memory.ID,
		"--text", "Calls time out in 30 s, or 1 s in tests")
	r.write("contest", r.remember("Flags go after a month"), "--by", r.remember("Flags may stay"), "--reason", "they differ")
	r.write("retract", r.remember("The moon is cheese"), "--reason", "it is not")
	r.write("set", r.remember("Invoices"), "--importance", "2", "--expires", "2999-01-01")
	r.write("erase", r.remember("Forget me"), "--yes")
	r.remember("I prefer tabs", "--private")
	r.remember("Half way through the refactor", "--kind", "working", "--session", "work", "--expires", "2999-01-01")
	r.remember("Another tenant's", "--tenant", "other")
	r.remember("The old office has a kettle", "--tag", "stale")
	r.loam("retain")
	r.loam("import", "rows.jsonl")
	for i := range 6 {
		r.write("conversation", "add", "--session", "trip", fmt.Sprintf("Book room %d at the Avenida.", 100+i), "Booked.")
	}

	promoted := r.remember("Releases go out through the Argo pipeline", "--importance", "5")
	for i := range 5 {
		r.write("used", promoted, "--agent", fmt.Sprint("agent", i), "--session", "review")
	}
	r.commitDocs()
	lint := []string{"lint", "--docs", "repo/docs", "--scope", "team"}
	r.git("merge", ask[promote.Report](r, lint...).Proposals[0].Branch)
	r.loam(lint...)

	key = strings.TrimSpace(r.loam("keys", "create", "--user", "ana"))
	r.effect(key)
	r.loam("model", "embed", "--embedder", r.embedder)
	return key
}

// check expects all that fill stored, and that the rules which rest on it still hold.
func (r *release) check(export, key string) {
	t := r.T
	equal(t, strings.Split(r.loam("export"), "\n"), strings.Split(export, "\n"))
	r.loam("upkeep") // its facts have not been compared with each other yet
	equal(t, ask[loam.Checkup](r, "doctor"), loam.Checkup{Memories: 32, Problems: []loam.Finding{}})
	recall := func(arguments ...string) string {
		return ask[loam.Recalled](r, append([]string{"recall", "--scope", "team"}, arguments...)...).Results[0].Text
	}
	equal(t, recall("where are orders?"), "Orders are in PostgreSQL")
	equal(t, recall("where are orders?", "--as-of", "2025-06-01"), "Orders are in MySQL")
	equal(t, ask[loam.Stats](r, "stats").TimeToPromotion.Facts, 1)
	equal(t, ask[loam.Imported](r, "import", "rows.jsonl").Duplicates, 3)
	equal(t, r.write("remember", "flags may stay.").Outcome, loam.Duplicate)

	r.write("conversation", "add", "--session", "trip", "And a taxi.", "Booked.")
	context := ask[conversation.Context](r, "conversation", "context", "--scope", "team", "--session", "trip")
	equal(t, []any{len(context.Messages), strings.Contains(context.Summary, "room 100"), strings.Contains(context.Summary, "room 102")},
		[]any{9, true, true})
	if key == "" { // an export has no other tenant, keys or vectors
		return
	}
	equal(t, recall("tenant", "--tenant", "other"), "Another tenant's")
	equal(t, recall("billing", "--embedder", r.embedder), "Invoices") // by a stored vector, once the model is calibrated
	r.embedded.Store(0)
	equal(t, []any{recall("billing", "--embedder", r.embedder), r.embedded.Load()}, []any{"Invoices", int64(1)})
	equal(t, r.effect(key).Outcome, loam.Created) // the stored receipt answers; a new write would be a duplicate
}

func TestWhatAReleaseStoredOpensWhole(t *testing.T) {
	t.Parallel()
	folders, _ := filepath.Glob("../../compat/v*")
	if len(folders) == 0 {
		t.Fatal("there are no releases")
	}
	for _, folder := range folders {
		read := func(name string) string {
			data, err := os.ReadFile(filepath.Join(folder, name))
			equal(t, err, nil)
			return string(data)
		}
		t.Run(filepath.Base(folder)+"/sqlite", func(t *testing.T) {
			dir := t.TempDir()
			write(t, dir, "loam.db", read("sqlite.db"))
			newRelease(t, filepath.Join(dir, "loam.db")).check(read("sqlite.jsonl"), read("sqlite.key"))
			checkSecondTenant(t, filepath.Join(dir, "loam.db"), filepath.Join(folder, "sqlite-second"))
		})
		t.Run(filepath.Base(folder)+"/postgres", func(t *testing.T) {
			url := pgtest.URL(t)
			pgtest.Exec(t, url, read("postgres.sql"))
			newRelease(t, url).check(read("postgres.jsonl"), read("postgres.key"))
			checkSecondTenant(t, url, filepath.Join(folder, "postgres-second"))
		})
		t.Run(filepath.Base(folder)+"/export", func(t *testing.T) {
			r := newRelease(t, filepath.Join(t.TempDir(), "loam.db"))
			write(t, r.home, "export.jsonl", read("sqlite.jsonl"))
			r.loam("import", "export.jsonl")
			r.check(read("sqlite.jsonl"), "")
		})
	}
}

// TestMakeRelease makes the new folder of compat that LOAM_TEST_RELEASE names.
func TestMakeRelease(t *testing.T) {
	name := os.Getenv("LOAM_TEST_RELEASE")
	if name == "" {
		t.Skip("LOAM_TEST_RELEASE is not set")
	}
	folder, err := filepath.Abs(filepath.Join("../../compat", name))
	if err = errors.Join(err, os.Mkdir(folder, 0o777)); err != nil {
		t.Fatal(err)
	}
	r := newRelease(t, filepath.Join(t.TempDir(), "loam.db"))
	write(t, folder, "sqlite.key", r.fill())
	write(t, folder, "sqlite.jsonl", r.loam("export"))
	fillSecondTenant(t, r.store, filepath.Join(folder, "sqlite-second"))
	r.loam("backup", filepath.Join(folder, "sqlite.db"))

	r = newRelease(t, pgtest.URL(t))
	write(t, folder, "postgres.key", r.fill())
	write(t, folder, "postgres.jsonl", r.loam("export"))
	fillSecondTenant(t, r.store, filepath.Join(folder, "postgres-second"))
	url, schema, _ := strings.Cut(r.store, "search_path=")
	dump := r.exec("pg_dump", "--inserts", "--no-owner", "--schema", schema, url[:len(url)-1])
	notTables := regexp.MustCompile(`(?m)^(--|\\|SET |SELECT pg_catalog.set_config|CREATE SCHEMA|$).*\n`)
	write(t, folder, "postgres.sql", strings.ReplaceAll(notTables.ReplaceAllString(dump, ""), schema+".", ""))
}
