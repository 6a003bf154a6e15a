package index

import "github.com/loam-memory/loam/internal/search/vector"

// Tables returns the vectors of each segment.
func (x *Index) Tables() []*vector.Table {
	tables := make([]*vector.Table, len(x.Segments))
	for i, g := range x.Segments {
		tables[i] = &g.Vectors
	}
	return tables
}

// Closest returns the highest cosine between q and a doc's passages, or -1 if it has none.
func (x *Index) Closest(doc int, q *vector.Query) float32 {
	if !x.HasPassages(doc) {
		return -1
	}
	g := x.SegmentOf(doc)
	return g.Vectors.Closest(int(g.vectorEnds[doc%SegmentSize])-1, q)
}

// HasPassages reports whether a doc has a vector. One that the model could not read is [Embedded], but has none.
func (x *Index) HasPassages(doc int) bool {
	ends, at := x.SegmentOf(doc).vectorEnds, doc%SegmentSize
	return at < len(ends) && ends[at] != 0
}

// addVector adds a doc's encoded passages. It reports false if they are damaged or do not fit.
func (g *Segment) addVector(doc int, data []byte, centre vector.Centre) bool {
	first := len(g.Vectors.Rows)
	added := g.Vectors.Add(uint32(doc), data, centre)
	g.noteRows(first)
	return added
}

// setVectors replaces the segment's vectors.
func (g *Segment) setVectors(t vector.Table) {
	g.Vectors, g.vectorEnds = t, nil
	g.noteRows(0)
}

// noteRows brings vectorEnds up to date with the rows from first on.
func (g *Segment) noteRows(first int) {
	for row := first; row < len(g.Vectors.Rows); row++ {
		at := int(g.Vectors.Rows[row].Owner % SegmentSize)
		g.vectorEnds = lengthen(g.vectorEnds, max(at+1, len(g.vectorEnds)))
		g.vectorEnds[at] = uint32(row + 1)
	}
}
