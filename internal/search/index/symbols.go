package index

import (
	"strings"

	"github.com/loam-memory/loam/internal/search/text"
	"github.com/loam-memory/loam/memory"
)

// A Symbol stands for a speaker, agent, user, session or set of tags in one index. The
// zero Symbol is for none.
type Symbol uint32

// Names are stored in the dictionary along with the words, each behind one of these prefixes, which
// no word starts with. The postings of a name hold symbols or session numbers instead of docs.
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

	// The postings of these two hold docs.
	languageSign = "\x0c" // maps a language to the docs that have a sign of it
	spelling     = "\x0d" // maps a term and a word with accents, which has that term, to the docs with the word

	anyOf = "\x0e" // starts a term made by [AnyOf], which is never stored
)

func isName(term string) bool { return term[0] < ' ' }

func (x *Index) symbol(space, name string) Symbol {
	_, last := x.dict.summary(space + name)
	return Symbol(last)
}

// intern returns name's symbol, and whether it had to be made.
func (x *Index) intern(space, name string) (s Symbol, made bool) {
	if name == "" {
		return 0, false
	}
	if s = x.symbol(space, name); s != 0 {
		return s, false
	}
	x.Totals.Symbols++
	s = Symbol(x.Totals.Symbols)
	x.listUnder(space+name, s)
	return s, true
}

// listUnder adds s to the postings of term. s must be the newest symbol.
func (x *Index) listUnder(term string, s Symbol) {
	if l := x.dict.list(term); l.last != uint32(s) {
		x.dict.post(l, uint32(s), 1)
	}
}

func (x *Index) listUnderWords(space, words string, s Symbol) {
	for _, t := range text.Terms(words) {
		x.listUnder(space+t.Text, s)
	}
}

func (x *Index) speaker(name string) Symbol {
	s, made := x.intern(speakerName, name)
	if made {
		x.listUnderWords(speakerWord, name, s)
	}
	return s
}

// tagSet returns the symbol for a memory's tags and the paths that it is anchored to, both of which can change.
func (x *Index) tagSet(tags []string, anchors *memory.Anchors) Symbol {
	name := strings.Join(tags, "\x00")
	var paths []string
	if anchors != nil {
		for _, a := range anchors.Items {
			paths = append(paths, a.Path)
		}
	}
	s, made := x.intern(tagSetName, strings.Join(append([]string{name}, paths...), "\x00\x00"))
	if made {
		for _, p := range paths {
			x.listUnder(atPath+p, s)
			for _, folder := range withFolders(p) {
				x.listUnder(underPath+folder, s)
			}
		}
		for _, tag := range tags {
			x.listUnder(wholeTag+strings.ToLower(tag), s)
			x.listUnderWords(tagWord, tag, s)
		}
	}
	return s
}

func (x *Index) session(user, name string) uint32 {
	term := sessionName + user + "\x00" + name
	_, n := x.dict.summary(term)
	if n == 0 {
		n = uint32(len(x.Sessions))
		x.Sessions = append(x.Sessions, Session{last: -1})
		x.dict.post(x.dict.list(term), n, 1)
	}
	return n
}

// A SymbolSet is a set of symbols, indexed by symbol. The nil set is empty.
type SymbolSet []bool

// Has reports whether s is in the set.
func (set SymbolSet) Has(s Symbol) bool { return int(s) < len(set) && set[s] }

func (x *Index) symbols(space string, names ...string) (set SymbolSet) {
	for _, name := range names {
		for _, p := range x.dict.appendPostings(nil, space+name, uint32(x.Totals.Symbols+1)) {
			if set == nil {
				set = make(SymbolSet, x.Totals.Symbols+1)
			}
			set[p.Doc] = true
		}
	}
	return set
}

// Speakers returns the speakers whose names have any of the terms.
func (x *Index) Speakers(terms ...string) SymbolSet { return x.symbols(speakerWord, terms...) }

// Tagged returns the tag sets in which some tag has the term.
func (x *Index) Tagged(term string) SymbolSet { return x.symbols(tagWord, Members(term)...) }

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
