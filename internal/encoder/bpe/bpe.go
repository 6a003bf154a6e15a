// Package bpe turns text into token ids by byte-level byte-pair encoding, as ModernBERT models need.
// The ids are those of Hugging Face's tokenizers library, which this package calls the reference.
//
// The tokenizer is Loam's own because of the time that it takes to start. The prompt hook is a new
// process each time, and a library that reads tokenizer.json, or builds a Go map of its vocabulary,
// does so on every start. The file can be 25 MB. This package compiles it once into tables, and
// later processes map those into memory and use them as they are.
package bpe

import (
	"slices"

	"github.com/edsrzf/mmap-go"
)

// A Tokenizer is one model's vocabulary and settings. It is safe for concurrent use.
type Tokenizer struct {
	settings
	vocabulary vocabulary
	merges     mergeTable
	wordLen    func(text string) int
	rawAdded   addedSet // looked for before the text is normalized
	laterAdded addedSet // looked for after
	mapped     mmap.MMap
}

// settings is all of a tokenizer but its two large tables.
type settings struct {
	IDCount      int
	LongestToken int        // in bytes
	ByteIDs      [256]int32 // noID for a byte that the vocabulary lacks
	NFC          bool
	Pattern      string // a key of splitters
	IgnoreMerges bool   // a word that is in the vocabulary is one token, whatever the merges say
	Added        []addedToken
	Single       template
}

// A template holds the special tokens that go around a text.
type template struct{ Before, After []int32 }

func (t template) len() int { return len(t.Before) + len(t.After) }

// Size is one more than the highest id.
func (t *Tokenizer) Size() int { return t.IDCount }

// Close releases the tables. The tokenizer must not be used afterwards.
func (t *Tokenizer) Close() error {
	if t.mapped == nil {
		return nil
	}
	return t.mapped.Unmap()
}

// Encode returns the start of text between the model's special tokens: at most maxTokens ids, and at
// least the special ones. The work that it does is bounded by maxTokens, however long text is.
func (t *Tokenizer) Encode(text string, maxTokens int) []int32 {
	return slices.Concat(t.Single.Before, t.tokens(text, maxTokens-t.Single.len()), t.Single.After)
}

// tokens returns the first limit tokens of text.
func (t *Tokenizer) tokens(text string, limit int) []int32 {
	if limit <= 0 {
		return nil
	}
	text = validUTF8(t.enoughFor(text, limit))
	e := encoding{Tokenizer: t, limit: limit, ids: make([]int32, 0, min(limit, len(text)/3+1))}
	e.addSplit(text, &t.rawAdded, func(text string) {
		if t.NFC {
			text = composeNFC(text)
		}
		e.addSplit(text, &t.laterAdded, e.addWords)
	})
	return e.ids[:min(len(e.ids), limit)]
}

// enoughFor cuts text to what count tokens could cover if each were the longest in the vocabulary.
// It leaves room for some more, because a cut changes the tokens just before it.
func (t *Tokenizer) enoughFor(text string, count int) string {
	const spareTokens = 16
	if len(text)/t.LongestToken-spareTokens <= count {
		return text
	}
	return text[:(count+spareTokens)*t.LongestToken]
}

// An encoding is the state of the work on one text.
type encoding struct {
	*Tokenizer
	ids    []int32
	limit  int
	merger merger
}

func (e *encoding) full() bool { return len(e.ids) >= e.limit }

// addSplit adds the tokens of set that are in text, and calls addPlain for the text around them.
func (e *encoding) addSplit(text string, set *addedSet, addPlain func(string)) {
	for done := 0; done < len(text) && !e.full(); {
		start, end, id := set.find(text, done)
		addPlain(text[done:start])
		if id != noID {
			e.ids = append(e.ids, id)
		}
		done = end
	}
}

func (e *encoding) addWords(text string) {
	for text != "" && !e.full() {
		size := e.wordLen(text)
		e.addWord(text[:size])
		text = text[size:]
	}
}

func (e *encoding) addWord(word string) {
	if e.IgnoreMerges && len(word) <= e.LongestToken {
		if id := e.vocabulary.find(word); id != noID {
			e.ids = append(e.ids, id)
			return
		}
	}
	e.ids = e.merger.appendTokens(e.ids, word, &e.ByteIDs, e.merges)
}
