package lint

// A Report is what a pass did, or would do.
type Report struct {
	// Proposed is the facts that this pass put on a branch.
	Proposed []Item `json:"proposed"`
	// Drift is the promoted facts that no longer hold, whose correction or removal it put there.
	Drift []Item `json:"drift"`
	// Archived is the facts that nobody used.
	Archived []Item `json:"archived"`
	// Skipped is the near misses: facts that meet at least one threshold.
	Skipped []Item `json:"skipped"`
	// Promoted and Declined are what reviewers have decided since the last pass.
	Promoted []Item `json:"promoted"`
	Declined []Item `json:"declined"`
	// Merges is suggestions for a person. A pass makes none itself.
	Merges    []Merge    `json:"merges"`
	Proposals []Proposal `json:"proposals"`
	Warnings  []string   `json:"warnings,omitempty"`
}

// An Item is a fact in a report.
type Item struct {
	ID string `json:"id"`
	// Text is the fact's, on one line and cut if it is long.
	Text string `json:"text,omitempty"`
	// Path is its file in the docs.
	Path   string `json:"path,omitempty"`
	Reason string `json:"reason,omitempty"`
}

// A Merge is facts that seem to say the same, for Engine.Merge.
type Merge struct {
	IDs []string `json:"ids"`
}

// A Proposal is a target's branch, if it has one that waits for a person.
type Proposal struct {
	Scope  string `json:"scope"`
	Branch string `json:"branch"`
	// URL is the pull request's.
	URL string `json:"url,omitempty"`
	// Diff is what this pass adds to the branch.
	Diff string `json:"diff,omitempty"`
}
