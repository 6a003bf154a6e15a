package hook

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/core/hookstate"
	"github.com/loam-memory/loam/internal/search/text"
	"github.com/loam-memory/loam/internal/validity"
	"github.com/loam-memory/loam/memory"
)

// mostReminded is how many memories one prompt may bring up.
const mostReminded = 3

// remind tells of the few memories that plainly bear on the prompt.
func (h *Hook) remind(ctx context.Context, n *hookstate.Notes) (string, error) {
	const longestQuery = 2000 // a question comes before or after what is pasted, and seldom inside it
	query := strings.TrimSpace(h.Prompt)
	if len(query) > longestQuery {
		query = strings.ToValidUTF8(query[:longestQuery/2]+"\n"+query[len(query)-longestQuery/2:], "")
	}
	if query == "" {
		return "", nil
	}
	answer, err := h.Engine.Recall(ctx, h.Caller, loam.Query{Text: query, Strict: true, Limit: 30, Filter: loam.Filter{Scope: h.Scope}})
	f := &frame{notes: n, zone: h.Caller.Zone}
	told := sayings{}
	places := 0
	for _, g := range groupsOf(answer.Results) {
		if places == mostReminded || told.repeats(g) || !h.worthTelling(ctx, g[0], query) {
			continue
		}
		told.add(g)
		places++
		if g.isAmong(n.Shown) {
			continue
		}
		for i := range g {
			g[i].Text = excerpt(g[i].Text, query, 2*excerptBytes)
		}
		f.add("", mostBytes, g...)
	}
	return f.close(), err
}

// worthTelling passes over what was said in this conversation, an old prompt that asks or
// only repeats the new one, and a reply that rested on a memory which no longer holds.
func (h *Hook) worthTelling(ctx context.Context, m memory.Memory, prompt string) bool {
	if m.Kind == memory.Fact || m.Kind == memory.Working {
		return true
	}
	news, asked := text.Weights(excerpt(m.Text, prompt, excerptBytes)), text.Weights(prompt)
	maps.DeleteFunc(news, func(term string, _ float32) bool { return asked[term] > 0 })
	if m.Session == h.Session || len(news) == 0 || m.Speaker == "user" && strings.HasSuffix(m.Text, "?") {
		return false
	}
	return !slices.ContainsFunc(cited(m.Text, nil), func(id string) bool {
		source, err := h.Engine.Get(ctx, h.Caller, id)
		return err == nil && (!source.Status.Current() || validity.HasEnded(&source, time.Now()))
	})
}
