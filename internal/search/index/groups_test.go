package index

import (
	"testing"

	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

func TestGroupsBoundADocThatChangesLater(t *testing.T) {
	x := newIndex()
	fact := &store.Record{Memory: memory.Memory{Kind: memory.Fact, Status: memory.Active, Text: "We deploy on Fridays.", Importance: 2}}
	doc := x.add(new(writer), analyzed{Record: fact})
	x.update(doc, fact)
	if g := x.Groups().Others; g.MostImportance != 2 || g.MayHaveSpeaker || !g.Windows[0].Has(0) {
		t.Fatalf("at first, got %+v", g)
	}

	fact.Importance, fact.Speaker = 5, "Ana"
	x.update(doc, fact)
	if g := x.Groups().Others; g.MostImportance != 5 || !g.MayHaveSpeaker {
		t.Errorf("after the change, got %+v", g)
	}
}
