package index

import (
	"iter"
	"strings"

	"github.com/loam-memory/loam/internal/search/text"
	"github.com/loam-memory/loam/store"
)

// An analyzer turns texts into terms. Most words repeat, so it remembers the terms of each
// chunk of text that it has met.
type analyzer struct {
	chunks map[string]chunk
	found  []text.Term // working space
}

// A chunk is the terms of a piece of text, and how many of those carry meaning.
type chunk struct {
	terms  []sharedTerm
	length int
}

// These bound what an analyzer remembers.
const (
	maxRememberedChunks = 1 << 18
	maxRememberedBytes  = 64 // of one chunk
)

// An analyzed record has its terms in order, with repeats. Its length counts the words that carry meaning.
type analyzed struct {
	*store.Record
	terms  []*sharedTerm
	length int
}

// analyzeAfter yields records, with the terms of those whose Seq is greater than seq.
func analyzeAfter(seq int64, records iter.Seq2[*store.Record, error]) iter.Seq2[analyzed, error] {
	return func(yield func(analyzed, error) bool) {
		a := analyzer{chunks: map[string]chunk{}}
		for r, err := range records {
			next := analyzed{Record: r}
			if err == nil && r.Seq > seq {
				next.terms, next.length = a.analyze(r.Text, r.Key)
			}
			if !yield(next, err) {
				return
			}
		}
	}
}

func (a *analyzer) analyze(body, key string) (terms []*sharedTerm, length int) {
	const bytesPerTerm = 4 // seldom fewer
	terms = make([]*sharedTerm, 0, (len(body)+len(key))/bytesPerTerm)
	for _, s := range [...]string{body, key} {
		for piece := range text.Chunks(s) {
			c, ok := a.chunks[piece]
			if !ok {
				c = a.learn(piece)
			}
			length += c.length
			for i := range c.terms {
				terms = append(terms, &c.terms[i])
			}
		}
	}
	return terms, length
}

// learn works out the terms of a piece of text that is new to a.
func (a *analyzer) learn(piece string) chunk {
	piece = strings.Clone(piece) // it and its terms must not keep the whole text alive
	a.found = text.AppendTerms(a.found[:0], piece)
	c := chunk{terms: make([]sharedTerm, 0, len(a.found))}
	for _, t := range a.found {
		c.terms = append(c.terms, sharedTerm{text: t.Text})
		if t.Class == text.Content {
			c.length++
		}
		if word := t.Spelling(); word != "" {
			c.terms = append(c.terms, sharedTerm{text: spelling + t.Text + "\x00" + word})
		}
	}
	for _, language := range text.SignsOf(piece) {
		c.terms = append(c.terms, sharedTerm{text: languageTerm(language)})
	}
	if len(a.chunks) == maxRememberedChunks {
		clear(a.chunks)
	}
	if len(piece) <= maxRememberedBytes {
		a.chunks[piece] = c
	}
	return c
}
