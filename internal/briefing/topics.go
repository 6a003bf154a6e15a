package briefing

import (
	"math"
	"slices"
	"strings"

	"github.com/loam-memory/loam/internal/search/text"
	"github.com/loam-memory/loam/internal/search/vector"
)

// A Meaning is a fact's embedding: one row of a table.
type Meaning struct {
	Table *vector.Table
	Row   int
	// Chance is the model's cosine between unrelated texts.
	Chance float32
}

// topics tells how alike the candidates are: by meaning where two have embeddings, and otherwise by words.
type topics struct {
	candidates []*Candidate
	// words holds each candidate's terms, and holders the candidates that have each term.
	words   [][]string
	holders map[string][]int
	// lengths holds the length of each candidate's vector of weighted terms.
	lengths []float64
}

func newTopics(candidates []*Candidate) *topics {
	t := &topics{candidates: candidates, holders: map[string][]int{}, lengths: make([]float64, len(candidates))}
	for i, c := range candidates {
		m := c.Memories[0]
		var words []string
		for _, term := range text.Terms(opening(m.Text) + " " + m.Key + " " + strings.Join(m.Tags, " ")) {
			if term.Class == text.Content && !slices.Contains(words, term.Text) {
				words = append(words, term.Text)
				t.holders[term.Text] = append(t.holders[term.Text], i)
			}
		}
		t.words = append(t.words, words)
	}
	for i, words := range t.words {
		for _, word := range words {
			t.lengths[i] += t.weight(word)
		}
		t.lengths[i] = math.Sqrt(t.lengths[i])
	}
	return t
}

// opening returns as much of a text as is needed to tell its topic.
func opening(s string) string { return text.Opening(s, 400) }

// weight is higher for a rarer word.
func (t *topics) weight(word string) float64 {
	return math.Log(1 + float64(len(t.candidates))/float64(len(t.holders[word])))
}

// raise sets each nearest[i] to the likeness, from 0 to 1, of the candidates i and chosen, if that is higher.
func (t *topics) raise(nearest []float64, chosen int) {
	shared := make([]float64, len(t.candidates))
	for _, word := range t.words[chosen] {
		weight := t.weight(word)
		for _, i := range t.holders[word] {
			shared[i] += weight
		}
	}
	var query *vector.Query
	if m := t.candidates[chosen].Meaning; m != nil {
		query = m.Table.Query(m.Row)
	}
	for i, c := range t.candidates {
		likeness := 0.0
		if m := c.Meaning; m != nil && query != nil {
			likeness = float64((m.Table.Cosine(m.Row, query) - m.Chance) / max(1-m.Chance, 0.01))
		} else if shared[i] > 0 {
			// Facts on one topic share only a word or two. The root brings that to the scale of meaning.
			likeness = math.Sqrt(shared[i] / (t.lengths[i] * t.lengths[chosen]))
		}
		nearest[i] = max(nearest[i], likeness)
	}
}
