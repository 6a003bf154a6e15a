package vector

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestStoredVectorsKeepTheirCosines(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, dims := range []int{1, 31, 384, maxDims} {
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
			table.Add(uint32(owner), Encode([][]float32{a, b}), nil)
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
	table.Add(0, Encode([][]float32{{3, 4}}), nil)
	for _, data := range []string{"", "\x02", "\x00\x00x", "\x02\x00xyz", "\xff\xffx", string(Encode([][]float32{make([]float32, 40)}))} {
		if table.Add(1, []byte(data), nil) || len(table.Rows) != 1 {
			t.Errorf("%q was added", data)
		}
	}
	for _, vectors := range [][][]float32{{{}}, {{0, 0}}, {{1}, {1, 2}}, {{float32(math.NaN())}}, {{float32(math.Inf(1))}}, {make([]float32, maxDims+1)}} {
		if Check(vectors) == nil {
			t.Errorf("%.20v passed the check", vectors)
		}
	}
}

func FuzzStoredVectors(f *testing.F) {
	f.Add(Encode([][]float32{{3, 4}, {0, 0}}), Encode([][]float32{{-1, 2}}))
	f.Add([]byte("\x01\x00\x80"), []byte("\xff\xffx"))
	f.Fuzz(func(t *testing.T, first, second []byte) {
		var table Table
		for owner, data := range [][]byte{first, second} {
			rows, values := len(table.Rows), len(table.Values)
			if !table.Add(uint32(owner), data, nil) && (len(table.Rows) != rows || len(table.Values) != values) {
				t.Fatal("what was refused changed the table")
			}
		}
		if len(table.Rows) == 0 {
			return
		}
		// The first row is its own nearest.
		query := make([]float32, len(table.Values)/len(table.Rows))
		for i := range query {
			query[i] = float32(table.Values[i])
		}
		cosines := make([]float32, 2)
		table.Raise(cosines, NewQuery(query))
		if own := cosines[table.Rows[0].Owner]; !(max(cosines[0], cosines[1]) < 1.001) || own < 0.999 && Check([][]float32{query}) == nil {
			t.Errorf("the cosines are %v", cosines)
		}
	})
}
