package loam_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/memory"
)

var (
	fileAnchor = memory.Anchor{Kind: memory.AnchorPath, Name: "retry.py", Path: "jobs/retry.py"}
	nameAnchor = memory.Anchor{Kind: memory.AnchorName, Name: "backoff_delay", Path: "lib/wait.py"}
	citeAnchor = memory.Anchor{Kind: memory.AnchorCite, Name: "app.yaml:2", Path: "app.yaml", Hash: "3:00000000000000ff"}
)

func (w world) anchored(text string, items ...memory.Anchor) memory.Memory {
	w.Helper()
	return w.store(loam.Draft{Text: text, Anchors: &memory.Anchors{Repository: "r", Items: items}}).Memory
}

func TestARevisionKeepsCitesAndTheAnchorsThatItStillNames(t *testing.T) {
	onEachDriver(t, func(w world) {
		first := w.anchored("retry.py calls backoff_delay", fileAnchor, nameAnchor, citeAnchor)
		next := w.supersede(first.ID, loam.Revision{Text: "retry.py does not wait"})
		w.equal(w.get(next.ID).Anchors, &memory.Anchors{Repository: "r", Items: []memory.Anchor{fileAnchor, citeAnchor}})
	})
}

func TestAMaskedSecretDoesNotStayAsAnAnchor(t *testing.T) {
	w := onSQLite(t, loam.Options{})
	secret := memory.Anchor{Kind: memory.AnchorName, Name: "fake_0123456789abcdef", Path: "a.sh"}
	w.equal(w.anchored("export API_TOKEN=fake_0123456789abcdef", secret).Anchors.Items, []memory.Anchor{})
}

func TestAFilterByFileFollowsAnchorsAsTheyChange(t *testing.T) {
	onEachDriver(t, func(w world) {
		about := func(file string) []string { return w.list(loam.Filter{Scope: api, File: file}) }
		id := w.anchored("See retry.py", fileAnchor).ID
		w.anchored("Keep jobs/ small", memory.Anchor{Kind: memory.AnchorPath, Name: "jobs/", Path: "jobs"})
		w.equal([]int{len(about("jobs/retry.py")), len(about("jobs/")), len(about("jobs/other.py")), len(about("job"))}, []int{2, 2, 1, 0})
		w.set(id, loam.Changes{Anchors: &memory.Anchors{Repository: "r", Items: []memory.Anchor{citeAnchor}}})
		w.equal([][]string{about("app.yaml"), about("jobs")}, [][]string{{"See retry.py"}, {"Keep jobs/ small"}})
	})
}

func TestAnErasureClearsTheCacheOfChecks(t *testing.T) {
	cache := t.TempDir()
	w := onSQLite(t, loam.Options{CacheDir: cache})
	kept := filepath.Join(core.AnchorCache(cache), "check")
	w.ok(os.MkdirAll(filepath.Dir(kept), 0o700))
	w.ok(os.WriteFile(kept, []byte("retry.py"), 0o600))
	w.erase(ids(w.note("See retry.py")))
	w.refused(errOf(os.Stat(kept)), os.ErrNotExist)
}
