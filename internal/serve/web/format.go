package web

import (
	"fmt"
	"html/template"
	"slices"
	"strings"
	"time"

	"github.com/loam-memory/loam/internal/describe"
	"github.com/loam-memory/loam/internal/describe/timeline"
	"github.com/loam-memory/loam/internal/search/dates"
	"github.com/loam-memory/loam/internal/search/text"
	"github.com/loam-memory/loam/internal/validity"
	"github.com/loam-memory/loam/memory"
)

var functions = template.FuncMap{
	"date":     date,
	"moment":   moment,
	"outside":  outside,
	"clip":     clip,
	"count":    describe.Number,
	"diff":     diff,
	"links":    links,
	"anchors":  describe.Anchors,
	"who":      who,
	"kinds":    memory.Kinds,
	"statuses": memory.Statuses,
	"days":     func(hours float64) string { return fmt.Sprintf("%.1f days", hours/24) },
}

// date and moment write a time in UTC, in an element that the page's script puts in the browser's time zone.
func date(t time.Time) template.HTML {
	return timeElement(t, "day", "2 Jan 2006")
}

func moment(t time.Time) template.HTML {
	if dates.IsPlainDate(t) {
		return date(t)
	}
	return timeElement(t, "moment", "2 Jan 2006, 15:04 UTC")
}

func timeElement(t time.Time, class, layout string) template.HTML {
	shown := t.Format(layout)
	if !dates.IsPlainDate(t) {
		shown = fmt.Sprintf(`<time class="%s" datetime="%s">%s</time>`, class, t.Format(time.RFC3339), shown)
	}
	return template.HTML(shown) //nolint:gosec // it holds only a formatted time
}

// outside returns "waiting" or "ended" for a current fact that is outside its dates, and otherwise "".
func outside(m memory.Memory) string { return validity.Outside(&m, time.Now()) }

func clip(maxBytes int, s string) string {
	if len(s) <= maxBytes {
		return s
	}
	return strings.ToValidUTF8(s[:maxBytes], "") + "…"
}

func who(user, agent string) string {
	return timeline.Actor(memory.Actor{User: user, Agent: agent})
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
