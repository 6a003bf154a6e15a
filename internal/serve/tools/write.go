package tools

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/coding/anchor"
	"github.com/loam-memory/loam/internal/serve/api"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/policy"
)

type rememberArgs struct {
	Text, Scope, Key string
	Reason, Ref      string
	Cites            []string
	Kind             memory.Kind
	Tags             []string
	Importance       int
	Private          bool
}

func remember() Tool {
	return define(Tool{
		Name: "remember", Title: "Remember something",
		Description: "Store something worth knowing in a later session: a decision and its reason, a fix, a convention, a preference. " +
			"Write one fact that makes sense alone. Secrets are masked. The answer lists related facts: " +
			"if one of them is now wrong, revise it rather than leave both. " +
			`For the user's personal preference, pass scope "/" and private.`,
		Schema: objectSchema(map[string]Schema{
			"text":  stringSchema("The memory, in plain text or Markdown"),
			"scope": stringSchema(`Default: this repository's. "/" is team-wide`),
			"kind": stringSchema("Default fact. An episode is something said or done; working is a note for this session only",
				"fact", "episode", "working"),
			"key": stringSchema("A topic with one current value, such as db.engine. " +
				"Remembering the key again replaces the value and keeps the history"),
			"reason": stringSchema("With a key: why the value changed"),
			"tags":   listSchema(""),
			"cites":  listSchema("Code that shows it, as PATH or PATH:10-20. It is marked stale if that changes"),
			"ref":    stringSchema("Its source: a URL, or PATH:LINE"),
			"importance": {
				Type: "integer", Minimum: 1, Maximum: 5,
				Description: "Default 3. Use 4 or 5 for what the team's docs should say",
			},
			"private": {Type: "boolean", Description: "Only this user will see it"},
		}, "text"),
	}, func(ctx context.Context, env Env, args rememberArgs) (any, error) {
		d := loam.Draft{
			Text: args.Text, Scope: args.Scope, Kind: args.Kind, Key: args.Key,
			Tags: args.Tags, Importance: args.Importance, Private: args.Private, Reason: args.Reason, Ref: args.Ref,
		}
		var err error
		if d.Anchors, err = anchor.Cites(ctx, env.Checkout, d.Kind, args.Ref, args.Cites); err != nil {
			return nil, err
		}
		d = env.Place(d)
		if err := env.checkScope(ctx, d.Scope); err != nil {
			return nil, err
		}
		stored, related, err := Remember(ctx, env.Engine, env.Caller, d)
		return struct {
			Memory  excerpt      `json:"memory"`
			Outcome loam.Outcome `json:"outcome"`
			Masked  []string     `json:"masked,omitempty"`
			Related []excerpt    `json:"related"`
			Next    string       `json:"next,omitempty"`
		}{excerpts(stored.Memory)[0], stored.Outcome, stored.Masked, excerpts(related...), env.advice(args.Scope, stored, related)}, err
	})
}

// SeemsReplaced reports whether a related fact is marked as replaced by, or in conflict with, a new one.
func SeemsReplaced(related, by memory.Memory) bool {
	return slices.Contains(related.Newer, by.ID) || slices.Contains(related.Conflicts, by.ID)
}

// ReachWarning returns a warning if a fact has readers who cannot see the one that would replace it, and else "".
// Superseding it would leave those readers with neither fact.
func ReachWarning(old, by memory.Memory) string {
	switch {
	case by.Private && !old.Private:
		return fmt.Sprintf("%s is shared and %s is private, so superseding it takes it from everyone else.", old.ID, by.ID)
	case old.Scope != by.Scope && policy.ScopeContains(old.Scope, by.Scope):
		return fmt.Sprintf("%s is in the wider scope %s, so superseding it ends it outside %s too.", old.ID, old.Scope, by.Scope)
	}
	return ""
}

// adviceOn tells an agent how to settle the facts that a new one seems to replace. It may return "".
func adviceOn(stored memory.Memory, related []memory.Memory) string {
	var advice []string
	for _, m := range related {
		if !SeemsReplaced(m, stored) {
			continue
		}
		advice = append(advice, fmt.Sprintf(`This seems to replace %s. If so, call revise with action "supersede", ids [%[1]q] and by %q.`,
			m.ID, stored.ID))
		if warning := ReachWarning(m, stored); warning != "" {
			advice = append(advice, warning, "If it still holds for others, leave it.")
		}
	}
	if len(advice) == 0 {
		return ""
	}
	return strings.Join(advice, " ") + ` If both hold, use the action "dismiss" instead.`
}

// Place returns the draft with its scope and privacy decided by the home.
func (env Env) Place(d loam.Draft) loam.Draft {
	if slices.Contains(env.Slots, strings.TrimSpace(d.Key)) {
		d.Scope = ""
	}
	d.Scope, d.Private = env.Home.Place(d.Scope, d.Private)
	return d
}

// Remember stores d and, if it is a fact, then looks for related ones. The write
// stands whatever becomes of that search, so its failure is not reported.
func Remember(ctx context.Context, engine api.Engine, caller memory.Caller, d loam.Draft) (loam.Remembered, []memory.Memory, error) {
	related := []memory.Memory{}
	stored, err := engine.Remember(ctx, caller, d)
	if err == nil && stored.Memory.Kind == memory.Fact {
		found, _ := engine.Related(ctx, caller, stored.Memory)
		related = append(related, found...)
	}
	return stored, related, err
}

func markUsed() Tool {
	return define(Tool{
		Name: "mark_used", Title: "Mark memories as used",
		Description: "Report the memories that you relied on. Those that get used rank higher for everyone.",
		Schema:      objectSchema(map[string]Schema{"ids": listSchema("The memories' ids")}, "ids"),
	}, func(ctx context.Context, env Env, args struct{ IDs []string }) (any, error) {
		used, err := env.Engine.MarkUsed(ctx, env.Caller, args.IDs...)
		return map[string][]excerpt{"memories": excerpts(used...)}, err
	})
}
