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

// Extractive is a summariser that needs no model. It keeps whole sentences, in order and with
// their speakers, and prefers those with names, numbers and decisions, which it knows in English.
type Extractive struct{}

// Summarise never fails.
func (Extractive) Summarise(_ context.Context, r SummaryRequest) (string, error) {
	lines := slices.Collect(strings.Lines(r.Previous))
	longest := min(80, r.MaxTokens-1)
	for _, t := range r.Turns {
		for _, m := range t.Messages {
			for it := sentences.FromString(said(m)); it.Next(); {
				if sentence := strings.Join(strings.Fields(it.Value()), " "); sentence != "" {
					lines = append(lines, shorten(who(m)+": "+sentence, func(s string) bool { return tokens.Estimate(s) <= longest }))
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
			// The newer is worth a little more, or early sentences would never give way.
			cost, freshness := tokens.Estimate(lines[at])+1, 1+0.5*float64(at)/float64(len(lines))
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
	return cmp.Or(strings.Join(slices.DeleteFunc(kept, func(line string) bool { return line == "" }), "\n"), "(nothing was said)"), nil
}

var decision = regexp.MustCompile(`(?i)\b(decided?|decision|agreed?|cho(o?se|sen)|go(ing)? with|settled|switch(ed|ing)?|instead|must|never|always|prefers?|allergic|deadline|due|because|let['’]s|(we|I)(['’]ll| will| need| want))\b`)

// worth scores a line of a summary.
func worth(line string) float64 {
	who, sentence, _ := strings.Cut(line, ": ")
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
	if strings.HasSuffix(sentence, "?") || who == string(chat.Tool) {
		score /= 2
	}
	return score
}
