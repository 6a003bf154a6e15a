package index

import (
	"iter"
	"slices"
	"strings"

	"github.com/loam-memory/loam/internal/search/text"
	"github.com/loam-memory/loam/memory"
)

// A Symbol stands for a speaker, agent, user, session or set of tags in one index. The
// zero Symbol is for none.
type Symbol uint32

// Names are stored in a dictionary of their own, each behind one of these prefixes. A name's list holds symbols or
// session numbers. No word starts with any of the prefixes.
const (
	agentName   = "\x01"
	userName    = "\x02"
	speakerName = "\x03"
	sessionName = "\x04"
	tagSetName  = "\x05"
	speakerWord = "\x06" // maps a word to the speakers whose name contains it
	tagWord     = "\x07" // maps a word to the tag sets that contain it
	wholeTag    = "\x08" // maps a tag to the tag sets that contain it
	writtenIn   = "\x09" // the session in which a memory of any kind was written
	atPath      = "\x0a" // maps a path to the tag sets that are anchored to it
	underPath   = "\x0b" // maps a path to the tag sets that are anchored to it, or to anything inside it

	// These two are stored with the words, and their postings hold docs.
	languageSign = "\x0c" // maps a language to the docs that have a sign of it
	spelling     = "\x0d" // maps a term and a word with accents, which has that term, to the docs with the word

	anyOf = "\x0e" // starts a term made by [AnyOf], which is never stored
)

func (x *Index) symbol(space, name string) Symbol { return x.lookUp(space + name) }

// intern returns name's symbol for a doc in g, and whether the name is new to g.
func (x *Index) intern(g *Segment, space, name string) (s Symbol, isNew bool) {
	if name == "" {
		return 0, false
	}
	return x.number(g, space+name, func() Symbol {
		x.Totals.Symbols++
		return Symbol(x.Totals.Symbols)
	})
}

func (g *Segment) listUnderWords(space, words string, s Symbol) {
	for _, t := range text.Terms(words) {
		g.names.listSymbol(space+t.Text, s)
	}
}

func (x *Index) speaker(g *Segment, name string) Symbol {
	s, isNew := x.intern(g, speakerName, name)
	if isNew {
		g.listUnderWords(speakerWord, name, s)
	}
	return s
}

// tagSet returns the symbol for a memory's tags and the paths that it is anchored to, both of which can change.
func (x *Index) tagSet(g *Segment, tags []string, anchors *memory.Anchors) Symbol {
	name := strings.Join(tags, "\x00")
	var paths []string
	if anchors != nil {
		for _, a := range anchors.Items {
			paths = append(paths, a.Path)
		}
	}
	s, isNew := x.intern(g, tagSetName, strings.Join(append([]string{name}, paths...), "\x00\x00"))
	if isNew {
		for _, p := range paths {
			g.names.listSymbol(atPath+p, s)
			for _, folder := range withFolders(p) {
				g.names.listSymbol(underPath+folder, s)
			}
		}
		for _, tag := range tags {
			g.names.listSymbol(wholeTag+strings.ToLower(tag), s)
			g.listUnderWords(tagWord, tag, s)
		}
	}
	return s
}

func (x *Index) session(g *Segment, user, name string) uint32 {
	n, _ := x.number(g, sessionName+user+"\x00"+name, func() Symbol {
		x.Sessions = append(x.Sessions, Session{last: -1})
		return Symbol(len(x.Sessions) - 1)
	})
	return uint32(n)
}

// A SymbolSet is a set of symbols, indexed by symbol. The nil set is empty.
type SymbolSet []bool

// Has reports whether s is in the set.
func (set SymbolSet) Has(s Symbol) bool { return int(s) < len(set) && set[s] }

func (x *Index) symbols(space string, names ...string) (set SymbolSet) {
	for _, name := range names {
		term := space + name
		for _, g := range x.Segments {
			for s := range g.names.symbolsOf(term) {
				if int64(s) <= x.Totals.Symbols { // only a damaged file has others
					set = lengthen(set, max(len(set), int(s)+1))
					set[s] = true
				}
			}
		}
	}
	return set
}

// Speakers returns the speakers whose names have any of the terms.
func (x *Index) Speakers(terms ...string) SymbolSet { return x.symbols(speakerWord, terms...) }

// Tagged returns the tag sets in which some tag has the term.
func (x *Index) Tagged(term string) SymbolSet { return x.symbols(tagWord, Members(term)...) }

// TaggedDocs yields the docs in which some tag has the term, in order.
func (x *Index) TaggedDocs(term string) iter.Seq[int] {
	return func(yield func(int) bool) {
		tagged := x.Tagged(term)
		if tagged == nil {
			return
		}
		hasTag := func(g *Segment) bool {
			return slices.ContainsFunc(Members(term), func(word string) bool {
				sets, _ := g.names.summary(tagWord + word)
				return sets > 0
			})
		}
		for doc := range x.docsWhere(hasTag) {
			if tagged.Has(x.Details[doc].Tags) && !yield(doc) {
				return
			}
		}
	}
}

// withFolders returns a path, and the folders that it is in.
func withFolders(path string) []string {
	const deepest = 32
	all := []string{path}
	for i, c := range path {
		if c == '/' && len(all) <= deepest {
			all = append(all, path[:i])
		}
	}
	return all
}

// about returns the tag sets that are anchored to a path, to anything inside it, or to a folder that it is in.
func (x *Index) about(path string) SymbolSet {
	terms := []string{underPath + path}
	for _, p := range withFolders(path) {
		terms = append(terms, atPath+p)
	}
	return x.symbols("", terms...)
}
