package vector

import (
	"cmp"
	"math"
	"slices"

	"github.com/loam-memory/loam/internal/encoder/simd"
)

// The shortlist has leastRescored rows, and rescoredPerResult more for each result that is wanted.
const (
	leastRescored     = 250
	rescoredPerResult = 5
)

// A Search finds the owners that are closest to a query, without working out every cosine. It scores
// each row by its code, and then works out the cosines of those that score highest.
//
// The zero Search is ready for [Search.Start], and can be used again to save allocating.
type Search struct {
	query  *Query
	tables []*Table
	scores []uint16 // of each table's coded rows in turn

	signTables []byte
	shortlist  shortlist
}

// A Neighbour is an owner, and the cosine of its closest passage.
type Neighbour struct {
	Owner  uint32
	Cosine float32
}

// Start scores the rows of some tables, which must have no owner in common. It leaves out any that differs
// from q in width.
func (s *Search) Start(q *Query, tables []*Table) {
	s.Stop()
	s.query = q
	s.signTables = q.appendSignTables(s.signTables[:0])
	for _, t := range tables {
		if t.width() != len(q.values) {
			continue
		}
		s.tables = append(s.tables, t)
		if first, n := len(s.scores), t.coded(); n > 0 {
			s.scores = slices.Grow(s.scores, n)[:first+n]
			simd.LookUp(s.scores[first:], s.signTables, t.Codes)
		}
	}
}

// Stop lets go of the query and the tables.
func (s *Search) Stop() {
	s.query, s.tables, s.scores = nil, nil, s.scores[:0]
}

// Nearest returns the k closest owners of those that accept allows, closest first. Their cosines are
// exact, but now and then one is missed. Only allowed rows count towards the shortlist, so a filter
// makes that less likely. There are fewer than k only if no more are allowed.
func (s *Search) Nearest(k int, accept func(owner uint32) bool) []Neighbour {
	for size := leastRescored + rescoredPerResult*k; ; size *= 4 {
		s.fillShortlist(size, accept)
		found := s.rescore(accept)
		// A few owners with very many passages can fill the shortlist.
		if len(found) >= k || s.shortlist.held < size {
			return found[:min(k, len(found))]
		}
	}
}

func (s *Search) fillShortlist(size int, accept func(owner uint32) bool) {
	list := &s.shortlist
	list.reset(size, min(math.MaxUint16, len(s.signTables)/16*math.MaxInt8))
	rest := s.scores
	for table, t := range s.tables {
		scores := rest[:t.coded()]
		rest = rest[len(scores):]
		for row := list.next(scores, 0); row < len(scores); row = list.next(scores, row+1) {
			if accept(t.Rows[row].Owner) {
				list.add(entry{row: uint32(row), table: uint16(table), score: scores[row]})
			}
		}
	}
}

// rescore returns the owners of the shortlisted rows, and of the allowed rows that have no code yet, closest first.
func (s *Search) rescore(accept func(owner uint32) bool) []Neighbour {
	found := make([]Neighbour, 0, s.shortlist.held)
	measure := func(t *Table, row int) {
		if owner := t.Rows[row].Owner; len(found) == 0 || found[len(found)-1].Owner != owner {
			found = append(found, Neighbour{owner, t.Closest(row, s.query)})
		}
	}
	for _, e := range s.shortlist.entries {
		if int(e.score) >= s.shortlist.floor {
			measure(s.tables[e.table], int(e.row))
		}
	}
	for _, t := range s.tables {
		for row := t.coded(); row < len(t.Rows); row++ {
			if accept(t.Rows[row].Owner) {
				measure(t, row)
			}
		}
	}
	slices.SortFunc(found, func(a, b Neighbour) int {
		if a.Cosine != b.Cosine {
			return cmp.Compare(b.Cosine, a.Cosine)
		}
		return cmp.Compare(a.Owner, b.Owner)
	})
	return slices.Compact(found)
}

// A shortlist keeps the rows with the highest scores. Scores are small integers, so counting them takes the place of a heap.
type shortlist struct {
	size    int
	entries []entry // those below the floor have dropped out
	counts  []int32 // by score
	floor   int     // the least score that is still held
	held    int     // how many entries reach the floor
}

type entry struct {
	row          uint32
	table, score uint16
}

func (l *shortlist) reset(size, highestScore int) {
	counts := slices.Grow(l.counts[:0], highestScore+1)[:highestScore+1]
	clear(counts)
	*l = shortlist{size: size, entries: l.entries[:0], counts: counts}
}

// next returns the first row, from some row on, whose score earns it a place. It returns len(scores) if there is none.
func (l *shortlist) next(scores []uint16, from int) int {
	if l.held < l.size {
		return from
	}
	floor := uint16(l.floor)
	for ; from+4 <= len(scores); from += 4 { // nearly all are below it
		if four := scores[from : from+4]; four[0] > floor || four[1] > floor || four[2] > floor || four[3] > floor {
			break
		}
	}
	for from < len(scores) && scores[from] <= floor {
		from++
	}
	return from
}

func (l *shortlist) add(e entry) {
	l.entries = append(l.entries, e)
	l.counts[e.score]++
	l.held++
	for l.held-int(l.counts[l.floor]) >= l.size {
		l.held -= int(l.counts[l.floor])
		l.floor++
	}
}
