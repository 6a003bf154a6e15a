package hook

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/core/hookstate"
	"github.com/loam-memory/loam/internal/importer"
	"github.com/loam-memory/loam/internal/search/text"
	"github.com/loam-memory/loam/internal/validity"
	"github.com/loam-memory/loam/memory"
)

// How many facts, and how many turns or summaries, one prompt may bring up.
const (
	mostFactsReminded = 5
	mostChatReminded  = 3
)

// remind tells of the few memories that plainly bear on the prompt: facts first, and then chat.
func (h *Hook) remind(ctx context.Context, n *hookstate.Notes) (string, error) {
	const longestQuery = 2000 // a question comes before or after what is pasted, and seldom inside it
	query := importer.Spoken(h.Prompt)
	if len(query) > longestQuery {
		query = strings.ToValidUTF8(query[:longestQuery/2]+"\n"+query[len(query)-longestQuery/2:], "")
	}
	if query == "" || text.IsSmallTalk(query) {
		return "", nil
	}
	answer, err := h.Engine.Recall(ctx, h.Caller, loam.Query{Text: query, Strict: true, Limit: 30, Filter: loam.Filter{Scope: h.Scope}})
	var facts, chat []group
	for _, g := range groupsOf(core.WithoutChatter(answer.Results, func(r loam.Result) memory.Memory { return r.Memory })) {
		if isChat(g[0]) {
			chat = append(chat, g)
		} else {
			facts = append(facts, g)
		}
	}
	told := core.Sayings{}
	chosen := h.choose(ctx, facts, mostFactsReminded, query, told)
	chosen = append(chosen, h.choose(ctx, chat, mostChatReminded, query, told)...)

	f := &frame{notes: n, zone: h.Caller.Zone}
	for _, g := range chosen {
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

// isChat reports whether a memory is a turn of a conversation, or a summary of one.
func isChat(m memory.Memory) bool { return m.Kind == memory.Episode || m.Kind == memory.Summary }

// choose returns the first groups that are worth telling and repeat nothing, and adds them to told.
func (h *Hook) choose(ctx context.Context, groups []group, most int, prompt string, told core.Sayings) (chosen []group) {
	for _, g := range groups {
		if len(chosen) < most && !told.Repeats(g) && h.worthTelling(ctx, g[0], prompt) {
			told.Add(g)
			chosen = append(chosen, g)
		}
	}
	return chosen
}

// worthTelling passes over what was said in this conversation, an old prompt that asks or
// only repeats the new one, and a turn that gave or rested on a memory which no longer holds.
func (h *Hook) worthTelling(ctx context.Context, m memory.Memory, prompt string) bool {
	if !isChat(m) {
		return true
	}
	news, asked := text.Weights(excerpt(m.Text, prompt, excerptBytes)), text.Weights(prompt)
	maps.DeleteFunc(news, func(term string, _ float32) bool { return asked[term] > 0 })
	if m.Session == h.Session || len(news) == 0 || m.Speaker == "user" && strings.HasSuffix(m.Text, "?") {
		return false
	}
	if m.Speaker == "user" {
		return !h.taughtWhatEnded(ctx, m)
	}
	return !slices.ContainsFunc(cited(m.Text, nil), func(id string) bool {
		source, err := h.Engine.Get(ctx, h.Caller, id)
		return err == nil && (!source.Status.Current() || validity.HasEnded(&source, time.Now()))
	})
}

// taughtWhatEnded reports whether a fact was learned from an episode, and has since been retracted or replaced.
func (h *Hook) taughtWhatEnded(ctx context.Context, episode memory.Memory) bool {
	ended := loam.Filter{
		Scope: episode.Scope, Tags: []string{core.LearnedTag}, Statuses: []memory.Status{memory.Retracted, memory.Superseded},
		After: episode.At, Before: episode.At.Add(time.Microsecond), // a learned fact has its evidence's date
	}
	page, err := h.Engine.List(ctx, h.Caller, loam.Listing{Filter: ended})
	return err == nil && len(page.Memories) > 0
}
