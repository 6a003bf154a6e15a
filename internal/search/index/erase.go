package index

import "slices"

// erase leaves a hole in place of each of the docs, which must be sorted. The other docs keep their
// numbers, so only the segments of the erased docs, and of the turns beside them, are changed.
func (x *Index) erase(docs []int) {
	for len(docs) > 0 {
		x.followedErasure = true
		x.common = commonTerms{}
		i := docs[0] / SegmentSize
		n, _ := slices.BinarySearch(docs, (i+1)*SegmentSize)
		for _, doc := range docs[:n] {
			x.blank(doc)
		}
		x.dropErased(i, docs[:n])
		docs = docs[n:]
	}
}

// blank takes a doc out of the totals and its session, and clears all its fields but Seq.
func (x *Index) blank(doc int) {
	d, detail := x.Docs[doc], x.Details[doc]
	x.Totals.Erased++
	x.Totals.Status[d.Status]--
	x.Totals.Length -= int64(d.Length)
	if x.Marks[doc].Traits&Embedded != 0 {
		x.Totals.Embedded--
	}
	if d.Session != 0 {
		x.leaveSession(d, detail)
	}
	x.Docs[doc] = Doc{Kind: Erased}
	x.Marks[doc] = Mark{}
	x.Details[doc] = Detail{Seq: detail.Seq, Previous: -1, Next: -1}
	g := x.change(doc)
	g.metadata.set(doc%SegmentSize, nil)
	g.digests[doc%SegmentSize] = 0
}

// leaveSession joins the turns on either side of a turn.
func (x *Index) leaveSession(d Doc, turn Detail) {
	s := &x.Sessions[d.Session]
	s.Length -= uint32(d.Length)
	x.Totals.SessionLength -= int64(d.Length)
	if turn.Previous >= 0 {
		x.change(int(turn.Previous))
		x.Details[turn.Previous].Next = turn.Next
	}
	if turn.Next >= 0 {
		x.change(int(turn.Next))
		x.Details[turn.Next].Previous = turn.Previous
	} else {
		s.last = turn.Previous
	}
	if s.last < 0 {
		x.Totals.Sessions--
	}
}

// dropErased removes from segment i all that only some newly erased docs had. They must be sorted.
func (x *Index) dropErased(i int, docs []int) {
	g := x.Segments[i]
	isErased := func(doc uint32) bool { return x.Docs[doc].Kind == Erased }

	g.dict.dropPostings(uint32(docs[0]), uint32(docs[len(docs)-1])+1, uint32(len(x.Docs)), isErased)
	x.dropUnusedNames(i)

	g.mentions = slices.DeleteFunc(g.mentions, func(m Mention) bool { return isErased(m.Doc) })
	var rows []int32
	for row, passage := range g.Vectors.Rows {
		if !isErased(passage.Owner) {
			rows = append(rows, int32(row))
		}
	}
	if len(rows) < len(g.Vectors.Rows) {
		g.setVectors(g.Vectors.Select(rows))
	}

	first, end := x.docsOf(i)
	g.dropUnusedLifecycles(x.Details[first:end])
	g.days = noDays
	for doc := first; doc < end; doc++ {
		if x.Docs[doc].Kind != Erased {
			g.days.include(x.Marks[doc].Day)
		}
	}
}

// dropPostings removes the postings of the erased docs, which all lie in the range from up to end. The index has
// the given number of docs. Most lists have no erased doc, and those are read no further than the range.
func (d *dictionary) dropPostings(from, end, docs uint32, isErased func(doc uint32) bool) {
	isOfErased := func(p Posting) bool { return isErased(p.Doc) }
	var postings []Posting
	var encoded []byte
	d.rewrite(func(_ string, e entry, data []byte) list {
		unchanged := list{data: data, docs: e.docs, last: e.last}
		if e.last < from {
			return unchanged
		}
		postings = appendDecoded(postings[:0], data, 0, from, end)
		if !slices.ContainsFunc(postings, isOfErased) {
			return unchanged
		}
		postings = appendDecoded(postings[:0], data, 0, 0, docs)
		kept := list{data: encoded[:0]}
		for _, p := range postings {
			if p.Doc < from || p.Doc >= end || !isErased(p.Doc) {
				d.post(&kept, p.Doc, p.Count)
			}
		}
		encoded = kept.data
		return kept
	})
}

// rewrite replaces each term's list with what edit returns, and drops the terms that are left with an empty one.
func (d *dictionary) rewrite(edit func(term string, e entry, data []byte) list) {
	d.freeze()
	edited := newTables(len(d.entries), len(d.terms), len(d.postings))
	for i, e := range d.entries {
		term, data := d.at(i)
		l := edit(term, e, data)
		if l.docs == 0 {
			continue
		}
		edited.postings = append(edited.postings, l.data...)
		edited.endEntry(term, l.docs, l.last)
	}
	if len(edited.entries) == len(d.entries) {
		edited.slots = d.slots
	} else {
		edited.fillSlots()
	}
	*d = edited
}
