package cli

import (
	"context"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/search/text"
	"github.com/loam-memory/loam/policy"
)

// A languageHint says that many of the newest memories are in languages that the model does not know.
type languageHint struct {
	Sampled    int    `json:"sampled"`
	NotEnglish int    `json:"not_english"`
	Command    string `json:"command"`
}

// suggestMultilingual returns nil unless at least a fifth of the newest memories need the multilingual model.
// It also returns nil for a store that cannot be read, which the engine's check reports.
func suggestMultilingual(ctx context.Context, conn *connection) *languageHint {
	if conn.isRemote() || conn.settings.embedderName() == multilingualModel {
		return nil
	}
	isServed, err := servedLanguages(ctx, conn)
	if err != nil {
		return nil
	}
	everywhere := loam.Filter{Scope: policy.RootScope, Subtree: true}
	sample, err := conn.engine.List(ctx, conn.caller, loam.Listing{Filter: everywhere, Limit: 200})
	if err != nil {
		return nil
	}
	hint := &languageHint{Sampled: len(sample.Memories), Command: "loam model pull multilingual"}
	for _, m := range sample.Memories {
		if !isServed(m.Text) {
			hint.NotEnglish++
		}
	}
	if hint.NotEnglish == 0 || hint.NotEnglish*5 < hint.Sampled {
		return nil
	}
	return hint
}

// servedLanguages returns a test of whether a text is in English, or in another language that the embedder knows.
func servedLanguages(ctx context.Context, conn *connection) (func(string) bool, error) {
	if !conn.hasEmbedder() || choiceOf(conn.settings.embedderName()).Languages == onlyEnglish {
		return text.IsEnglish, nil
	}
	space, err := core.Of(conn.local.Engine).Meaning.Space(ctx, conn.caller.Tenant)
	return space.Reads, err
}

func printLanguageHint(p *printer, hint *languageHint) {
	if hint != nil {
		p.printf("%s %d%% of the newest memories are not in English; to recall them by meaning, run '%s'\n",
			p.paint(yellow, "languages:"), 100*hint.NotEnglish/hint.Sampled, hint.Command)
	}
}
