package gitrepo

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/loam-memory/loam/memory"
)

// must panics on an error, which fails the test with the line that met it.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func is(t *testing.T, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Errorf("got %v, want %v", err, want)
	}
}

func equal(t *testing.T, got any, want string) {
	t.Helper()
	if fmt.Sprint(got) != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func sh(t testing.TB, dir, script string) string {
	t.Helper()
	cmd := exec.Command("sh", "-ec", `git() { command git -c user.name=T -c user.email=t@example.com "$@"; }; `+script)
	cmd.Dir, cmd.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return strings.TrimSpace(string(out))
}

func checkout(t testing.TB) (*Repo, string) {
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	t.Setenv("GIT_DIR", t.TempDir())
	dir := t.TempDir()
	sh(t, dir, `git init -qb trunk; mkdir docs docs2; echo a >docs/a.md; chmod +x docs/a.md; : >'docs/B c.MARKDOWN'
		echo x >docs/x.txt; echo y >docs2/y.md; ln -s a.md docs/link.md; ln -s docs via
		head -c 4194305 /dev/zero >docs/big.md; git add .; git commit -qm first`)
	r, sub, err := Local(t.Context(), filepath.Join(dir, "docs"))
	if err != nil || sub != "docs" {
		t.Fatal(sub, err)
	}
	return r, dir
}

func TestLocalNeedsACheckoutWithCommits(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("GIT_CEILING_DIRECTORIES", dir)
	sh(t, dir, "mkdir plain; git init -q empty")
	for name, want := range map[string]string{"absent": "cannot open", "plain": "not in a git checkout", "empty": "no commits"} {
		if _, _, err := Local(t.Context(), filepath.Join(dir, name)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestMarkdownIsOnlyRegularPagesUnderTheFolder(t *testing.T) {
	r, _ := checkout(t)
	files := must(r.Markdown(t.Context(), "trunk", "docs"))
	equal(t, slices.Sorted(maps.Keys(files)), "[docs/B c.MARKDOWN docs/a.md]")
	equal(t, string(files["docs/a.md"]), "a\n")
	equal(t, len(must(r.Markdown(t.Context(), "trunk", "--help"))), "0")
	_, err := r.Markdown(t.Context(), "--all", "")
	is(t, err, memory.ErrNotFound)
}

func TestProposalLeavesTheCheckoutAlone(t *testing.T) {
	r, dir := checkout(t)
	for _, name := range []string{"GIT_AUTHOR_EMAIL", "GIT_COMMITTER_EMAIL"} {
		t.Setenv(name, "")
		os.Unsetenv(name)
	}
	sh(t, dir, `echo staged >docs/a.md; git add .; git config commit.gpgSign true; mkdir -p .git/hooks
		printf '#!/bin/sh\nexit 1\n' >.git/hooks/reference-transaction; chmod +x .git/hooks/*`)
	ctx, files := t.Context(), map[string][]byte{"docs/a.md": []byte("new"), "docs/-n/e.md": nil}
	is(t, r.Move(ctx, "loam/x", "", must(r.Commit(ctx, "trunk", files, "--amend"))), nil)
	equal(t, sh(t, dir, "git status -sb; git log -1 --format='%an <%ae> %s' --name-status loam/x; git ls-tree loam/x docs/a.md | cut -c-6; git fsck"),
		"## trunk\nM  docs/a.md\nLoam <loam@localhost> --amend\n\nA\tdocs/-n/e.md\nM\tdocs/a.md\n100755")
	equal(t, must(r.MergeBase(ctx, "trunk", "loam/x")), must(r.Tip(ctx, "trunk")))

	sh(t, dir, "git config user.name Ann; git config user.email ann@example.com")
	equal(t, sh(t, dir, "git log -1 --format=%an "+must(r.Commit(ctx, "trunk", files, "m"))), "Ann")
	for _, name := range []string{"docs", "docs/link.md", "via/n.md", "docs/a.md/n.md", "../n.md", "/n.md", ".GIT/config"} {
		_, err := r.Commit(ctx, "trunk", map[string][]byte{name: nil}, "m")
		is(t, err, memory.ErrInvalid)
	}
}

func TestMoveComparesAndSwaps(t *testing.T) {
	for _, kind := range []string{"checkout", "mirror"} {
		t.Run(kind, func(t *testing.T) {
			r, dir := checkout(t)
			ctx := t.Context()
			if kind == "mirror" {
				r = must(Mirror(ctx, dir, t.TempDir(), ""))
			}
			a := must(r.Tip(ctx, must(r.DefaultBranch(ctx))))
			b := must(r.Commit(ctx, a, nil, "b"))
			is(t, r.Move(ctx, "trunk", a, b), memory.ErrForbidden)
			is(t, r.Move(ctx, "loam/../trunk", a, b), memory.ErrInvalid)
			is(t, r.Move(ctx, "loam/x", a, b), memory.ErrConflict)
			is(t, r.Move(ctx, "loam/x", "", b), nil)
			equal(t, must(r.Tip(ctx, "loam/x")), b)
			equal(t, must(r.Tip(ctx, "loam")), "")
			is(t, r.Move(ctx, "loam/x", "", a), memory.ErrConflict)
			is(t, r.Move(ctx, "loam/x", a, ""), memory.ErrConflict)
			is(t, r.Move(ctx, "loam/x", b, a), nil)
			is(t, r.Move(ctx, "loam/x", a, ""), nil)
			equal(t, sh(t, dir, "git branch")+must(r.Tip(ctx, "loam/x")), "* trunk")
		})
	}
}

func TestMoveRefusesABranchInAnotherWorktree(t *testing.T) {
	r, dir := checkout(t)
	sh(t, dir, "git worktree add -qb loam/x other")
	is(t, r.Move(t.Context(), "loam/x", "trunk", ""), memory.ErrForbidden)
}

func TestDefaultBranchOfACheckout(t *testing.T) {
	r, dir := checkout(t)
	for _, step := range [][2]string{
		{":", "trunk"}, {"git switch -qc loam/x", ""}, {"git branch master", "master"}, {"git branch main", "main"},
		{"git symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/trunk", "trunk"},
	} {
		sh(t, dir, step[0])
		branch, _ := r.DefaultBranch(t.Context())
		equal(t, branch, step[1])
	}
}

func TestMirrorPrunesAndOutlivesAStaleLock(t *testing.T) {
	_, dir := checkout(t)
	sh(t, dir, "git branch loam/x")
	cache := t.TempDir()
	r := must(Mirror(t.Context(), dir, cache, ""))
	sh(t, r.dir, "touch -t 200001010000 config.lock refs/heads/trunk.lock")
	tip := sh(t, dir, "git branch -qD loam/x; git commit -qm second --allow-empty; git rev-parse HEAD")
	r = must(Mirror(t.Context(), dir, cache, ""))
	equal(t, must(r.Tip(t.Context(), "trunk"))+must(r.Tip(t.Context(), "loam/x")), tip)
}

func TestRemoteAddressLosesItsCredentials(t *testing.T) {
	equal(t, must(newRemote("https://me:s3cret@git.example/a/b", "")).url, "https://git.example/a/b")
	equal(t, must(newRemote("git@git.example:a/b", "")).url, "git@git.example:a/b")
	for _, address := range []string{"", "--upload-pack=x", "ext::x", "https://me:s3cret/@git.example/a", "ftp://git.example/a"} {
		_, err := newRemote(address, "")
		is(t, err, memory.ErrInvalid)
	}
}

func BenchmarkMarkdownOf1000Pages(b *testing.B) {
	r, dir := checkout(b)
	sh(b, dir, `for i in $(seq 1000); do printf "%2000s" $i >docs/$i.md; done; git add .; git commit -qm pages`)
	for b.Loop() {
		must(r.Markdown(b.Context(), "trunk", "docs"))
	}
}
