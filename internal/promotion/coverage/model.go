package coverage

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/loam-memory/loam/embedding"
	"github.com/loam-memory/loam/internal/search/vector"
	"github.com/loam-memory/loam/memory"
)

// These texts are unrelated to one another. Their cosines give a model's chance level.
var (
	unrelatedSentences = []string{
		"The glacier has retreated four hundred metres since the last survey.",
		"Simmer the lentils with a bay leaf until they start to break up.",
		"Invoices over five thousand need a second signature.",
		"The linker drops unused symbols unless they are marked as kept.",
		"Bleed the rear brakes first, and top up the reservoir as you go.",
		"In Portuguese the subjunctive has a future tense of its own.",
		"Our striker tore a hamstring in the second half.",
		"Honeybees keep the hive warm through winter by shivering.",
	}
	unrelatedWords = strings.Fields("glacier simmer invoice compile brake polite tense hive borrow yellow quickly ladder")
)

// A model is an embedder with the vectors of the docs.
type model struct {
	embedder             embedding.Embedder
	table                vector.Table // each row's owner is an index into the entries
	dims                 int
	sentences, wordPairs chance
	languages            *languages
}

// A chance is the mean cosine of unrelated texts. It ranges from 0 to over 0.7, depending on the model.
type chance float64

// closeness puts a cosine on a scale from 0 at chance to 1 at identity.
func (c chance) closeness(cosine float64) float64 {
	return (cosine - float64(c)) / max(1-float64(c), 0.01)
}

func measure(encoded [][]byte) chance {
	var vectors [][]float32
	var sum, n float64
	for _, data := range encoded {
		if len(data) == 0 {
			continue
		}
		v := make([]float32, len(data)-2)
		for i := range v {
			v[i] = float32(int8(data[2+i]))
		}
		for _, other := range vectors {
			sum += vector.Cosine(v, other)
			n++
		}
		vectors = append(vectors, v)
	}
	return chance(sum / max(n, 1))
}

// embed returns a vector for each text, or nil for one that is refused.
func (m *model) embed(ctx context.Context, texts ...string) ([][]float32, error) {
	vectors, err := m.embedder.Embed(ctx, embedding.Passage, texts)
	switch refused := errors.Is(err, memory.ErrInvalid); {
	case refused && len(texts) == 1:
		return [][]float32{nil}, nil
	case refused:
		first, err := m.embed(ctx, texts[:len(texts)/2]...)
		if err != nil {
			return nil, err
		}
		rest, err := m.embed(ctx, texts[len(texts)/2:]...)
		return append(first, rest...), err
	case err != nil:
		return nil, err
	case len(vectors) != len(texts):
		return nil, fmt.Errorf("the model returned %d vectors for %d texts", len(vectors), len(texts))
	}
	if err := vector.Check(vectors); err != nil {
		return nil, err
	}
	if m.dims != 0 && len(vectors[0]) != m.dims {
		return nil, fmt.Errorf("the model's vectors went from %d dimensions to %d; give it a new name, or delete the cache",
			m.dims, len(vectors[0]))
	}
	return vectors, nil
}

// loadModel embeds those of the entries that are not in the cache, and counts them.
func loadModel(ctx context.Context, entries []entry, opts Options) (_ *model, embedded int, _ error) {
	m, id := &model{embedder: opts.Embedder, languages: new(languages)}, opts.Embedder.Model().ID
	texts := slices.Concat(unrelatedSentences, unrelatedWords)
	calibration := len(texts)
	for _, e := range entries {
		texts = append(texts, e.Text)
	}
	old, kept := loadCache(opts.CacheFile), make(cache, len(texts))
	keys, queued := make([]key, len(texts)), map[key]bool{}
	var todo []int
	for i, text := range texts {
		keys[i] = keyOf(id, text)
		if data, ok := old[keys[i]]; ok {
			kept[keys[i]] = data
			m.dims = max(m.dims, len(data)-2)
		} else if !queued[keys[i]] {
			todo = append(todo, i)
			queued[keys[i]] = true
		}
	}
	cached := len(kept)
	firstPassage, _ := slices.BinarySearch(todo, calibration)
	var err error
	for batch := range slices.Chunk(todo, 64) {
		batchTexts := make([]string, len(batch))
		for j, i := range batch {
			batchTexts[j] = texts[i]
		}
		var vectors [][]float32
		if err = ctx.Err(); err == nil {
			vectors, err = m.embed(ctx, batchTexts...)
		}
		if err != nil {
			break
		}
		for j, v := range vectors {
			k := keys[batch[j]]
			kept[k] = nil // an empty entry records that the model refused the text
			if v != nil {
				kept[k] = vector.Encode([][]float32{v})
				m.dims = len(v)
			}
		}
		embedded = len(kept) - cached - firstPassage
		if opts.Progress != nil && embedded > 0 {
			opts.Progress(embedded, len(todo)-firstPassage)
		}
	}
	if opts.CacheFile != "" && (len(kept) > cached || err == nil && cached < len(old)) {
		_ = kept.save(opts.CacheFile) // a failure only makes the next Read slower
	}
	if err != nil {
		return nil, 0, err
	}
	encoded := make([][]byte, len(keys))
	for i, k := range keys {
		encoded[i] = kept[k]
	}
	m.sentences = measure(encoded[:len(unrelatedSentences)])
	m.wordPairs = measure(encoded[len(unrelatedSentences):calibration])
	m.table.Values = make([]int8, 0, len(entries)*m.dims)
	for i, data := range encoded[calibration:] {
		m.table.Add(uint32(i), data, nil)
	}
	return m, embedded, nil
}

// closeness returns how close a sentence is to each of the n entries. The result is at most 0 where
// the model refused the sentence or the entry.
func (m *model) closeness(ctx context.Context, sentence string, n int) ([]float32, error) {
	vectors, err := m.embed(ctx, sentence)
	if err != nil {
		return nil, err
	}
	scores := make([]float32, n)
	if vectors[0] != nil {
		m.table.Raise(scores, vector.NewQuery(vectors[0]))
		for i, cosine := range scores {
			scores[i] = float32(m.sentences.closeness(float64(cosine)))
		}
	}
	return scores, nil
}

// allHaveSynonyms reports whether each of the words means much the same as one of the others.
func (m *model) allHaveSynonyms(ctx context.Context, words, others []string) (bool, error) {
	vectors, err := m.embed(ctx, slices.Concat(words, others)...)
	if err != nil {
		return false, err
	}
	for _, v := range vectors[:len(words)] {
		if !slices.ContainsFunc(vectors[len(words):], func(other []float32) bool {
			return v != nil && other != nil && m.wordPairs.closeness(vector.Cosine(v, other)) >= synonymous
		}) {
			return false, nil
		}
	}
	return true, nil
}

// over returns the same model with the vectors of other entries.
func (m *model) over(ctx context.Context, entries []entry) (*model, error) {
	other := *m
	other.table = vector.Table{}
	for i, e := range entries {
		vectors, err := m.embed(ctx, e.Text)
		if err != nil {
			return nil, err
		}
		if vectors[0] != nil {
			other.table.Add(uint32(i), vector.Encode(vectors), nil)
		}
	}
	return &other, nil
}
