package index

import (
	"strings"

	"github.com/loam-memory/loam/internal/search/text"
)

// A writer adds the words of docs to a dictionary. Most words repeat, so it caches the posting
// lists for each chunk of text that it has analysed.
type writer struct {
	dict    *dictionary
	chunks  map[string]chunk
	terms   []text.Term
	pending []*list
}

type chunk struct {
	lists  []*list
	length int
}

const maxRememberedChunks = 1 << 16

// add indexes texts as doc in d, and returns their length in words that carry meaning.
func (w *writer) add(d *dictionary, doc uint32, texts ...string) (length int) {
	if w.dict != d {
		w.dict = d
		w.chunks = map[string]chunk{}
	}
	for _, s := range texts {
		for piece := range text.Chunks(s) {
			c, ok := w.chunks[piece]
			if !ok {
				c = w.analyze(piece)
			}
			length += c.length
			for _, l := range c.lists {
				l.pending++
				if l.pending == 1 {
					w.pending = append(w.pending, l)
				}
			}
		}
	}
	for _, l := range w.pending {
		w.dict.post(l, doc, l.pending)
		l.pending = 0
	}
	w.pending = w.pending[:0]
	return length
}

func (w *writer) analyze(piece string) chunk {
	w.terms = text.AppendTerms(w.terms[:0], piece)
	c := chunk{lists: make([]*list, len(w.terms))}
	for i, t := range w.terms {
		c.lists[i] = w.dict.list(t.Text)
		if t.Class == text.Content {
			c.length++
		}
		if word := t.Spelling(); word != "" {
			c.lists = append(c.lists, w.dict.list(spelling+t.Text+"\x00"+word))
		}
	}
	for _, language := range text.SignsOf(piece) {
		c.lists = append(c.lists, w.dict.list(languageTerm(language)))
	}
	if len(w.chunks) == maxRememberedChunks {
		clear(w.chunks)
	}
	if len(piece) <= 64 {
		w.chunks[strings.Clone(piece)] = c
	}
	return c
}
