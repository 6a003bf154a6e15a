package index

import (
	"iter"
	"math"

	"github.com/loam-memory/loam/internal/search/vector"
)

// SegmentSize is the number of docs in every segment but the last.
const SegmentSize = 1 << 16

// A Segment holds everything that is known of one range of docs, except their rows in the
// fixed-size tables. It is saved, with those rows, as a file of its own. So a change to a doc, even
// its erasure, rewrites one file, whatever the size of the shard.
//
// Docs and symbols have the same numbers in every segment of an index.
type Segment struct {
	// Vectors holds the passages of the docs that the index's Source has a vector for.
	Vectors vector.Table
	// vectorEnds says where each doc's rows end, or holds 0 if it has none. Docs are counted from the segment's first.
	vectorEnds []uint32

	mentions []Mention
	dict     dictionary
	// names holds the names that the segment's docs use. See [dictionary.listSymbol].
	names      dictionary
	lifecycles []lifecycle
	phases     []phase
	metadata   metadataTable // by doc, counted from the segment's first
	digests    []uint32      // likewise; see digestOf
	days       dayRange

	// saved describes the file that holds the segment as it is. It is nil after any change.
	saved *segmentFile
	// origin is the file that the segment was mapped from, if any.
	origin *mappedFile
}

// A dayRange is the first and the last day of some docs.
type dayRange struct{ First, Last int32 }

var noDays = dayRange{First: math.MaxInt32, Last: math.MinInt32}

func (r *dayRange) include(day int32) {
	r.First = min(r.First, day)
	r.Last = max(r.Last, day)
}

func newSegment() *Segment {
	return &Segment{lifecycles: []lifecycle{endless}, days: noDays}
}

// SegmentOf returns the segment that holds a doc.
func (x *Index) SegmentOf(doc int) *Segment { return x.Segments[doc/SegmentSize] }

// change returns the segment that holds a doc, and notes that its file is out of date.
func (x *Index) change(doc int) *Segment {
	g := x.SegmentOf(doc)
	g.saved = nil
	return g
}

// docsOf returns the range of the docs in segment i.
func (x *Index) docsOf(i int) (first, end int) {
	return i * SegmentSize, min((i+1)*SegmentSize, len(x.Docs))
}

// docsWhere yields the docs of the segments that pass a test, in order. It leaves out erased docs.
func (x *Index) docsWhere(passes func(*Segment) bool) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, g := range x.Segments {
			if !passes(g) {
				continue
			}
			for doc, end := x.docsOf(i); doc < end; doc++ {
				if x.Docs[doc].Kind != Erased && !yield(doc) {
					return
				}
			}
		}
	}
}

// Days returns the first and the last day of x's docs. If it has none, first is after last.
func (x *Index) Days() (first, last int32) {
	all := x.days()
	return all.First, all.Last
}

func (x *Index) days() dayRange {
	all := noDays
	for _, g := range x.Segments {
		all = dayRange{min(all.First, g.days.First), max(all.Last, g.days.Last)}
	}
	return all
}

// DocsAround yields the docs of each segment whose first and last day pass a test, in order.
func (x *Index) DocsAround(passes func(firstDay, lastDay int32) bool) iter.Seq[int] {
	return x.docsWhere(func(g *Segment) bool { return passes(g.days.First, g.days.Last) })
}

// freeze packs the segment's dictionaries.
func (g *Segment) freeze() {
	g.dict.freeze()
	g.names.freeze()
}

// Mentions yields the dates that the docs speak of, in order of doc.
func (x *Index) Mentions() iter.Seq[Mention] {
	return func(yield func(Mention) bool) {
		for _, g := range x.Segments {
			for _, m := range g.mentions {
				if !yield(m) {
					return
				}
			}
		}
	}
}

// Passages returns the number of vectors that x holds.
func (x *Index) Passages() (n int) {
	for _, g := range x.Segments {
		n += len(g.Vectors.Rows)
	}
	return n
}
