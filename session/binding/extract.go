package binding

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/chat"
	"github.com/loam-memory/loam/internal/learn/extract"
	"github.com/loam-memory/loam/internal/llm"
	"github.com/loam-memory/loam/internal/redact"
	"github.com/loam-memory/loam/internal/validity"
	"github.com/loam-memory/loam/memory"
)

// An Extractor is an OpenAI-compatible chat endpoint that reads each finished turn, in the
// background. It is sent only what the user said, and related facts. The facts that it
// returns are private, and are linked to the user's episodes.
type Extractor struct {
	URL, Model, APIKey string
}

// extractLater queues a turn for the extractor, given the ids of its episodes.
func (v *view) extractLater(ctx context.Context, t chat.Turn, ids []string) error {
	var said, sources []string
	for _, m := range t.Messages {
		if m.Role == chat.User && strings.TrimSpace(m.Content) != "" { // ids[0] is this message's episode
			said = append(said, m.Content)
			sources = append(sources, ids[:min(len(ids), 1)]...)
		}
		episodes := len(m.ToolCalls) // one for each tool call, and one for the content
		if m.Content != "" || episodes == 0 {
			episodes++
		}
		ids = ids[min(len(ids), episodes):]
	}
	if v.extractor == nil || len(said) == 0 {
		return nil
	}
	// Facts get the turn's time, so that one extracted late cannot replace a later correction.
	at := t.At
	if at.IsZero() {
		at = time.Now()
	}
	heard, _ := redact.Text(strings.Join(said, "\n"))
	heard = extract.Shorten(heard)
	known, err := v.known(ctx, heard)
	if err != nil {
		return err
	}
	return v.extractions.add(context.WithoutCancel(ctx), func() {
		v.report("the facts of a turn", finish(ctx, func(ctx context.Context) error {
			return v.extract(ctx, heard, known, loam.Draft{At: at, DerivedFrom: sources, Private: true})
		}))
	})
}

// extract asks the model for the facts in what a user said, and stores all of them or none. Each
// is a copy of template with its own key and text.
func (v *view) extract(ctx context.Context, said string, known []fact, template loam.Draft) error {
	request := extract.Request{Known: []extract.Fact{}, WantedKeys: v.keys(), Said: said}
	for _, k := range known {
		request.Known = append(request.Known, k.Fact)
	}
	var messages []llm.Message
	for _, m := range request.Messages() {
		messages = append(messages, llm.Message{Role: string(m.Role), Content: m.Content})
	}
	reply, err := v.extractor.Chat(ctx, llm.Prompt{Messages: messages, JSON: true, MaxTokens: 1000, ReasoningTokens: llm.ReasoningRoom})
	if err != nil {
		return err
	}
	facts, err := request.Parse(reply.Text)
	if err != nil {
		return err
	}
	var drafts []loam.Draft
	for _, f := range facts {
		if i := slices.IndexFunc(known, func(k fact) bool { return k.Key == f.Key }); i >= 0 {
			if was, err := v.engine.Get(ctx, v.env.Caller, known[i].id); err != nil || was.Status == memory.Retracted {
				continue // it has been retracted or erased since the turn, and must not come back
			}
		}
		template.Key, template.Text = f.Key, f.Text
		drafts = append(drafts, v.env.Place(template))
	}
	if len(drafts) > 0 {
		_, err = v.engine.RememberAll(ctx, v.env.Caller, drafts)
	}
	return err
}

// A fact is a stored one, as the model is shown it.
type fact struct {
	extract.Fact
	id string
}

// known returns the slots' facts, and others that bear on what was said.
func (v *view) known(ctx context.Context, said string) ([]fact, error) {
	current, err := v.engine.Lookup(ctx, v.env.Caller, v.env.Home.Scope, v.keys()...)
	if err != nil {
		return nil, err
	}
	facts := loam.Filter{Scope: v.env.Home.Scope, Kinds: []memory.Kind{memory.Fact}}
	related, err := v.engine.Recall(ctx, v.env.Caller, loam.Query{Text: said, Budget: 1000, Filter: facts})
	for _, r := range related.Results {
		if validity.IsWithinDates(&r.Memory, time.Now()) { // the model is shown no dates
			current = append(current, r.Memory)
		}
	}
	known := []fact{}
	for _, m := range current {
		if f := (fact{extract.Fact{Key: m.Key, Text: m.Text}, m.ID}); !slices.Contains(known, f) {
			known = append(known, f)
		}
	}
	return known, err
}
