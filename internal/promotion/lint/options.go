// Package lint declares the options and the report of a lint pass, which package promote exports.
// They are declared here so that package client can use them without linking git and the forges.
package lint

import "time"

// Options configure a pass. They need a target; the rest of the zero value works.
type Options struct {
	Targets []Target

	// Preset names other defaults for the thresholds and ArchiveAfter. The only one is "solo", for someone
	// who works alone. It proposes a fact of importance 3 that has two hits from any agent, and archives
	// nothing. Unless MinHits or MinAgents is set, a fact of importance 4 or more needs no hits.
	Preset string
	// A fact is proposed once it has at least this importance, this many hits, and hits from
	// this many distinct agents. The defaults are 4, 5 and 3.
	MinImportance, MinHits, MinAgents int
	// Since leaves out facts that were recorded before it; the default is the store's creation.
	Since time.Time
	// ArchiveAfter is how long a fact may go without a hit; the default is 30 days, and a
	// negative one means for ever.
	ArchiveAfter time.Duration

	// Polish, if it has a URL, has a model reword each fact for the docs.
	Polish Polish
	// DryRun changes nothing, and reports what would be done.
	DryRun bool
	// Progress is told how many of the docs' passages have been embedded.
	Progress func(done, total int)
}

// A Target is the docs of a scope.
type Target struct {
	// Scope takes its descendants too, unless they have a nearer target. The root takes only itself.
	Scope string
	// Repository is a git URL. Without one, Docs is a path in a checkout, and the branch
	// is made there, or with a forge, at its origin.
	Repository string
	// Docs is a folder of Markdown, or one Markdown file, which is created if need be.
	Docs string
	// Base is the branch that proposals are for; the default is the repository's own.
	Base string

	// Forge is "github", "gitea" or "forgejo", or empty for a branch with no pull request.
	// API is its address, if that is not the usual one for the repository's host.
	Forge, API, Token string
}

// Polish is an OpenAI-compatible chat endpoint, such as a LiteLLM proxy. Once it has failed, or
// its budget is spent, facts go in as they were written.
type Polish struct {
	URL, Model, APIKey string
	// Budget is the most tokens, in and out, for one pass; the default is 20,000.
	Budget int
}
