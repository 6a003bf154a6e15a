package vector

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestStoredVectorsKeepTheirCosines(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, dims := range []int{1, 31, 384, MaxDims} {
		draw := func() []float32 {
			v := make([]float32, dims)
			for i := range v {
				v[i] = float32(random.NormFloat64() * 100)
			}
			return v
		}
		var table Table
		query, want, got := draw(), make([]float64, 300), make([]float32, 300)
		for owner := range want {
			a, b := draw(), draw()
			want[owner], got[owner] = max(Cosine(query, a), Cosine(query, b)), -2
			table.Add(uint32(owner), Encode([][]float32{a, b}))
		}
		table.Raise(got, NewQuery(query))
		for owner := range want {
			if math.Abs(float64(got[owner])-want[owner]) > 0.005 {
				t.Fatalf("in %d dimensions, got cosine %f, want %f", dims, got[owner], want[owner])
			}
		}
	}
}

func TestTheStoredFormIsFixed(t *testing.T) {
	if got := string(Encode([][]float32{{1, -0.5}, {0, 0}})); got != "\x02\x00\x7f\xc0\x00\x00" {
		t.Errorf("got %q", got)
	}
}

func TestWhatDoesNotFitIsRefused(t *testing.T) {
	var table Table
	table.Add(0, Encode([][]float32{{3, 4}}))
	for _, data := range []string{"", "\x02", "\x00\x00x", "\x02\x00xyz", "\xff\xffx", string(Encode([][]float32{make([]float32, 40)}))} {
		if table.Add(1, []byte(data)) || len(table.Rows) != 1 {
			t.Errorf("%q was added", data)
		}
	}
	for _, vectors := range [][][]float32{{{}}, {{0, 0}}, {{1}, {1, 2}}, {{float32(math.NaN())}}, {{float32(math.Inf(1))}}, {make([]float32, MaxDims+1)}} {
		if Check(vectors) == nil {
			t.Errorf("%.20v passed the check", vectors)
		}
	}
}
