package conversation

import (
	"cmp"
	"context"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/sentences"

	"github.com/loam-memory/loam/chat"
	"github.com/loam-memory/loam/internal/search/text"
	"github.com/loam-memory/loam/internal/search/tokens"
)

// Extractive is a summariser that needs no model. It keeps whole sentences, in order and with their
// speakers, and prefers those with names, numbers and decisions. It recognises decisions only in
// English.
type Extractive struct{}

// Summarise never fails.
func (Extractive) Summarise(_ context.Context, r SummaryRequest) (string, error) {
	lines := slices.Collect(strings.Lines(r.Previous))
	longest := min(80, r.MaxTokens-1)
	for _, t := range r.Turns {
		for _, m := range t.Messages {
			for it := sentences.FromString(plainText(m)); it.Next(); {
				if sentence := strings.Join(strings.Fields(it.Value()), " "); sentence != "" {
					lines = append(lines, shorten(speakerOf(m)+": "+sentence, func(s string) bool { return tokens.Estimate(s) <= longest }))
				}
			}
		}
	}

	type candidate struct {
		at, cost int
		worth    float64
	}
	var candidates []candidate
	seen := map[string]bool{"": true}
	for at, line := range slices.Backward(lines) {
		lines[at] = strings.TrimSpace(line)
		if !seen[lines[at]] {
			// Newer lines score a little higher, or early sentences would never be displaced.
			freshness := 1 + 0.5*float64(at)/float64(len(lines))
			cost := tokens.Estimate(lines[at]) + 1
			candidates = append(candidates, candidate{at, cost, worth(lines[at]) * freshness / math.Sqrt(float64(cost+10))})
			seen[lines[at]] = true
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.worth, a.worth) })
	kept, left := make([]string, len(lines)), r.MaxTokens
	for _, c := range candidates {
		if c.cost <= left {
			kept[c.at] = lines[c.at]
			left -= c.cost
		}
	}
	kept = slices.DeleteFunc(kept, func(line string) bool { return line == "" })
	return cmp.Or(strings.Join(kept, "\n"), "(nothing was said)"), nil
}

// decision matches the English phrases that suggest a decision, commitment or preference.
var decision = regexp.MustCompile(`(?i)\b(decided?|decision|agreed?|cho(o?se|sen)|go(ing)? with|settled|switch(ed|ing)?|` +
	`instead|must|never|always|prefers?|allergic|deadline|due|because|let['’]s|(we|I)(['’]ll| will| need| want))\b`)

// worth scores a line of a summary.
func worth(line string) float64 {
	speaker, sentence, _ := strings.Cut(line, ": ")
	var names, numbers, words float64
	for i, t := range text.Terms(sentence) {
		initial, _ := utf8.DecodeRuneInString(t.Word)
		switch {
		case t.Class == text.Stop || t.Class == text.Fragment:
		case strings.ContainsFunc(t.Word, unicode.IsDigit):
			numbers++
		case t.Class == text.Compound || i > 0 && unicode.IsUpper(initial):
			names++
		default:
			words++
		}
	}
	score := min(names, 3) + 1.5*min(numbers, 2) + 0.1*min(words, 8)
	if decision.MatchString(sentence) {
		score += 2
	}
	if strings.HasSuffix(sentence, "?") || speaker == string(chat.Tool) {
		score /= 2
	}
	return score
}
