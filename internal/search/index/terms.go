package index

import (
	"iter"
	"slices"
	"strings"
)

// Frequency returns the number of docs that hold term.
func (x *Index) Frequency(term string) (docs int) {
	if strings.HasPrefix(term, anyOf) {
		return x.unionFrequency(term)
	}
	for _, g := range x.Segments {
		n, _ := g.dict.summary(term)
		docs += int(min(n, SegmentSize)) // only a damaged file says more
	}
	return docs
}

// AppendPostings appends term's postings, in order of doc.
func (x *Index) AppendPostings(to []Posting, term string) []Posting {
	to = slices.Grow(to, x.mostHolding(term)) // growing by steps would cost a new process more than decoding does
	return x.appendPostingsFrom(to, term, 0)
}

// appendPostingsFrom appends term's postings for the doc from and those after it.
func (x *Index) appendPostingsFrom(to []Posting, term string, from uint32) []Posting {
	if strings.HasPrefix(term, anyOf) {
		return x.appendUnion(to, Members(term), from)
	}
	for _, g := range x.Segments[from/SegmentSize:] {
		to = g.dict.appendRange(to, term, from, uint32(len(x.Docs)))
	}
	return to
}

// Terms yields the terms that start with prefix, in no particular order. A term may be yielded more than once.
func (x *Index) Terms(prefix string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, g := range x.Segments {
			for term := range g.dict.withPrefix(prefix) {
				if !yield(strings.Clone(term)) { // the caller may keep it after the file is unmapped
					return
				}
			}
		}
	}
}

// withPrefix yields the terms that start with prefix. One that is both frozen and live is yielded twice.
func (d *dictionary) withPrefix(prefix string) iter.Seq[string] {
	return func(yield func(string) bool) {
		first, _ := d.search(prefix)
		for i := first; i < len(d.entries); i++ {
			term, _ := d.at(i)
			if !strings.HasPrefix(term, prefix) {
				break
			}
			if !yield(term) {
				return
			}
		}
		for term := range d.live {
			if strings.HasPrefix(term, prefix) && !yield(term) {
				return
			}
		}
	}
}
