package web

import (
	"fmt"
	"html/template"
	"slices"
	"strings"
	"time"

	"github.com/loam-memory/loam/internal/search/text"
	"github.com/loam-memory/loam/memory"
)

var functions = template.FuncMap{
	"date":     func(t time.Time) string { return t.Format("2 Jan 2006") },
	"moment":   func(t time.Time) string { return t.Format("2 Jan 2006, 15:04 UTC") },
	"clip":     clip,
	"count":    count,
	"who":      who,
	"kinds":    memory.Kinds,
	"statuses": memory.Statuses,
	"days":     func(hours float64) string { return fmt.Sprintf("%.1f days", hours/24) },
}

func clip(maxBytes int, s string) string {
	if len(s) <= maxBytes {
		return s
	}
	return strings.ToValidUTF8(s[:maxBytes], "") + "…"
}

func count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprint(n, " ", many)
}

func who(user, agent string) string {
	if user == "" || agent == "" {
		return user + agent
	}
	return user + " (" + agent + ")"
}

// A span is a stretch of text, which the template escapes.
type span struct {
	Text   string
	Marked bool
}

// A highlighter marks the words that match a query as the index matches them.
type highlighter struct {
	weights map[string]float32
	matches map[string]bool
}

func (h highlighter) isInQuery(word string) bool {
	return len(h.weights) > 0 && slices.ContainsFunc(text.Terms(word), func(t text.Term) bool { return h.weights[t.Text] > 0 })
}

// spans returns the passage of s that best matches the query, split at the words that match.
func (h highlighter) spans(s string) (spans []span) {
	const maxPassageBytes = 420
	if len(s) > maxPassageBytes {
		s = text.Passage(clip(16<<10, s), h.weights, func(s string) bool { return len(s) <= maxPassageBytes })
	}
	done := 0
	for _, at := range text.Word().FindAllStringIndex(s, -1) {
		word := s[at[0]:at[1]]
		if _, known := h.matches[word]; !known {
			h.matches[word] = h.isInQuery(word)
		}
		if h.matches[word] {
			spans = append(spans, span{Text: s[done:at[0]]}, span{word, true})
			done = at[1]
		}
	}
	return append(spans, span{Text: s[done:]})
}
