package index

import (
	"math"
	"math/bits"
	"slices"
	"strings"
	"sync"
)

const (
	// A term is common if one doc in commonShare holds it, and at least leastCommon docs.
	commonShare = 128
	leastCommon = 256
	// commonBytesPerDoc bounds the memory that an index spends on its common terms.
	commonBytesPerDoc = 48
)

// WindowSize is the number of docs in a Window.
const WindowSize = 4096

// A Window is a set of neighbouring docs, with a bit for each.
type Window [WindowSize / 64]uint64

// Add adds a doc to the window that it falls in.
func (w *Window) Add(doc uint32) { w[doc%WindowSize/64] |= 1 << (doc % 64) }

// Has reports whether a doc is in the window that it falls in.
func (w *Window) Has(doc uint32) bool { return w[doc%WindowSize/64]>>(doc%64)&1 != 0 }

// rankEvery is the number of docs for each entry of [Common.ranks].
const rankEvery = 256

// A Common is a term's postings in a form that ranking need not read whole. It can look up one doc or
// one session, and intersect terms 64 docs at a time. It is made when the term is first searched for,
// and is never saved.
type Common struct {
	// Windows holds the docs that have the term.
	Windows []Window
	// Sessions is the number of sessions that have it.
	Sessions int
	// BySession is the term's count in each session, up to 255. See [Common.CountInSession].
	BySession []uint8
	// ShortestDoc and ShortestSession bound the term's score. No text that has the term n times
	// is shorter than their element n.
	ShortestDoc, ShortestSession []uint32

	docs        int               // the number of docs that have been read
	repeats     []uint16          // see [Common.RepeatsIn]
	repeatsFrom []uint32          // where in repeats each window starts
	counts      []uint8           // the count in each doc that has the term, in order
	ranks       []uint32          // where in counts each run of rankEvery docs starts
	overflow    map[uint32]uint32 // what a session's count has over 255
}

// Has reports whether a doc has the term.
func (c *Common) Has(doc uint32) bool {
	return c.Windows[doc/WindowSize].Has(doc)
}

// CountIn returns the term's count in a doc that has it.
func (c *Common) CountIn(doc uint32) uint32 {
	window, word := &c.Windows[doc/WindowSize], doc%WindowSize/64
	rank := int(c.ranks[doc/rankEvery]) + bits.OnesCount64(window[word]&(1<<(doc%64)-1))
	for _, earlier := range window[word-word%(rankEvery/64) : word] {
		rank += bits.OnesCount64(earlier)
	}
	return uint32(c.counts[rank])
}

// RepeatsIn returns the docs of a window that have the term more than once, by their places in it.
func (c *Common) RepeatsIn(window int) []uint16 {
	switch last := len(c.repeatsFrom) - 1; {
	case window < last:
		return c.repeats[c.repeatsFrom[window]:c.repeatsFrom[window+1]]
	case window == last:
		return c.repeats[c.repeatsFrom[window]:]
	}
	return nil
}

// CountInSession returns the term's count in a session.
func (c *Common) CountInSession(session uint32) uint32 {
	count := uint32(c.BySession[session])
	if count == math.MaxUint8 {
		count += c.overflow[session]
	}
	return count
}

// catchUp adds the docs that x has gained since the last call, given the term's postings for them.
func (c *Common) catchUp(x *Index, postings []Posting) {
	c.docs = len(x.Docs)
	c.Windows = lengthen(c.Windows, c.docs/WindowSize+1)
	c.BySession = lengthen(c.BySession, len(x.Sessions))
	c.counts = slices.Grow(c.counts, len(postings))
	for _, p := range postings {
		for len(c.ranks) <= int(p.Doc/rankEvery) {
			c.ranks = append(c.ranks, uint32(len(c.counts)))
		}
		c.Windows[p.Doc/WindowSize].Add(p.Doc)
		c.counts = append(c.counts, uint8(p.Count))
		if p.Count > 1 {
			for len(c.repeatsFrom) <= int(p.Doc/WindowSize) {
				c.repeatsFrom = append(c.repeatsFrom, uint32(len(c.repeats)))
			}
			c.repeats = append(c.repeats, uint16(p.Doc%WindowSize))
		}
		d := x.Docs[p.Doc]
		c.ShortestDoc = noteLength(c.ShortestDoc, p.Count, uint32(d.Length))
		if d.Session != 0 {
			// A session only grows, so its length now is a bound for ever.
			c.ShortestSession = noteLength(c.ShortestSession, c.addToSession(d.Session, p.Count), x.Sessions[d.Session].Length)
		}
	}
}

// addToSession adds to the term's count in a session, and returns the new count.
func (c *Common) addToSession(session, count uint32) uint32 {
	if c.BySession[session] == 0 {
		c.Sessions++
	}
	count += c.CountInSession(session)
	c.BySession[session] = uint8(min(count, math.MaxUint8))
	if count > math.MaxUint8 {
		if c.overflow == nil {
			c.overflow = map[uint32]uint32{}
		}
		c.overflow[session] = count - math.MaxUint8
	}
	return count
}

func noteLength(shortest []uint32, count, length uint32) []uint32 {
	for len(shortest) <= int(count) {
		shortest = append(shortest, math.MaxUint32)
	}
	shortest[count] = min(shortest[count], length)
	return shortest
}

// lengthen pads s with zero values to the length n.
func lengthen[T any](s []T, n int) []T { return append(s, make([]T, n-len(s))...) }

func (c *Common) size() int64 {
	return int64(cap(c.Windows)*WindowSize/8 + 2*cap(c.repeats) + cap(c.BySession) + cap(c.counts) +
		4*(cap(c.repeatsFrom)+cap(c.ranks)+cap(c.ShortestDoc)+cap(c.ShortestSession)))
}

// commonTerms holds the common terms that have been searched for. Readers of an index share it.
type commonTerms struct {
	mu       sync.Mutex
	searches int64
	byTerm   map[string]*Common
	bytes    int64
	groups   Groups
	postings []Posting // working space
}

// NoteSearch counts a search of x, for the sake of [Index.Common].
func (x *Index) NoteSearch() {
	x.common.mu.Lock()
	defer x.common.mu.Unlock()
	x.common.searches++
}

// Common returns a term's Common, which is valid until x changes. It returns nil if few docs have the term.
// It also does until the second search, since making one costs more than it saves a process that asks once.
func (x *Index) Common(term string) *Common {
	t := &x.common
	t.mu.Lock()
	defer t.mu.Unlock()
	c := t.byTerm[term]
	if c == nil {
		if t.searches < 2 || min(x.mostHolding(term), len(x.Docs)) < max(leastCommon, len(x.Docs)/commonShare) {
			return nil
		}
		t.shrinkTo(commonBytesPerDoc * int64(len(x.Docs)))
		if t.byTerm == nil {
			t.byTerm = map[string]*Common{}
		}
		c = new(Common)
		t.byTerm[strings.Clone(term)] = c
	}
	if c.docs < len(x.Docs) {
		t.postings = x.appendPostingsFrom(t.postings[:0], term, uint32(c.docs))
		t.bytes -= c.size()
		c.catchUp(x, t.postings)
		t.bytes += c.size()
	}
	return c
}

// mostHolding is Frequency without the cost of a union: it counts a doc once for each member of term that it has.
func (x *Index) mostHolding(term string) (docs int) {
	if !strings.HasPrefix(term, anyOf) {
		return x.Frequency(term)
	}
	for _, member := range Members(term) {
		docs += x.Frequency(member)
	}
	return docs
}

// shrinkTo drops terms at random until the rest fit in limit bytes.
func (t *commonTerms) shrinkTo(limit int64) {
	for term, c := range t.byTerm {
		if t.bytes <= limit {
			return
		}
		t.bytes -= c.size()
		delete(t.byTerm, term)
	}
}

func (t *commonTerms) size() int64 {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.bytes + t.groups.size() + 8*int64(cap(t.postings))
}
