package loam_test

import (
	"cmp"
	"context"
	"hash/crc32"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/embedding"
	"github.com/loam-memory/loam/memory"
)

// A toy embedder sums a random vector for each word, and knows a few synonyms.
type toy struct {
	mu     sync.Mutex
	id     string
	dims   int
	err    error
	hangs  bool
	during func() // called once, in the middle of the next batch of memories
	texts  []string
}

var synonyms = map[string]string{"shipping": "releases", "deploys": "releases", "billing": "invoices"}

func (e *toy) set(change func()) {
	e.mu.Lock()
	defer e.mu.Unlock()
	change()
}

func (e *toy) seen() (texts []string) {
	e.set(func() { texts = slices.Clone(e.texts) })
	return texts
}

// count returns how many of the texts that it has embedded have a prefix.
func (e *toy) count(prefix string) int {
	return len(slices.DeleteFunc(e.seen(), func(s string) bool { return !strings.HasPrefix(s, prefix) }))
}

func (e *toy) Model() embedding.Model { return embedding.Model{ID: cmp.Or(e.id, "toy")} }

func (e *toy) Embed(ctx context.Context, _ embedding.Purpose, texts []string) (vectors [][]float32, err error) {
	var hangs bool
	var dims int
	during := func() {}
	e.set(func() {
		err, hangs, dims = e.err, e.hangs, cmp.Or(e.dims, 300)
		if e.during != nil && strings.HasPrefix(texts[0], "note") {
			during, e.during = e.during, nil
		}
	})
	if during(); hangs {
		<-ctx.Done()
	}
	if slices.Contains(texts, "poison") {
		err = memory.Errorf(memory.ErrInvalid, "refused")
	}
	if slices.Contains(texts, "jinx") {
		err = memory.Errorf(memory.ErrUnavailable, "answered 500")
	}
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	e.set(func() { e.texts = append(e.texts, texts...) })
	for _, text := range texts {
		v := make([]float32, dims)
		v[0] = 1e-6
		for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) }) {
			random := rand.New(rand.NewPCG(1, uint64(crc32.ChecksumIEEE([]byte(cmp.Or(synonyms[word], word))))))
			for i := range v {
				v[i] += float32(random.NormFloat64())
			}
		}
		vectors = append(vectors, v)
	}
	return vectors, nil
}

func (w world) embed() loam.Embedded {
	w.Helper()
	done, err := w.Embed(w.Context(), memory.Caller{Tenant: w.who.Tenant}, loam.EmbedOptions{})
	w.ok(err)
	return done
}

func (w world) backlog() int { return must(w.Stats(w.Context(), w.who)).Backlog }
