package index

import (
	"slices"
	"testing"
)

func TestRewrittenMetadataLeavesNoTrace(t *testing.T) {
	var table metadataTable
	table.set(0, nil)
	if len(table.spans) > 0 {
		t.Errorf("a doc without metadata takes %d spans", len(table.spans))
	}
	table.set(1, []Fingerprint{3, 5})
	table.set(2, []Fingerprint{7})
	table.set(2, []Fingerprint{7})
	table.set(1, []Fingerprint{4})
	if want := []Fingerprint{0, 0, 7, 4}; !slices.Equal(table.prints, want) {
		t.Errorf("the table holds %v, want %v", table.prints, want)
	}
	for doc, want := range [][]Fingerprint{nil, {4}, {7}, nil} {
		if got := table.of(doc); !slices.Equal(got, want) {
			t.Errorf("doc %d has %v, want %v", doc, got, want)
		}
	}
}
