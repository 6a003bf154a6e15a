package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/loam-memory/loam"
)

// A syncTeam is a real server behind a proxy, which keeps its address across restarts and can watch or hold up requests.
type syncTeam struct {
	*testing.T
	home, URL string

	bytes, pushes atomic.Int64

	mu      sync.Mutex
	server  *node
	forward func(*http.Request) bool // if set, decides whether a request gets through
}

func newSyncTeam(t *testing.T) *syncTeam {
	team := &syncTeam{T: t, home: t.TempDir()}
	team.start()
	proxy := httptest.NewServer(team)
	team.URL = proxy.URL
	t.Cleanup(func() {
		proxy.Close()
		team.server.kill()
	})
	return team
}

func (team *syncTeam) start() {
	server, err := launch(team.home)
	if err != nil {
		team.Fatal(err)
	}
	team.locked(func() { team.server = server })
}

// restore starts the server again from a backup.
func (team *syncTeam) restore(backup string) {
	team.server.kill()
	file := filepath.Join(team.home, "loam", "loam.db")
	_ = os.Remove(file + "-wal")
	_ = os.Remove(file + "-shm")
	if err := os.Rename(backup, file); err != nil {
		team.Fatal(err)
	}
	team.start()
}

func (team *syncTeam) locked(work func()) {
	team.mu.Lock()
	defer team.mu.Unlock()
	work()
}

func (team *syncTeam) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	team.mu.Lock()
	forward := team.forward
	target, _ := url.Parse(team.server.URL)
	team.mu.Unlock()
	if forward != nil && !forward(r) {
		w.WriteHeader(http.StatusBadGateway)
		return
	}
	answer := httptest.NewRecorder()
	httputil.NewSingleHostReverseProxy(target).ServeHTTP(answer, r)
	team.bytes.Add(r.ContentLength + int64(answer.Body.Len()))
	if strings.HasSuffix(r.URL.Path, "/push") {
		team.pushes.Add(1)
	}
	w.WriteHeader(answer.Code)
	_, _ = io.Copy(w, answer.Body)
}

// A member has a store of their own, in which they are called ana, whoever their key is for.
type member struct {
	*syncTeam
	dir string
}

func (team *syncTeam) join(user string, keyFlags ...string) member {
	key := run[struct{ Key string }](team.T, team.home, append([]string{"keys", "create", "--user", user}, keyFlags...)...)
	m := member{team, team.TempDir()}
	if err := os.Mkdir(filepath.Join(m.dir, "loam"), 0o700); err != nil {
		team.Fatal(err)
	}
	write(team.T, m.dir, "loam/config.yaml", "api_key: "+key.Key+"\n")
	return m
}

type syncResult struct {
	Sent, Received, Conflicts int
	Skipped                   []struct{ ID, Reason string }
}

func (m member) sync(flags ...string) syncResult {
	m.Helper()
	return run[syncResult](m.T, m.dir, append([]string{"sync", "--server", m.URL, "--yes"}, flags...)...)
}

func (m member) do(args ...string) {
	m.Helper()
	run[any](m.T, m.dir, args...)
}

func (m member) remember(text string, flags ...string) string {
	m.Helper()
	return run[loam.Remembered](m.T, m.dir, append([]string{"remember", text, "--scope", "api"}, flags...)...).Memory.ID
}

// sees requires the current memories to be those given, each as "user: text".
func (m member) sees(flags []string, want ...string) {
	m.Helper()
	var got []string
	for _, found := range run[loam.Page](m.T, m.dir, append([]string{"list", "--scope", "/", "--subtree"}, flags...)...).Memories {
		got = append(got, found.User+": "+found.Text)
	}
	slices.Sort(got)
	if !slices.Equal(got, want) {
		m.Fatalf("got %q, want %q", got, want)
	}
}

func (m member) onServer() []string { return []string{"--server", m.URL, "--user", ""} }

func TestTwoUsersSyncWhatTheyChangedOffline(t *testing.T) {
	team := newSyncTeam(t)
	cy, bo := team.join("cy"), team.join("bo")
	port := cy.remember("The port is 80", "--key", "port")
	cy.remember("I like tabs", "--private")
	cy.remember("hello there", "--private", "--kind", "episode")
	cy.do("used", port)

	out, err := command(cy.dir, binary, "sync", "--server", team.URL).CombinedOutput()
	if err == nil || !strings.Contains(string(out), "where you are cy") || !strings.Contains(string(out), "--yes") {
		t.Fatalf("a first sync with no agreement gave %v: %s", err, out)
	}
	if dry := cy.sync("--dry-run"); dry.Sent != 2 || team.pushes.Load() != 0 {
		t.Fatalf("a dry run gave %+v, after %d pushes", dry, team.pushes.Load())
	}
	if first := cy.sync(); first.Sent != 2 || len(first.Skipped) != 0 {
		t.Fatalf("got %+v", first)
	}
	cy.sees(cy.onServer(), "cy: I like tabs", "cy: The port is 80")
	if hits := run[struct{ Memory struct{ Hits int } }](t, cy.dir, "show", port).Memory.Hits; hits != 1 {
		t.Errorf("one use counts as %d after its way back", hits)
	}
	team.pushes.Store(0)
	if first := bo.sync(); first.Received != 1 || team.pushes.Load() != 0 {
		t.Fatalf("got %+v, and %d pushes of what was received", first, team.pushes.Load())
	}

	cy.do("supersede", port, "The port is 81")
	bo.do("supersede", port, "The port is 82")
	cy.sync()
	if clash := bo.sync(); clash.Conflicts != 1 || len(clash.Skipped) != 0 {
		t.Fatalf("got %+v", clash)
	}
	cy.sync()
	cy.sees(nil, "ana: I like tabs", "ana: hello there", "bo: The port is 82")
	bo.sees(nil, "ana: The port is 82")

	cy.sync()
	team.bytes.Store(0)
	if idle := cy.sync(); idle.Sent+idle.Received != 0 || team.bytes.Load() > 300 {
		t.Errorf("a sync with nothing to do gave %+v, and moved %d bytes", idle, team.bytes.Load())
	}
}

func TestARefusedChangeStaysLocalAndIsReportedOnce(t *testing.T) {
	team := newSyncTeam(t)
	cy, bo := team.join("cy"), team.join("bo", "--scope", "api")
	rule := cy.remember("Everyone uses Go", "--scope", "/")
	fact := cy.remember("The port is 80")
	cy.remember("The site is blue", "--scope", "web")
	cy.sync()
	bo.remember("Not the key's business", "--scope", "web")
	bo.sync()

	bo.remember("Cy never said this", "--user", "cy")
	bo.do("retract", rule)
	bo.do("retract", fact, "--user", "cy")
	bo.remember("This one is fine")
	if got := bo.sync(); got.Sent != 1 || len(got.Skipped) != 3 {
		t.Fatalf("got %+v", got)
	}
	bo.do("set", fact, "--importance", "5")
	if got := bo.sync(); got.Sent != 1 || len(got.Skipped) != 0 {
		t.Fatalf("a later change to the same memory gave %+v", got)
	}
	cy.sees(cy.onServer(), "bo: This one is fine", "cy: Everyone uses Go", "cy: The port is 80", "cy: The site is blue")
	bo.sees(nil, "ana: Not the key's business", "ana: This one is fine", "cy: Cy never said this")
}

func TestARestoredServerIsCaughtUpAndErasuresTravel(t *testing.T) {
	team := newSyncTeam(t)
	cy, bo := team.join("cy"), team.join("bo")
	secret := cy.remember("I like tabs", "--private")
	alone := cy.remember("The only one here", "--scope", "web")
	cy.remember("The port is 80")
	cy.sync()
	backup := filepath.Join(t.TempDir(), "backup.db")
	run[any](t, team.home, "backup", backup)

	lost := cy.remember("Deploys are on Monday")
	cy.do("erase", secret, "--yes")
	cy.sync()
	cy.sees(cy.onServer(), "cy: Deploys are on Monday", "cy: The only one here", "cy: The port is 80")
	bo.sync()
	bo.do("supersede", lost, "Deploys are on Friday")
	bo.sync()

	team.restore(backup)
	run[any](t, team.home, "erase", alone, "--yes")
	for _, m := range []member{bo, cy, bo, cy} { // Bo's correction must wait for Cy's fact
		m.sync()
	}
	cy.sees(cy.onServer(), "bo: Deploys are on Friday", "cy: The port is 80")
	cy.sees(nil, "ana: The port is 80", "bo: Deploys are on Friday")
	bo.sees(nil, "ana: Deploys are on Friday", "cy: The port is 80")
}

func TestAnErasedUsersUseStillCountsOnce(t *testing.T) {
	team := newSyncTeam(t)
	cy, bo := team.join("cy", "--agent", "cy-claude"), team.join("bo")
	port := cy.remember("The port is 80")
	cy.do("used", port, "--session", "talk-one")
	cy.sync()
	backup := filepath.Join(t.TempDir(), "backup.db")
	run[any](t, team.home, "backup", backup)
	syncAndCount := func(when string) {
		for _, m := range []member{cy, bo, cy} {
			m.sync()
		}
		for side, home := range map[string]string{"the server": team.home, "cy": cy.dir, "bo": bo.dir} {
			if hits := run[struct{ Memory struct{ Hits int } }](t, home, "show", port).Memory.Hits; hits != 1 {
				t.Errorf("%s, %s counts one use as %d", when, side, hits)
			}
		}
	}

	run[any](t, team.home, "erase", "--of-user", "cy", "--yes")
	cy.do("set", port, "--pin") // so that the use is offered again, before the erasure is heard of
	syncAndCount("after the erasure")
	team.restore(backup)
	syncAndCount("after a restore")
}

func TestASyncThatIsKilledIsFinishedByTheNext(t *testing.T) {
	team := newSyncTeam(t)
	cy := team.join("cy")
	var rows strings.Builder
	for i := range 60 {
		fmt.Fprintf(&rows, `{"text":"row %d %s"}`+"\n", i, strings.Repeat("word ", 10_000))
	}
	write(t, cy.dir, "rows.jsonl", rows.String())
	cy.do("import", "rows.jsonl", "--scope", "api")

	cmd := command(cy.dir, binary, "sync", "--server", team.URL, "--yes")
	team.locked(func() {
		team.forward = func(*http.Request) bool {
			passes := team.pushes.Load() == 0
			if !passes {
				_ = cmd.Process.Kill()
			}
			return passes
		}
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
	})
	if cmd.Wait() == nil {
		t.Fatal("the sync was not killed")
	}
	team.locked(func() { team.forward = nil })
	rest := cy.sync()
	stats := run[loam.Stats](t, cy.dir, append([]string{"stats"}, cy.onServer()...)...)
	if rest.Sent == 0 || rest.Sent >= 60 || stats.Memories != 60 {
		t.Errorf("the second sync gave %+v, and the server has %d", rest, stats.Memories)
	}
}

func TestAServerOfTheFirstReleaseIsCalledTooOld(t *testing.T) {
	old := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusNotFound)
		fmt.Fprint(w, `{"status":404,"detail":"there is no such route for POST; /v1/openapi.json lists them","kind":"not_found"}`)
	}))
	defer old.Close()
	out, err := command(t.TempDir(), binary, "sync", "--server", old.URL).CombinedOutput()
	if err == nil || !strings.Contains(string(out), "too old to sync") {
		t.Errorf("got %v: %s", err, out)
	}
}

// converse runs the hooks of one exchange in a repository.
func (m member) converse(repository, prompt string) (answers string) {
	m.Helper()
	for _, name := range []string{"SessionStart", "UserPromptSubmit", "Stop"} {
		event, _ := json.Marshal(map[string]string{
			"hook_event_name": name, "session_id": prompt, "cwd": filepath.Join(m.dir, repository),
			"prompt": prompt, "last_assistant_message": "Done.",
		})
		cmd := command(m.dir, binary, "hook", "--client", "claude-code")
		cmd.Stdin = strings.NewReader(string(event))
		out, err := cmd.Output()
		if err != nil {
			m.Fatal(err)
		}
		answers += string(out)
	}
	return answers
}

func await(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func TestOfflineHooksNeverWaitForTheServerAndSyncBehindThem(t *testing.T) {
	team := newSyncTeam(t)
	cy := team.join("cy")
	for _, args := range [][]string{
		{"init", "api"}, {"-C", "api", "config", "loam.scope", "api"}, {"-C", "api", "config", "loam.capture", "true"},
		{"init", "web"}, {"-C", "web", "config", "loam.scope", "web"},
	} {
		if out, err := command(cy.dir, "git", args...).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
	}
	cy.remember("The port is 80", "--pin")
	cy.do("setup", "claude-code", "--server", team.URL, "--offline")
	if out, err := command(cy.dir, binary, "upkeep").CombinedOutput(); err == nil || !strings.Contains(string(out), "agreement") {
		t.Fatalf("upkeep before any agreement gave %v: %s", err, out)
	}
	cy.sees(cy.onServer())
	cy.do("setup", "claude-code", "--offline", "--yes")
	cy.sees(cy.onServer(), "cy: The port is 80")

	hanging := make(chan struct{})
	recoverServer := sync.OnceFunc(func() { close(hanging) })
	defer recoverServer()
	team.locked(func() {
		team.forward = func(*http.Request) bool {
			<-hanging
			return true
		}
	})
	if answers := cy.converse("api", "what of the api?"); !strings.Contains(answers, "The port is 80") {
		t.Fatalf("with the server hanging, the hooks said %q", answers)
	}
	cy.converse("web", "what of the web?")
	syncJob := func() loam.JobStatus {
		for _, job := range run[loam.Stats](t, cy.dir, "stats").Jobs {
			if job.Name == "sync" {
				return job
			}
		}
		return loam.JobStatus{}
	}
	if waiting := syncJob().Backlog; waiting != 2 {
		t.Errorf("the backlog is %d, want 2", waiting)
	}
	recoverServer()
	await(t, "the backlog to go", func() bool { return syncJob().Backlog == 0 })
	cy.sees(cy.onServer(), "cy: Done.", "cy: The port is 80", "cy: what of the api?")

	team.locked(func() { team.forward = func(*http.Request) bool { return false } })
	cy.converse("web", "and with the server down?")
	await(t, "the error", func() bool { return strings.Contains(syncJob().Error, "502") })

	team.locked(func() { team.forward = nil })
	cy.remember("Sent by the MCP server")
	mcp := command(cy.dir, binary, "mcp")
	stdin, _ := mcp.StdinPipe()
	if err := mcp.Start(); err != nil {
		t.Fatal(err)
	}
	await(t, "the job to recover", func() bool { return syncJob() == loam.JobStatus{} })
	_ = stdin.Close()
	_ = mcp.Wait()
	cy.sees(cy.onServer(), "cy: Done.", "cy: Sent by the MCP server", "cy: The port is 80", "cy: what of the api?")
}
