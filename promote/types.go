package promote

import "github.com/loam-memory/loam/internal/promotion/lint"

type (
	// Options configure a pass. They need a target; the rest of the zero value works.
	Options = lint.Options
	// A Target is the docs of a scope.
	Target = lint.Target
	// Polish is an OpenAI-compatible chat endpoint that rewords each fact for the docs.
	Polish = lint.Polish

	// A Report is what a pass did, or would do.
	Report = lint.Report
	// An Item is a fact in a report.
	Item = lint.Item
	// A Merge is a group of facts that seem to say the same thing. A person may merge them.
	Merge = lint.Merge
	// A Proposal is a target's branch that waits for a person.
	Proposal = lint.Proposal
)
