package index

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/loam-memory/loam/internal/search/text"
)

// AnyOf returns a term that stands for all the given terms, as if they were one word. It may be passed to
// [Index.Frequency], [Index.AppendPostings] and [Index.Tagged].
func AnyOf(terms []string) string {
	if len(terms) == 1 {
		return terms[0]
	}
	return anyOf + strings.Join(terms, "\x00")
}

// Members returns the terms that [AnyOf] made a term of. An ordinary term is its own only member.
func Members(term string) []string {
	if joined, ok := strings.CutPrefix(term, anyOf); ok {
		return strings.Split(joined, "\x00")
	}
	return []string{term}
}

// unionFrequency is [Index.Frequency] for a term that [AnyOf] made.
func (x *Index) unionFrequency(term string) int {
	if c := x.Common(term); c != nil {
		return len(c.counts)
	}
	return len(x.AppendPostings(nil, term))
}

// appendUnion appends one posting for each doc that holds any of the terms, with their counts added up.
// It starts at the doc from.
func (x *Index) appendUnion(to []Posting, terms []string, from uint32) []Posting {
	var all []Posting
	for _, term := range terms {
		all = x.appendPostingsFrom(all, term, from)
	}
	slices.SortFunc(all, func(a, b Posting) int { return cmp.Compare(a.Doc, b.Doc) })
	for i, p := range all {
		if i > 0 && p.Doc == all[i-1].Doc {
			to[len(to)-1].Count = min(to[len(to)-1].Count+p.Count, math.MaxUint8)
		} else {
			to = append(to, p)
		}
	}
	return to
}

func languageTerm(l text.Language) string { return languageSign + string(rune('a'+l)) }

// A Lexicon is the [text.Lexicon] of some shards.
type Lexicon []View

// Count returns the number of docs that have not been erased.
func (views Lexicon) Count() (docs int) {
	for _, v := range views {
		docs += v.Count()
	}
	return docs
}

// Frequency returns the number of docs that hold the term.
func (views Lexicon) Frequency(term string) (docs int) {
	for _, v := range views {
		docs += v.Frequency(term)
	}
	return docs
}

// Speaks reports whether at least one in a hundred of the docs of some shard has a sign of the language.
func (views Lexicon) Speaks(l text.Language) bool {
	term := languageTerm(l)
	return slices.ContainsFunc(views, func(v View) bool { return 100*v.Frequency(term) >= max(v.Count(), 1) })
}

// Holds reports whether some doc holds the term.
func (views Lexicon) Holds(term string) bool {
	return slices.ContainsFunc(views, func(v View) bool { return v.Frequency(term) > 0 })
}

// Words yields each term that starts with prefix, with "". It yields the term again with each of its
// spellings that has accents.
func (views Lexicon) Words(prefix string) iter.Seq2[string, string] {
	return func(yield func(term, word string) bool) {
		for _, v := range views {
			for _, space := range []string{"", spelling} {
				for entry := range v.Terms(space + prefix) {
					term, word, _ := strings.Cut(entry[len(space):], "\x00")
					if !yield(term, word) {
						return
					}
				}
			}
		}
	}
}
