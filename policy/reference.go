package policy

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// A ReferenceStore is the simplest memory that works, for tests and examples.
// It keeps items in the process and finds them by the words of their summaries,
// and the same calls always give the same answers. The zero ReferenceStore is
// empty, and it is safe for concurrent use.
type ReferenceStore[T interface{ Summary() string }] struct {
	mu    sync.RWMutex
	items []T
	words [][]string // of each item's summary
}

// A Match is an item that a [ReferenceStore] has found.
type Match[T any] struct {
	ID   int
	Item T
	// Score is the share of the query's distinct words in the item's summary:
	// above 0 and at most 1.
	Score float64
}

// Append adds item and returns its id. Ids count up from 0. The item's summary
// is read once, now.
func (s *ReferenceStore[T]) Append(item T) (id int) {
	words := distinctWords(item.Summary())
	s.mu.Lock()
	defer s.mu.Unlock()
	s.items = append(s.items, item)
	s.words = append(s.words, words)
	return len(s.items) - 1
}

// Get returns the item with the given id, and whether there is one.
func (s *ReferenceStore[T]) Get(id int) (item T, ok bool) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	if id < 0 || id >= len(s.items) {
		return item, false
	}
	return s.items[id], true
}

// Retrieve returns at most limit items that have a word of query, highest score
// first and ties oldest first. A word is a run of letters and digits, in any
// case. Nothing is stemmed, and text without spaces is not split.
func (s *ReferenceStore[T]) Retrieve(query string, limit int) []Match[T] {
	wanted := distinctWords(query)
	s.mu.RLock()
	defer s.mu.RUnlock()
	var matches []Match[T]
	for id, words := range s.words {
		shared := 0
		for _, word := range wanted {
			if _, ok := slices.BinarySearch(words, word); ok {
				shared++
			}
		}
		if shared > 0 {
			matches = append(matches, Match[T]{ID: id, Item: s.items[id], Score: float64(shared) / float64(len(wanted))})
		}
	}
	slices.SortStableFunc(matches, func(a, b Match[T]) int { return cmp.Compare(b.Score, a.Score) })
	return matches[:min(len(matches), max(limit, 0))]
}

// distinctWords returns the words of text, sorted and in one case.
func distinctWords(text string) []string {
	// Going through upper case unites letters with two lower cases, such as σ and ς.
	words := strings.FieldsFunc(strings.ToLower(strings.ToUpper(text)), func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark)
	})
	slices.Sort(words)
	return slices.Compact(words)
}
