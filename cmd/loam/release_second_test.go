package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/memory"
)

// From format 2 on, a release's store has a tenant named second, with what that format added. A
// folder beside the store holds that tenant's export, and the folder and the server that it synced with.

// newSecondTenant returns a release whose home is a repository with the scope team.
func newSecondTenant(t *testing.T, store string) *release {
	r := newRelease(t, store)
	write(t, r.home, "loam/config.yaml", fmt.Sprintf("store: %q\ntenant: second\n", store))
	write(t, r.home, "app.yaml", "name: shop\ntimeout: 30\n")
	commit := command(r.home, "sh", "-ec", `git init --initial-branch=main; git config loam.scope team; git add app.yaml
		git -c user.name=ana -c user.email=ana@localhost commit -m app`)
	commit.Env = append(commit.Env, "GIT_AUTHOR_DATE=2026-01-01T00:00:00Z", "GIT_COMMITTER_DATE=2026-01-01T00:00:00Z") // for the same hash
	r.output(commit)
	return r
}

func (r *release) syncWith(server *node) syncResult {
	r.Helper()
	return ask[syncResult](r, "sync", "--server", server.URL, "--yes")
}

func (r *release) reviewed() (ids []string) {
	for _, item := range ask[struct{ Items []struct{ ID, Kind string } }](r, "review").Items {
		if item.Kind == "update" {
			ids = append(ids, item.ID)
		}
	}
	return ids
}

func fillSecondTenant(t *testing.T, store, folder string) {
	r := newSecondTenant(t, store)
	r.remember("Staging listens on port 8080", "--at", "2026-01-05")
	r.remember("Staging listens on port 9090", "--at", "2026-02-05")
	r.loam("upkeep")
	r.loam("review", "dismiss", r.reviewed()[0], "--reason", "it has both")
	r.remember("The build pipeline runs on CircleCI", "--at", "2026-01-05")
	r.remember("The build pipeline moved to GitHub Actions", "--at", "2026-02-05")
	r.write("supersede", r.remember("Lunch is at noon"), "--by", r.remember("We eat at one"))
	r.write("used", r.remember("Requests give up quickly", "--cite", "app.yaml:2", "--metadata", "ticket=412"))
	r.write("conversation", "add", "--session", "chat", "--learn", "From now on write shell scripts in POSIX sh.", "Understood.")
	write(t, r.home, "NOTES.md", "# Notes\n\n- Prices are whole cents\n")
	r.loam("import", "NOTES.md")
	erased := r.remember("Forget me")
	r.loam("upkeep")

	team := newRelease(t, filepath.Join(t.TempDir(), "team.db"))
	server := team.startNode()
	sync := func() {
		r.loam("sync", "--yes")
		r.syncWith(server)
	}
	sync()
	r.write("erase", erased, "--yes")
	sync()
	sync()

	equal(t, os.CopyFS(filepath.Join(folder, "synced"), os.DirFS(filepath.Join(r.home, ".loam"))), nil)
	team.loam("backup", filepath.Join(folder, "server.db"))
	write(t, folder, "export.jsonl", r.loam("export"))
}

func checkSecondTenant(t *testing.T, store, folder string) {
	if filepath.Base(filepath.Dir(folder)) == "v1" {
		return
	}
	r := newSecondTenant(t, store)
	kept := t.TempDir()
	equal(t, os.CopyFS(kept, os.DirFS(folder)), nil)
	equal(t, strings.Split(r.loam("export"), "\n"), strings.Split(r.exec("cat", filepath.Join(kept, "export.jsonl")), "\n"))
	first := func(arguments ...string) memory.Memory {
		return ask[loam.Page](r, arguments...).Memories[0]
	}

	equal(t, len(r.reviewed()), 1) // the other update was dismissed
	newer := map[string]int{}
	for _, m := range ask[loam.Recalled](r, "recall", "CircleCI pipeline, staging port").Results {
		newer[m.Text] = len(m.Newer)
	}
	equal(t, []int{newer["The build pipeline runs on CircleCI"], newer["Staging listens on port 8080"]}, []int{1, 0})
	equal(t, first("list", "--metadata", "ticket=412").Text, "Requests give up quickly")
	equal(t, strings.Contains(first("profile").Text, "POSIX sh"), true)

	// Both peers are remembered: nothing moves until something changes, and then only that.
	equal(t, os.Rename(filepath.Join(kept, "synced"), filepath.Join(r.home, ".loam")), nil)
	server := newRelease(t, filepath.Join(kept, "server.db")).startNode()
	equal(t, []syncResult{ask[syncResult](r, "sync"), r.syncWith(server)}, []syncResult{{}, {}})
	r.remember("A new fact")
	equal(t, []syncResult{ask[syncResult](r, "sync"), r.syncWith(server)}, []syncResult{{Sent: 1}, {Sent: 1}})

	write(t, r.home, "app.yaml", "name: shop\ntimeout: 20\n")
	equal(t, first("verify").Stale, []memory.Stale{{Name: "app.yaml:2", Why: "changed"}})
	r.loam("upkeep")
	equal(t, len(ask[loam.Page](r, "list", "--tag", "learned").Memories), 1)
	equal(t, ask[loam.Checkup](r, "doctor").Problems, []loam.Finding{})
}
