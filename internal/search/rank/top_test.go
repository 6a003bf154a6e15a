package rank

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestBestKeepsWhatSortingWould(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 200 {
		b, all := newTopK(1+r.IntN(20), 0), make([]candidate, r.IntN(100))
		for i := range all {
			all[i] = candidate{score: float32(r.IntN(8)), at: r.Int64N(3), doc: int32(i)}
			if b.wants(all[i]) {
				b.add(all[i])
			}
		}
		slices.SortFunc(all, candidate.compare)
		if got, want := b.sorted(), all[:min(b.k, len(all))]; !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}

func TestOneSlip(t *testing.T) {
	for held, want := range map[string]bool{
		"kernel": true, "kernell": true, "kernl": true, "kenrel": true, "kernal": true, "kérnel": true,
		"kennal": false, "kern": false, "kernelss": false, "kenrle": false,
	} {
		if got := oneEditApart("kernel", held, true); got != want {
			t.Errorf("oneSlip(kernel, %s) = %v", held, got)
		}
	}
	if oneEditApart("bread", "broad", false) {
		t.Error("a replaced letter counted where it must not")
	}
}
