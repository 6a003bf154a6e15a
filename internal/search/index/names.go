package index

import (
	"encoding/binary"
	"iter"
	"slices"
	"strings"
)

// listSymbol adds s to the list of a name. Such a list is not in order, because a segment may come to use a symbol
// that is older than those it has. So it holds four bytes for each symbol, and not postings.
func (d *dictionary) listSymbol(term string, s Symbol) {
	if l := d.list(term); l.last != uint32(s) {
		l.addSymbol(s)
		d.liveBytes += 4
	}
}

func (l *list) addSymbol(s Symbol) {
	l.data = binary.LittleEndian.AppendUint32(l.data, uint32(s))
	l.docs++
	l.last = uint32(s)
}

func symbolsIn(data []byte) iter.Seq[Symbol] {
	return func(yield func(Symbol) bool) {
		for ; len(data) >= 4; data = data[4:] {
			if !yield(Symbol(binary.LittleEndian.Uint32(data))) {
				return
			}
		}
	}
}

// symbolsOf yields the symbols that are listed under a name.
func (d *dictionary) symbolsOf(term string) iter.Seq[Symbol] {
	var data []byte
	if i, ok := d.find(term); ok {
		_, data = d.at(i)
	}
	if l := d.live[term]; l != nil {
		data = slices.Concat(data, l.data)
	}
	return symbolsIn(data)
}

// lookUp returns the number that a name stands for, or 0 if no segment has the name.
func (x *Index) lookUp(term string) Symbol {
	if x.allNames != nil {
		return x.allNames[term]
	}
	for _, g := range slices.Backward(x.Segments) {
		if _, s := g.names.summary(term); s != 0 {
			return Symbol(s)
		}
	}
	return 0
}

// number returns the number that a name stands for, which it takes from next if the name is new to
// the index. It reports whether the name is new to g.
func (x *Index) number(g *Segment, term string, next func() Symbol) (s Symbol, isNew bool) {
	if _, s := g.names.summary(term); s != 0 {
		return Symbol(s), false
	}
	if s = x.lookUp(term); s == 0 {
		s = next()
		if x.allNames != nil {
			x.allNames[term] = s
		}
	}
	g.names.listSymbol(term, s)
	return s, true
}

// symbolsAt returns the symbols that a doc uses.
func (x *Index) symbolsAt(doc int) [5]Symbol {
	d := &x.Details[doc]
	return [5]Symbol{x.Marks[doc].Speaker, d.Tags, d.agent, d.user, d.session}
}

// dropUnusedNames removes from segment i the names that none of its docs uses any more.
func (x *Index) dropUnusedNames(i int) {
	symbols := make(SymbolSet, x.Totals.Symbols+1)
	sessions := make(SymbolSet, len(x.Sessions))
	first, end := x.docsOf(i)
	for doc := first; doc < end; doc++ {
		sessions[x.Docs[doc].Session] = true
		for _, s := range x.symbolsAt(doc) {
			symbols[s] = true
		}
	}
	x.Segments[i].names.rewrite(func(term string, _ entry, data []byte) (l list) {
		used := symbols
		if strings.HasPrefix(term, sessionName) {
			used = sessions
		}
		for s := range symbolsIn(data) {
			if used.Has(s) {
				l.addSymbol(s)
			}
		}
		return l
	})
}
