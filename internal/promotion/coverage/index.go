package coverage

import (
	"math"
	"strings"
)

// An index maps each content word to the entries that have it in their text or their headings.
type index map[string][]int32

func newIndex(entries []entry) index {
	x, known := index{}, map[string][]word{}
	for i, e := range entries {
		for _, s := range []string{e.subject, e.Text} {
			for field := range strings.FieldsSeq(s) {
				words, ok := known[field]
				if !ok {
					words = statement(wordsOf(field)).contentWords()
					known[field] = words
				}
				for _, w := range words {
					if list := x[w.term]; len(list) == 0 || list[len(list)-1] != int32(i) {
						x[w.term] = append(list, int32(i))
					}
				}
			}
		}
	}
	return x
}

// overlap returns the share of the fact's words that each entry has. Rare words count for
// more, and of two entries with the same words the shorter scores a little higher.
func (x index) overlap(fact statement, entries []entry) []float32 {
	weight := func(w word) float32 {
		return float32(math.Log(1 + float64(len(entries))/float64(max(1, len(x[w.term])))))
	}
	var total float32
	for _, w := range fact.contentWords() {
		total += weight(w)
	}
	shares := make([]float32, len(entries))
	for _, w := range fact.contentWords() {
		share := weight(w) / total
		for _, i := range x[w.term] {
			shares[i] += share / (1 + float32(len(entries[i].Text))/1e5)
		}
	}
	return shares
}
