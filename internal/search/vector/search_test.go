package vector

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"
)

// A subjects makes vectors that are each about two of some subjects.
type subjects struct {
	random *rand.Rand
	all    [][]float32
}

func newSubjects(seed uint64) *subjects {
	s := &subjects{random: rand.New(rand.NewPCG(seed, 1))}
	for range 300 {
		s.all = append(s.all, s.noise())
	}
	return s
}

func (s *subjects) noise() []float32 {
	v := make([]float32, 120) // not a multiple of 32, so that rows are padded
	for i := range v {
		v[i] = float32(s.random.NormFloat64())
	}
	return v
}

func (s *subjects) next() []float32 {
	v, first, second := s.noise(), s.all[s.random.IntN(len(s.all))], s.all[s.random.IntN(len(s.all))]
	for i := range v {
		v[i] = 0.7*v[i] + first[i] + 0.5*second[i]
	}
	return v
}

// fill adds the owners from first up to end, in random order. One in five has three passages.
func (s *subjects) fill(t *Table, first, end int) {
	for _, i := range s.random.Perm(end - first) {
		passages := [][]float32{s.next()}
		if i%5 == 0 {
			passages = append(passages, s.next(), s.next())
		}
		t.Add(uint32(first+i), Encode(passages), nil)
	}
}

// scan returns every owner that accept allows, closest first.
func scan(q *Query, tables []*Table, owners int, accept func(uint32) bool) (all []Neighbour) {
	cosines := slices.Repeat([]float32{-1}, owners)
	for _, t := range tables {
		t.Raise(cosines, q)
	}
	for owner, cosine := range cosines {
		if cosine > -1 && accept(uint32(owner)) {
			all = append(all, Neighbour{uint32(owner), cosine})
		}
	}
	slices.SortFunc(all, func(a, b Neighbour) int { return cmp.Compare(b.Cosine, a.Cosine) })
	return all
}

func anyOwner(uint32) bool { return true }

func TestNearestAgreesWithAScanUnderEveryFilter(t *testing.T) {
	s := newSubjects(1)
	tables := []*Table{{}, {}, {}, {}}
	s.fill(tables[0], 0, 9000)
	s.fill(tables[2], 9000, 14990)
	s.fill(tables[3], 14990, 15001) // too few to have codes

	var search Search
	// Where the shortlist has room for all that are allowed, none may be missed.
	for _, c := range []struct{ oneIn, percent int }{{1, 98}, {10, 99}, {300, 100}, {5000, 100}} {
		accept := func(owner uint32) bool { return int(owner)%c.oneIn == 0 }
		var kept, wanted int
		for range 20 {
			q := NewQuery(s.next())
			all := scan(q, tables, 15001, accept)
			want := all[:min(10, len(all))]
			search.Start(q, tables)
			got := search.Nearest(10, accept)
			// Those found must be among all, with the same cosines and in the same order.
			same := slices.DeleteFunc(slices.Clone(all), func(n Neighbour) bool { return !slices.Contains(got, n) })
			if len(got) != len(want) || !slices.Equal(got, same) {
				t.Fatalf("one in %d: got %v, want %v", c.oneIn, got, want)
			}
			wanted += len(want)
			kept += len(slices.DeleteFunc(same, func(n Neighbour) bool { return !slices.Contains(want, n) }))
		}
		if 100*kept < c.percent*wanted {
			t.Errorf("one in %d: kept %d of %d", c.oneIn, kept, wanted)
		}
	}
	search.Start(NewQuery([]float32{1, 2}), tables)
	if got := search.Nearest(10, anyOwner); len(got) > 0 {
		t.Errorf("a query of another width found %v", got)
	}
}

func TestALongMemoryDoesNotCrowdOutTheRest(t *testing.T) {
	var table Table
	table.Add(0, Encode(slices.Repeat([][]float32{{3, 4}}, 4096)), nil)
	for owner := range uint32(64) {
		table.Add(1+owner, Encode([][]float32{{3, -1 - float32(owner)}}), nil)
	}
	var search Search
	search.Start(NewQuery([]float32{3, 4}), []*Table{&table})
	got := search.Nearest(3, anyOwner)
	if len(got) != 3 || got[0].Owner != 0 || got[1].Owner != 1 || got[2].Owner != 2 {
		t.Errorf("got %v", got)
	}
}

func TestTheWidestCodesDoNotOverflow(t *testing.T) {
	var table Table
	v := slices.Repeat([]float32{-1}, maxDims)
	table.Add(0, Encode(slices.Repeat([][]float32{v}, 32)), nil)
	var search Search
	search.Start(NewQuery(v), []*Table{&table})
	if search.scores[0] != 64512 {
		t.Errorf("the query's own code scores %d", search.scores[0])
	}
}

func TestSelectLeavesNoTraceOfTheOtherRows(t *testing.T) {
	s := newSubjects(3)
	var all, want Table
	var rows []int32
	for owner := range uint32(200) {
		data := Encode([][]float32{s.next()})
		all.Add(owner, data, nil)
		if owner%7 != 0 {
			want.Add(owner, data, nil)
			rows = append(rows, int32(owner))
		}
	}
	if got := all.Select(rows); len(got.Codes) != 160*128/8 || !slices.Equal(got.Codes, want.Codes) {
		t.Error("the codes are not those of a table that never had the other rows")
	}
}
