package promote_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/promotion/forge/forgetest"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/promote"
	"github.com/loam-memory/loam/store"
	"github.com/loam-memory/loam/store/inmem"
)

const (
	api = "repo/acme/api"
	day = 24 * time.Hour

	deployPage = "# Deploys\n\n## Schedule\n\nReleases go out on Tuesdays.\n\n## Staging\n\nStaging listens on port 8080.\n"
)

var admin = memory.Caller{Tenant: "acme", User: "ana"}

// A world is a store, and a person's checkout whose docs are a target.
type world struct {
	*testing.T
	engine *loam.Engine
	store  *frail
	now    *time.Time
	dir    string
	opts   promote.Options
	forge  *forgetest.Server // nil for a local branch
}

// A frail store fails its nth commit from now.
type frail struct {
	store.Store
	failAt atomic.Int64
}

var errCrash = errors.New("crash")

func (f *frail) Commit(ctx context.Context, tenant string, b *store.Batch) error {
	if f.failAt.Add(-1) == 0 {
		return errCrash
	}
	return f.Store.Commit(ctx, tenant, b)
}

func newWorld(t *testing.T, forge *forgetest.Server) *world {
	w := &world{T: t, store: &frail{Store: inmem.New()}, now: new(time.Now()), dir: t.TempDir(), forge: forge}
	// No job runs in the background, so each commit is the test's own.
	w.engine = loam.New(w.store, loam.Options{CacheDir: t.TempDir(), EmbedOnDemand: true, Now: func() time.Time { return *w.now }})
	t.Cleanup(func() {
		w.equal(must(w.engine.Check(context.Background(), admin)).Problems, []loam.Finding{})
		w.equal(w.engine.Close(), nil)
	})
	w.opts.Targets = []promote.Target{{Scope: api, Docs: filepath.Join(w.dir, "docs")}}
	if forge == nil {
		w.git("init", "-q", "-b", "main")
	} else {
		w.git("clone", "-q", strings.Replace(forge.RepoURL, "://", "://x-access-token:"+forge.Token+"@", 1), ".")
		w.opts.Targets = []promote.Target{{Scope: api, Repository: forge.RepoURL, Docs: "docs", Forge: forge.Kind, API: forge.APIURL, Token: forge.Token}}
	}
	w.commit("main", "docs/deploy.md", deployPage)
	return w
}

// everywhere runs a test with a local branch, a fake GitHub and a real Gitea.
func everywhere(t *testing.T, test func(*world)) {
	t.Parallel()
	t.Run("local", func(t *testing.T) { test(newWorld(t, nil)) })
	t.Run("github", func(t *testing.T) { test(newWorld(t, forgetest.GitHub(t))) })
	t.Run("gitea", func(t *testing.T) { test(newWorld(t, forgetest.Gitea(t))) })
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func (w *world) equal(got, want any) {
	w.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		w.Fatalf("(-want +got):\n%s", diff)
	}
}

func (w *world) git(args ...string) string {
	w.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=Reviewer", "-c", "user.email=reviewer@localhost"}, args...)...)
	cmd.Dir, cmd.Env = w.dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + w.dir, "GIT_CONFIG_NOSYSTEM=1"}
	out, err := cmd.CombinedOutput()
	if err != nil {
		w.Fatalf("git %q: %v\n%s", args, err, out)
	}
	return string(out)
}

// ref returns the latest of a branch, as the checkout knows it.
func (w *world) ref(branch string) string {
	if w.forge == nil {
		return branch
	}
	w.git("fetch", "-q", "--prune")
	return "origin/" + branch
}

func (w *world) show(branch, path string) string { return w.git("show", w.ref(branch)+":"+path) }

// commit is a person's change to a branch.
func (w *world) commit(branch, path, content string) {
	if branch != "main" {
		w.git("checkout", "-q", "-B", branch, w.ref(branch))
		defer w.git("checkout", "-q", "main")
	}
	file := filepath.Join(w.dir, path)
	w.equal(errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, []byte(content), 0o644)), nil)
	w.git("add", ".")
	if w.git("commit", "-q", "-m", "By a person"); w.forge != nil {
		w.git("push", "-q", "origin", branch)
	}
}

const branch = "loam/repo-acme-api-6c7a"

func (w *world) lastPull() int { return len(w.forge.Pulls(w)) }

func (w *world) merge() {
	if w.forge != nil {
		w.forge.Merge(w, w.lastPull())
		return
	}
	w.git("merge", "-q", "--squash", branch)
	w.git("commit", "-q", "-m", "Squashed")
}

func (w *world) decline() {
	if w.forge != nil {
		w.forge.Close(w, w.lastPull())
		return
	}
	w.git("branch", "-q", "-D", branch)
}

// fact stores a fact with importance 4, and has it used so many times by so many agents.
func (w *world) fact(d loam.Draft, hits, agents int) string {
	if d.Scope == "" {
		d.Scope = api
	}
	if d.Importance == 0 {
		d.Importance = 4
	}
	id := must(w.engine.Remember(w.Context(), admin, d)).Memory.ID
	for i := range hits {
		must(w.engine.MarkUsed(w.Context(), memory.Caller{Tenant: "acme", User: "ana", Agent: fmt.Sprint("agent", i%agents), Session: fmt.Sprint(i)}, id))
	}
	return id
}

func (w *world) popular(text string) string { return w.fact(loam.Draft{Text: text}, 5, 3) }

func (w *world) lint() promote.Report {
	w.Helper()
	r, err := promote.Lint(w.Context(), w.engine, admin, w.opts)
	if err != nil {
		w.Fatal(err)
	}
	return r
}

func ids(items []promote.Item) (all []string) {
	for _, i := range items {
		all = append(all, i.ID)
	}
	return all
}

func line(text, id string) string { return "- " + text + " <!-- loam:" + id + " -->\n" }
