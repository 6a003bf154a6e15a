package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/loam-memory/loam/bench/internal/must"
	"github.com/loam-memory/loam/internal/importer"
	"github.com/loam-memory/loam/internal/search/text"
	"github.com/loam-memory/loam/memory"
)

const scope = "bench"

// Questions are about the first sampledTexts memories.
const sampledTexts = 20_000

// Memories are a minute apart, from start on.
var start = time.Date(2023, 11, 1, 0, 0, 0, 0, time.UTC)

// A corpus makes memories and questions about them, the same ones on every run.
type corpus struct {
	rand  *rand.Rand
	text  func() string
	made  int
	texts []string // a sample, to ask about
	asked map[string]bool
}

func newCorpus(file string) *corpus {
	c := &corpus{rand: rand.New(rand.NewPCG(1, 2)), asked: map[string]bool{}}
	c.text = generated(c.rand)
	if file != "" {
		c.text = repeated(file)
	}
	return c
}

// generated returns a source of text with the statistics of real chat: 26 words on
// average, half of them function words, and the rest on a Zipf-Mandelbrot curve
// whose 10th word is 1% of them and whose 1,000th is 0.01%.
func generated(r *rand.Rand) func() string {
	function := strings.Fields(`the I to a and it you of that in is for my so on with have be this we was but are at
		what not can your they as do about from me how all if there or when been will an by has up out more`)
	endings := []string{"", "", "", "", "", "s", "ed", "ing"}
	functionRank := rand.NewZipf(r, 1.1, 3, uint64(len(function)-1))
	contentRank := rand.NewZipf(r, 1.25, 15, 200_000)
	return func() string {
		var b strings.Builder
		for i := range max(4, int(math.Exp(3.1+0.6*r.NormFloat64()))) {
			if i > 0 {
				b.WriteString([]string{" ", ", ", ". "}[max(0, r.IntN(16)-13)])
			}
			if i > 1 && r.IntN(2) == 0 {
				b.WriteString(function[functionRank.Uint64()])
			} else {
				b.WriteString(wordFor(contentRank.Uint64()) + endings[r.IntN(len(endings))])
			}
		}
		return b.String() + []string{".", ".", ".", "?"}[r.IntN(4)]
	}
}

// wordFor returns a pronounceable word for a number. Smaller numbers give shorter words.
func wordFor(n uint64) string {
	const consonants, vowels = "bcdfghjklmnprstvwz", "aeiou"
	var word []byte
	for n += 90; n > 0; n /= 90 {
		word = append(word, consonants[n%18], vowels[n/18%5])
	}
	return string(word) + "k"
}

// repeated returns a source that cycles through the texts of a file. Each text gets a number, or
// Loam would treat the later rounds as duplicates.
func repeated(file string) func() string {
	f := must.Get(os.Open(file))
	defer f.Close()
	var texts []string
	for row, err := range importer.Read(f, importer.Options{}) {
		texts = append(texts, must.Get(row, err).Text)
	}
	n := 0
	return func() string {
		n++
		return fmt.Sprintf("%s (%d)", texts[n%len(texts)], n)
	}
}

// next returns a memory. Runs of 20 facts alternate with conversations of 20 turns.
func (c *corpus) next() memory.Memory {
	m := memory.Memory{Scope: scope, Text: c.text(), At: start.Add(time.Duration(c.made) * time.Minute)}
	if run := c.made / 20; run%2 == 1 {
		m.Kind = memory.Episode
		m.Session = fmt.Sprint("s", run)
		m.Ref = fmt.Sprint("m", c.made)
		m.Speaker = []string{"user", "assistant"}[c.made%2]
	}
	c.made++
	if len(c.texts) < sampledTexts {
		c.texts = append(c.texts, m.Text)
	}
	return m
}

// question returns a question never asked before, and its content words. These are three to seven
// words from one memory, so at least one memory answers it.
func (c *corpus) question() (question string, words []string) {
	for {
		words = nil
		for _, t := range text.Terms(c.texts[c.rand.IntN(len(c.texts))]) {
			if t.Class == text.Content && !slices.Contains(words, t.Word) {
				words = append(words, t.Word)
			}
		}
		c.rand.Shuffle(len(words), func(i, j int) { words[i], words[j] = words[j], words[i] })
		words = words[:min(len(words), 3+c.rand.IntN(5))]
		if len(words) < 3 {
			continue
		}
		opening := []string{"What is the", "When did we", "How do I", "Why was the"}[c.rand.IntN(4)]
		question = opening + " " + words[0] + " of the " + strings.Join(words[1:], " ") + "?"
		if key := strings.Join(slices.Sorted(slices.Values(words)), " "); !c.asked[key] {
			c.asked[key] = true
			return question, words
		}
	}
}
