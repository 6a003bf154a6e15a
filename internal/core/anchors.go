package core

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/loam-memory/loam/memory"
)

// CleanAnchors checks a masked memory's anchors, and leaves it with a copy of those that it still names.
// So a revision loses the anchors of the words that it drops, and a masked secret does not stay as a name.
func CleanAnchors(m *memory.Memory) error {
	if m.Anchors == nil {
		return nil
	}
	if m.Kind != memory.Fact {
		return Invalid("only a fact can have anchors or cite the code")
	}
	a := m.Anchors.Clone()
	if len(a.Items) > memory.MaxAnchors {
		return TooLarge("the fact has %d anchors; the limit is %d", len(a.Items), memory.MaxAnchors)
	}
	var err error
	check := func(values ...string) {
		for _, value := range values {
			err = cmp.Or(err, CheckText("anchor", value, memory.MaxRefBytes))
		}
	}
	check(a.Repository, a.Commit)
	for _, item := range a.Items {
		check(string(item.Kind), item.Name, item.Path, item.Hash)
	}
	a.Items = slices.DeleteFunc(a.Items, func(item memory.Anchor) bool {
		return item.Kind != memory.AnchorCite && !strings.Contains(m.Text, item.Name)
	})
	m.Anchors = a
	return err
}

// AnchorCache returns the folder of a cache where the checks of anchors are kept. They hold names
// from facts, so an erasure removes it.
func AnchorCache(cacheDir string) string { return filepath.Join(cacheDir, "anchors") }
