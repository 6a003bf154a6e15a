package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// says reports whether a command prints a phrase, on either stream.
func (p cloneOwner) says(phrase string, args ...string) bool {
	p.t.Helper()
	out, err := p.command(binary, args...).CombinedOutput()
	if err != nil {
		p.t.Fatalf("%s ran %q: %v\n%s", p.name, args, err, out)
	}
	return strings.Contains(string(out), phrase)
}

func TestCommandsSayWhatIsLeftToDoWithTheFolder(t *testing.T) {
	const (
		toSync   = "this repository shares facts in .loam"
		toCommit = "commit .loam before you pull"
		toErase  = ".loam may still hold what was erased"
	)
	ana, bo := twoClones(t)
	check := func(p cloneOwner, want bool, phrase string, args ...string) {
		t.Helper()
		if got := p.says(phrase, args...); got != want {
			t.Errorf("%s ran %q: says %q is %v, want %v", p.name, args, phrase, got, want)
		}
	}

	check(bo, false, toSync, "recall", "staging")
	id := ana.write("remember", "Staging listens on port 9090")
	check(ana, false, toCommit, "sync", "--dry-run")
	check(ana, true, toCommit, "sync")
	ana.commit()
	ana.git("push", "--quiet")

	bo.git("pull", "--quiet")
	check(bo, true, toSync, "recall", "staging")
	check(bo, true, toSync, "doctor")
	check(bo, true, toSync, "setup", "cursor", "--dry-run")
	check(bo, false, toCommit, "sync")
	check(bo, false, toSync, "recall", "zebras")
	check(bo, false, toSync, "doctor")

	check(ana, true, toErase, "erase", id, "--yes")
}

func TestAConflictSaysWhyAndShowsWhatDismissingBringsBack(t *testing.T) {
	ana, bo := twoClones(t)
	shared := t.TempDir()
	ana.write("remember", "Staging is on port 80", "--key", "port")
	bo.write("remember", "Staging is on port 81", "--key", "port")
	ana.sync(shared)
	bo.sync(shared)
	want := "one key was given two values, in two places, and the later value holds"
	if got := bo.loam("review"); !strings.Contains(got, want) {
		t.Errorf("the review is\n%s\nwant %q in it", got, want)
	}

	item := strings.Fields(bo.loam("review"))[0]
	if got := bo.loam("review", "dismiss", item); !strings.Contains(got, "  Staging is on port 80\n") {
		t.Errorf("dismissing printed\n%s\nwant the text that lost, with no key", got)
	}
}

func TestMendingAFactsPathKeepsItsMetadataAndExpiry(t *testing.T) {
	ana, _ := twoClones(t)
	if err := os.WriteFile(filepath.Join(ana.dir, "retry.py"), []byte("def retry(): pass\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	ana.commit()
	id := ana.write("remember", "Retries are in retry.py", "--metadata", "team=ops", "--expires", "30d")
	ana.git("mv", "retry.py", "backoff.py")
	ana.commit()
	ana.loam("review", "accept", id+"-stale")
	got := ana.loam("list", "--metadata", "team=ops", "--json")
	if !strings.Contains(got, "Retries are in backoff.py") || !strings.Contains(got, `"expires_at"`) {
		t.Errorf("the list is %s, want the mended fact with its expiry", got)
	}
}
