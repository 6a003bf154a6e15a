package anchor

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/loam-memory/loam/memory"
)

// A repo is a real git repository.
type repo struct {
	*testing.T
	*Checkout
}

var shop = map[string]string{
	"users/cache.go":     "package users\n\n// It talks to PostgreSQL.\nfunc getUserByID(id int) {}\n\nfunc Refresh() {}\n",
	"users/handler.go":   "package users\n\nfunc handle() { getUserByID(1); open(\"GitHub\") }\n",
	"jobs/retry.py":      "MAX_RETRIES = 5\n\ndef backoff(n):\n    return n\n",
	"config/app.yaml":    "name: shop\ntimeout: 30\nversion: 1.2\nhosts: [a, b]\n",
	"Makefile":           "db-up:\n\tdocker compose up\n",
	"web/package.json":   `{"scripts": {"lint": "eslint ."}}`,
	"CHANGELOG.md":       "Added getUserByID and MAX_RETRIES, and old_helper.\n",
	".gitignore":         ".env\n",
	".env":               "A=1\n",
	"docs/deploy/how.md": "Push.\n",
}

func newRepo(t *testing.T, files map[string]string) repo {
	t.Parallel()
	dir := t.TempDir()
	r := repo{T: t, Checkout: &Checkout{top: dir}}
	r.run("init", "-q", "-b", "main")
	r = r.at(dir)
	for name, text := range files {
		r.write(name, text)
	}
	r.commit()
	return r
}

func (r repo) at(dir string) repo {
	return repo{T: r.T, Checkout: Open(dir, r.TempDir(), func() string { return "repo/shop" })}
}

func (r repo) run(args ...string) {
	r.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=A", "-c", "user.email=a@example.com"}, args...)...)
	cmd.Dir = r.top
	cmd.Env = []string{"HOME=" + r.top, "PATH=" + os.Getenv("PATH")}
	if out, err := cmd.CombinedOutput(); err != nil {
		r.Fatalf("git %q: %s", args, out)
	}
}

func (r repo) ok(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r repo) write(name, text string) {
	r.ok(os.MkdirAll(filepath.Dir(filepath.Join(r.top, name)), 0o700))
	r.ok(os.WriteFile(filepath.Join(r.top, name), []byte(text), 0o600))
}

func (r repo) commit() {
	r.run("add", "-A")
	r.run("commit", "-qm", "a change", "--allow-empty")
}

func (r repo) fact(text string, cites ...string) *memory.Memory {
	r.Helper()
	cited, err := r.Cite(r.Context(), cites...)
	r.ok(err)
	return &memory.Memory{Kind: memory.Fact, Status: memory.Active, Scope: "repo/shop", Text: text, Anchors: r.Anchor(r.Context(), text, cited...)}
}

func (r repo) says(m *memory.Memory, want string) {
	r.Helper()
	r.Check(r.Context(), m)
	if got := Describe(m.Stale, func(s string) string { return s }); got != want {
		r.Errorf("%q: got %q, want %q", m.Text, got, want)
	}
}

func TestOnlyWhatExistsInTheCodeIsAnAnchor(t *testing.T) {
	r := newRepo(t, shop)
	for text, want := range map[string][]string{
		"Call getUserByID, from users/cache.go.":                  {"users/cache.go@users/cache.go", "getUserByID@users/cache.go"},
		"retry.py sets MAX_RETRIES":                               {"retry.py@jobs/retry.py", "MAX_RETRIES@jobs/retry.py"},
		"Use `backoff` or users.Refresh":                          {"backoff@jobs/retry.py", "Refresh@users/cache.go"},
		"Run make db-up, then npm run lint; see docs/deploy/":     {"docs/deploy/@docs/deploy", "make db-up@Makefile", "npm run lint@web/package.json"},
		"Make sure that PostgreSQL and/or GitHub use Node.js":     nil,
		"The users handle backoff; make sure of it":               nil,
		"old_helper and users/gone.go are no more; .env is local": nil,
		"See https://example.com/users/cache.go or ../Makefile":   nil,
	} {
		var got []string
		for _, a := range itemsOf(r.fact(text).Anchors) {
			got = append(got, a.Name+"@"+a.Path)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%q (-want +got):\n%s", text, diff)
		}
	}
}

func TestWhatIsGoneOrMovedIsStale(t *testing.T) {
	r := newRepo(t, shop)
	file, short, folder := r.fact("Retries are in jobs/retry.py"), r.fact("See retry.py"), r.fact("Read docs/deploy/")
	bound, loose := r.fact("getUserByID is in users/cache.go"), r.fact("getUserByID is cached")
	constant, target, script := r.fact("MAX_RETRIES is 5"), r.fact("Run make db-up"), r.fact("Run npm run lint")
	for _, m := range []*memory.Memory{file, short, folder, bound, loose, constant, target, script} {
		r.says(m, "")
	}

	r.run("mv", "jobs", "tasks")
	r.run("mv", "docs/deploy", "docs/ship")
	r.write("tasks/retry.py", "# MAX_RETRIES was here\n\ndef backoff(n):\n    return n\n")
	r.write("users/cache.go", "package users\n\nfunc Refresh() { getUserByID(2) }\n")
	r.write("users/lookup.go", "package users\n\nfunc getUserByID(id int) {}\n")
	r.write("Makefile", "up:\n\techo db-up:\n")
	r.write("web/package.json", `{"scripts": {"check": "eslint ."}, "lint": 1}`)
	r.says(file, "jobs/retry.py has moved to tasks/retry.py")
	r.says(short, "")
	r.says(folder, "docs/deploy/ has moved to docs/ship")
	r.says(bound, "getUserByID has moved to users/lookup.go")
	r.says(loose, "")
	r.says(constant, "MAX_RETRIES is gone")
	r.says(target, "make db-up is gone")
	r.says(script, "npm run lint is gone")
	got := []string{correctedText(*file), correctedText(*folder), correctedText(*bound), correctedText(*constant)}
	want := []string{"Retries are in tasks/retry.py", "Read docs/ship/", "getUserByID is in users/lookup.go", ""}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestAMoveThatGitHasNotBeenToldOfIsFound(t *testing.T) {
	r := newRepo(t, shop)
	m := r.fact("Retries are in jobs/retry.py")
	r.ok(os.Rename(filepath.Join(r.top, "jobs"), filepath.Join(r.top, "tasks")))
	r.says(m, "jobs/retry.py has moved to tasks/retry.py")
}

func TestCitedLinesChangeOnlyWhenTheirContentDoes(t *testing.T) {
	r := newRepo(t, shop)
	timeout, version, hosts := r.fact("It waits 30 s", "config/app.yaml:2"), r.fact("It is 1.2", "config/app.yaml:3"), r.fact("Two", "config/app.yaml:4")
	r.write("config/app.yaml", "# The shop\r\n\r\nname: store\r\ntimeout:   30\r\nversion: '1.2'\r\nhosts: [\r\n  a,\r\n  b,\r\n]\r\n")
	r.says(timeout, "")
	r.says(version, "")
	r.says(hosts, "")
	r.write("config/app.yaml", "timeout: 30 * 2\nversion: 1.2.1\nhosts: [a, b]\n")
	r.says(timeout, "config/app.yaml:2 has changed")
	r.says(version, "config/app.yaml:3 has changed")
	if cites := r.Recite(t.Context(), hosts.Anchors); cites[0].Name != "config/app.yaml:3" {
		t.Errorf("the shifted line is cited as %s", cites[0].Name)
	}
	for _, bad := range []string{"nope.go", "config/app.yaml:9", "config/app.yaml:0", "config/app.yaml:3-2", "../x", ".git/config", ""} {
		if _, err := r.Cite(t.Context(), bad); err == nil {
			t.Errorf("%q was cited", bad)
		}
	}
}

func TestAFactWithoutAnchorsIsCheckedFromTheCommitOfItsTime(t *testing.T) {
	r := newRepo(t, shop)
	old := memory.Memory{Kind: memory.Fact, Status: memory.Active, Scope: "repo/shop", Text: "See jobs/retry.py", RecordedAt: time.Now()}
	before, elsewhere := old, old
	before.RecordedAt = old.RecordedAt.Add(-time.Hour)
	elsewhere.Scope = "/"
	r.run("rm", "-rq", "jobs")
	r.commit()
	r.says(&old, "jobs/retry.py is gone")
	r.says(&before, "")
	r.says(&elsewhere, "")
}

func TestAFactFromAnotherBranchSaysSoUnlessItHolds(t *testing.T) {
	r := newRepo(t, shop)
	r.run("switch", "-qc", "feature")
	r.write("pay/refund.go", "package pay\n")
	r.commit()
	m := r.fact("Refunds are in pay/refund.go")
	r.run("switch", "-q", "main")
	r.says(m, "pay/refund.go is gone (it was stored on a branch that this checkout does not contain, and may still hold there)")
	r.run("merge", "-q", "--squash", "feature")
	r.commit()
	r.says(m, "")
}

func TestOtherKindsOfCheckoutGiveSensibleAnswers(t *testing.T) {
	r := newRepo(t, shop)
	r.run("remote", "add", "origin", "https://example.com/acme/shop")
	gone, kept := r.fact("See jobs/retry.py"), r.fact("See users/cache.go")
	r.run("rm", "-rq", "jobs")
	r.commit()

	worktree, shallow, unborn := t.TempDir(), t.TempDir(), t.TempDir()
	r.run("worktree", "add", "-q", worktree)
	r.at(worktree).says(gone, "jobs/retry.py is gone")
	r.at(worktree).run("sparse-checkout", "set", "web")
	r.at(worktree).says(kept, "")

	r.run("clone", "-q", "--depth", "1", "file://"+r.top, shallow)
	r.at(shallow).says(gone, "") // by its remote, it is another repository
	r.at(shallow).run("remote", "set-url", "origin", "git@example.com:acme/shop.git")
	r.at(shallow).says(gone, "jobs/retry.py is gone")

	r.run("init", "-q", unborn)
	empty := r.at(unborn)
	empty.says(gone, "")
	empty.write("a/b.go", "package a\n")
	m := empty.fact("See a/b.go")
	r.ok(os.RemoveAll(filepath.Join(unborn, "a")))
	empty.says(m, "a/b.go is gone")

	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if r.Check(ended, gone); gone.Stale != nil {
		t.Errorf("with no time, the check gave %v", gone.Stale)
	}
}

func TestHostileAnchorsReachNothingOutside(t *testing.T) {
	r := newRepo(t, shop)
	outside := filepath.Join(t.TempDir(), "secret.txt")
	r.ok(os.WriteFile(outside, []byte("word"), 0o600))
	r.ok(os.Symlink(filepath.Dir(outside), filepath.Join(r.top, "link")))
	if _, err := r.Cite(t.Context(), "link/secret.txt:1"); err == nil {
		t.Error("a file behind a link was cited")
	}
	written := filepath.Join(t.TempDir(), "written")
	m := r.fact("See users/cache.go")
	m.Anchors.Commit = "--output=" + written
	m.Anchors.Items = []memory.Anchor{{Kind: memory.AnchorName, Name: "--output=" + written, Path: "Makefile"}}
	for _, path := range []string{outside, "../" + filepath.Base(outside), "link/secret.txt", "link/none.txt", ".git/none"} {
		m.Anchors.Items = append(m.Anchors.Items, memory.Anchor{Kind: memory.AnchorCite, Name: path, Path: path, Hash: "1:0"})
	}
	r.says(m, "")
	m.Anchors.Items = []memory.Anchor{{Kind: memory.AnchorPath, Name: "*", Path: ":(glob)*"}}
	r.says(m, "* is gone")
	if _, err := os.Stat(written); err == nil || strings.Contains(m.Stale[0].Now, "Makefile") {
		t.Error("git took a name for an option or a pattern")
	}
}

func TestATargetHoldsInAnIncludedMakefileAndThroughAPatternRule(t *testing.T) {
	r := newRepo(t, map[string]string{
		"Makefile":        "include Makefile.common\nproto:\n\tprotoc\nvet:\n\tgo vet\n",
		"Makefile.common": "tarball:\n\ttar\n",
	})
	included, forwarded, removed := r.fact("Run make proto"), r.fact("Run make vet"), r.fact("Run make tarball")
	r.write("Makefile", "include Makefile.common\n")
	r.write("Makefile.common", "%: common-% ;\nproto:\n\tprotoc\ncommon-vet:\n\tgo vet\n")
	r.commit()
	r.says(included, "")
	r.says(forwarded, "")
	r.says(removed, "make tarball is gone")
}

func TestMakeAsAVerbIsNoAnchor(t *testing.T) {
	r := newRepo(t, map[string]string{"Makefile": "test release clean db-up:\n\ttrue\n"})
	for text, want := range map[string]int{
		"We make release notes by hand":                   0,
		"Try to make test failures easy to read":          0,
		"Take small steps and make clean commits":         0,
		"Run make clean and make test before you push":    2,
		"make test takes four minutes":                    1,
		"Remember to `make test` first":                   1,
		"You must make db-up first, and never make clean": 2,
	} {
		if got := itemsOf(r.fact(text).Anchors); len(got) != want {
			t.Errorf("%q: got %v, want %d anchors", text, got, want)
		}
	}
}
