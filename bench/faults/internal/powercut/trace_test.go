package powercut

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// outcomes returns each thing that cuts after all the events leave at the name "a", with its runs of one byte shortened.
func outcomes(t *testing.T, trace Trace) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "disk")
	random := rand.New(rand.NewPCG(1, 2))
	seen := map[string]bool{}
	for range 400 {
		if err := trace.Cut(len(trace.events), random, dir); err != nil {
			t.Fatal(err)
		}
		data, err := os.ReadFile(filepath.Join(dir, "a"))
		if err != nil {
			seen["missing"] = true
		} else {
			seen[fmt.Sprintf("%q", slices.Compact(data))] = true
		}
	}
	return strings.Join(slices.Sorted(maps.Keys(seen)), " ")
}

func TestACutKeepsWhatWasSyncedAndAnyPartOfTheRest(t *testing.T) {
	const file = rootNode + 1
	var (
		create     = event{action: relink, node: rootNode, links: []link{{folder: rootNode, name: "a", target: file}}}
		remove     = event{action: relink, node: rootNode, links: []link{{folder: rootNode, name: "a"}}}
		twoSectors = event{action: write, node: file, data: []byte(strings.Repeat("x", sectorSize) + "y")}
		syncFile   = event{action: flush, node: file}
		syncFolder = event{action: flush, node: rootNode}
	)
	allSynced := Trace{events: []event{create, twoSectors, syncFile, syncFolder}}
	for name, c := range map[string]struct {
		trace Trace
		want  string
	}{
		"all synced":         {allSynced, `"xy"`},
		"syncing turned off": {allSynced.WithoutSyncs(), `"" "\x00y" "x" "xy" missing`},
		"only the file":      {Trace{events: []event{create, twoSectors, syncFile}}, `"xy" missing`},
		"only the folder":    {Trace{events: []event{create, twoSectors, syncFolder}}, `"" "\x00y" "x" "xy"`},
		"unsynced removal":   {Trace{events: []event{create, twoSectors, remove}, initial: 2}, `"xy" missing`},
		"synced removal":     {Trace{events: []event{create, twoSectors, remove, syncFolder}, initial: 2}, `missing`},
	} {
		if got := outcomes(t, c.trace); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}
