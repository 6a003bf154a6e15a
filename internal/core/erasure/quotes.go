package erasure

import (
	"strings"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/mention"
	"github.com/loam-memory/loam/internal/search/text"
	"github.com/loam-memory/loam/memory"
)

const (
	// minQuoteBytes is the length below which a text is too short to count as quoted.
	minQuoteBytes = 6
	// A text of fewer than distinctiveTerms could be anyone's, so it counts only when its own author quotes it.
	distinctiveTerms = 3
)

// A quoteFinder tells whether an audit reason quotes an erased text.
type quoteFinder struct {
	caller    memory.Caller
	byOpening map[string][]erasedText // by their first minQuoteBytes
}

type erasedText struct{ text, author string }

func (e erasedText) isDistinctive() bool { return len(text.Terms(e.text)) >= distinctiveTerms }

func newQuoteFinder(tx *core.Tx, set *Set) quoteFinder {
	f := quoteFinder{caller: tx.Caller, byOpening: map[string][]erasedText{}}
	for _, r := range set.Records {
		s := core.Normalize(r.Text)
		if len(s) >= minQuoteBytes && len(s) <= memory.MaxRefBytes {
			opening := s[:minQuoteBytes]
			f.byOpening[opening] = append(f.byOpening[opening], erasedText{s, r.User})
		}
	}
	return f
}

// in reports whether what a user said quotes an erased text. Anyone can store a text and
// erase it, so only an admin's erasure reaches what other users said.
func (f quoteFinder) in(user, said string) bool {
	if said == "" || f.caller.Role != memory.Admin && user != f.caller.User {
		return false
	}
	said = core.Normalize(said)
	for i := 0; i+minQuoteBytes <= len(said); i++ {
		for _, erased := range f.byOpening[said[i:i+minQuoteBytes]] {
			if strings.HasPrefix(said[i:], erased.text) && (erased.author == user || erased.isDistinctive()) {
				return true
			}
		}
	}
	return false
}

// sought returns what to ask of the store, to find every entry for which [quoteFinder.in] holds.
func (f quoteFinder) sought() []mention.Quote {
	var quotes []mention.Quote
	for _, texts := range f.byOpening {
		for _, erased := range texts {
			quote := mention.Quote{Text: erased.text, By: f.caller.User}
			if f.caller.Role == memory.Admin {
				quote.By = erased.author
				quote.ByAnyone = erased.isDistinctive()
			}
			quotes = append(quotes, quote)
		}
	}
	return quotes
}
