package index

import (
	"encoding/binary"
	"maps"
	"slices"
	"sort"
	"strings"
	"unsafe"
)

// A dictionary maps terms to posting lists. Most of it is frozen: sorted and packed into
// tables, which load without parsing. Postings added since the last freeze are live: they are kept
// in a map, and continue the frozen list of the same term.
//
// A posting is a varint of the gap from the previous doc, shifted left by one bit. If the low bit
// is set, a byte follows with the term's count in the doc.
type dictionary struct {
	entries  []entry
	terms    []byte
	postings []byte
	slots    []uint32 // each is 1 more than an entry's number, or 0; see slots.go

	live      map[string]*list
	liveBytes int64
}

// An entry's term and postings start where the previous entry's end.
type entry struct {
	termEnd, postingsEnd uint64
	docs, last           uint32
}

// A list is the live part of one term's posting list.
type list struct {
	data       []byte
	docs, last uint32 // the number of docs and the last doc, counting frozen postings too
	pending    uint32 // the count in the doc being added
}

// A Posting says that a doc holds a term Count times.
type Posting struct {
	Doc, Count uint32
}

// at returns frozen entry i's term and postings. The term shares the table's
// bytes, which are never written again.
func (d *dictionary) at(i int) (term string, postings []byte) {
	var start entry
	if i > 0 {
		start = d.entries[i-1]
	}
	b := d.terms[start.termEnd:d.entries[i].termEnd]
	return unsafe.String(unsafe.SliceData(b), len(b)), d.postings[start.postingsEnd:d.entries[i].postingsEnd]
}

func (d *dictionary) search(term string) (int, bool) {
	return sort.Find(len(d.entries), func(i int) int {
		t, _ := d.at(i)
		return strings.Compare(term, t)
	})
}

// summary returns the number of docs that hold term, and the last of them.
func (d *dictionary) summary(term string) (docs, last uint32) {
	if l := d.live[term]; l != nil {
		return l.docs, l.last
	}
	if i, ok := d.find(term); ok {
		return d.entries[i].docs, d.entries[i].last
	}
	return 0, 0
}

// list returns term's live list, creating it if necessary.
func (d *dictionary) list(term string) *list {
	l := d.live[term]
	if l == nil {
		l = new(list)
		l.docs, l.last = d.summary(term)
		if d.live == nil {
			d.live = map[string]*list{}
		}
		d.live[strings.Clone(term)] = l
		d.liveBytes += 96 + int64(len(term))
	}
	return l
}

// post appends a doc, which must come after the list's last.
func (d *dictionary) post(l *list, doc, count uint32) {
	before, gap := len(l.data), uint64(doc-l.last)<<1
	if count == 1 {
		l.data = binary.AppendUvarint(l.data, gap)
	} else {
		l.data = append(binary.AppendUvarint(l.data, gap|1), byte(min(count, 255)))
	}
	l.docs++
	l.last = doc
	d.liveBytes += int64(len(l.data) - before)
}

// appendRange appends term's postings for the docs in the range from up to end.
func (d *dictionary) appendRange(to []Posting, term string, from, end uint32) []Posting {
	var lastFrozen uint32
	if i, ok := d.find(term); ok {
		lastFrozen = d.entries[i].last
		if lastFrozen >= from {
			_, data := d.at(i)
			to = appendDecoded(to, data, 0, from, end)
		}
	}
	if l := d.live[term]; l != nil {
		to = appendDecoded(to, l.data, lastFrozen, from, end)
	}
	return to
}

// appendDecoded appends the postings in data for the docs in the range from up to end. The first gap is counted
// from doc. It stops at a posting that is truncated, or whose doc is not below end. Postings are checked here
// because checking them all at load would take longer than loading the file.
func appendDecoded(to []Posting, data []byte, doc, from, end uint32) []Posting {
	for i := 0; i < len(data); {
		v, n := uint64(data[i]), 1
		if v >= 0x80 {
			v, n = binary.Uvarint(data[i:])
		}
		i += n
		doc += uint32(v >> 1)
		if n <= 0 || doc >= end {
			break
		}
		p := Posting{Doc: doc, Count: 1}
		if v&1 != 0 && i < len(data) {
			p.Count = uint32(data[i])
			i++
		}
		if doc >= from {
			to = append(to, p)
		}
	}
	return to
}

// shouldFreeze reports whether there are enough live lists to make freezing worthwhile.
func (d *dictionary) shouldFreeze() bool { return len(d.live) > 64+len(d.entries)/8 }

// freeze merges the live lists into new tables.
func (d *dictionary) freeze() {
	if len(d.live) == 0 {
		return
	}
	live := slices.Sorted(maps.Keys(d.live))
	termBytes, postingBytes := len(d.terms), len(d.postings)
	for term, l := range d.live {
		termBytes += len(term)
		postingBytes += len(l.data)
	}
	merged := newTables(len(d.entries)+len(live), termBytes, postingBytes)
	for i := 0; i < len(d.entries) || len(live) > 0; {
		var e entry
		var term string
		var frozen []byte
		if i < len(d.entries) {
			term, frozen = d.at(i)
		}
		if i < len(d.entries) && (len(live) == 0 || term <= live[0]) {
			merged.postings = append(merged.postings, frozen...)
			e = d.entries[i]
			i++
		} else {
			term = live[0]
		}
		if len(live) > 0 && term == live[0] {
			l := d.live[term]
			merged.postings = append(merged.postings, l.data...)
			e.docs, e.last = l.docs, l.last
			live = live[1:]
		}
		merged.endEntry(term, e.docs, e.last)
	}
	merged.fillSlots()
	*d = merged
}

// newTables returns an empty dictionary whose tables have the given room.
func newTables(entries, termBytes, postingBytes int) dictionary {
	return dictionary{
		entries:  make([]entry, 0, entries),
		terms:    make([]byte, 0, termBytes),
		postings: make([]byte, 0, postingBytes),
	}
}

// endEntry adds the entry for term, which owns the postings that were appended since the last entry.
func (d *dictionary) endEntry(term string, docs, last uint32) {
	d.terms = append(d.terms, term...)
	d.entries = append(d.entries, entry{termEnd: uint64(len(d.terms)), postingsEnd: uint64(len(d.postings)), docs: docs, last: last})
}
