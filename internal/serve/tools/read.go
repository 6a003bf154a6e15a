package tools

import (
	"cmp"
	"context"
	"math"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/serve/api"
	"github.com/loam-memory/loam/memory"
)

const defaultBudget = 2000

type recallArgs struct {
	Query, Scope  string
	Limit, Budget int
	Kind          memory.Kind
	Tags          []string
	After, Before string
	File          string
	AsOf          string `json:"as_of"`
}

func recall() Tool {
	return define(Tool{
		Name: "recall", Title: "Recall memories", ReadOnly: true,
		Description: "Search what you and the team's other agents have remembered. Ask a plain question or give keywords, " +
			"identifiers, names or dates. With no query, returns the most salient current facts. " +
			"Check each result's dates: it holds only from at to until. " +
			"One with newer has probably been replaced by those facts. " +
			"One with conflicts may disagree with those, and the dates do not tell which is newer. " +
			"One marked stale names code that has changed: check it, then revise or confirm it. " +
			"One marked cut is a passage: inspect it for the rest.",
		Schema: objectSchema(map[string]Schema{
			"query":  stringSchema("A question or some words"),
			"scope":  stringSchema("Default: this repository's. A read sees the scope and its ancestors"),
			"limit":  {Type: "integer", Minimum: 1, Maximum: memory.MaxResults, Description: "Default 10"},
			"budget": {Type: "integer", Minimum: 1, Description: "Most tokens of memories to return; default 2000"},
			"kind":   stringSchema("", "fact", "episode", "summary", "working"),
			"tags":   listSchema("Only memories with all of these tags"),
			"file":   stringSchema("Only facts about this file or folder"),
			"after":  stringSchema("Only those dated on or after this date"),
			"before": stringSchema("Only those dated before this date"),
			"as_of":  stringSchema("A date, such as 2026-03-04: what was true then"),
		}),
	}, func(ctx context.Context, env Env, args recallArgs) (any, error) {
		filter := api.Filter{Scope: args.Scope, Kind: args.Kind, Tags: args.Tags, After: args.After, Before: args.Before, AsOf: args.AsOf}
		filter.File = args.File
		f, err := filter.Parse(env.Home)
		if err != nil {
			return nil, err
		}
		query := loam.Query{Text: args.Query, Filter: f, Limit: args.Limit, Budget: cmp.Or(args.Budget, defaultBudget)}
		answer, err := env.Engine.Recall(ctx, env.Caller, query)
		for i := range answer.Results {
			r := &answer.Results[i]
			r.Memory = brief(r.Memory)
			r.Score = math.Round(r.Score*100) / 100
		}
		return answer, err
	})
}
