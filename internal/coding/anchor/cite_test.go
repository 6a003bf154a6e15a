package anchor

import (
	"strings"
	"testing"

	"github.com/loam-memory/loam/memory"
)

func TestAnIgnoredFileIsNeverHashed(t *testing.T) {
	r := newRepo(t, shop)
	if _, err := r.Cite(r.Context(), ".env:1"); err == nil || !strings.Contains(err.Error(), "git ignores it") {
		t.Errorf("citing it: got %v, want an error that says that git ignores it", err)
	}
	theirs := &memory.Anchors{Items: []memory.Anchor{{Kind: memory.AnchorCite, Name: ".env:1", Path: ".env", Hash: "1:0"}}}
	if cites := r.Recite(r.Context(), theirs); len(cites) != 0 {
		t.Errorf("confirming another person's cite of it: got %v, want no cites", cites)
	}
}
