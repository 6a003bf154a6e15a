package loam

import (
	"context"
	"io"
	"time"

	"github.com/loam-memory/loam/internal/ingest"
	"github.com/loam-memory/loam/memory"
)

// ImportOptions say how to take the lines of a file.
type ImportOptions struct {
	// Scope is for lines that name none, and PrivateUnscoped makes those private.
	Scope           string
	PrivateUnscoped bool
	// Private makes every line private.
	Private bool
	// DateOrder, "dmy" or "mdy", says how to read a date such as 03/04/2024.
	// Without it, such a line is rejected.
	DateOrder string
	// Learn does for each new private episode what [Draft.Learn] does.
	Learn bool
	// DryRun reports what the import would do, and stores nothing.
	DryRun bool
	// Sections says that the input is in the form in which the loam command sends Markdown pages, and
	// the parts of a large file. Prune then archives the facts whose lines their page no longer has.
	Sections bool
	Prune    bool
}

// Imported is what became of a file's lines.
type Imported struct {
	Created    int         `json:"created"`
	Duplicates int         `json:"duplicates"`
	Rejected   []Rejection `json:"rejected"`
	// MoreRejected counts the rejections that are not listed. A server lists the first 1,000.
	MoreRejected int `json:"more_rejected,omitempty"`
	// Masked counts the secrets that were masked.
	Masked int `json:"masked,omitempty"`
	// Ignored names the file's fields that a memory does not have.
	Ignored []string `json:"ignored,omitempty"`
	// Scopes counts the memories created in each scope.
	Scopes map[string]int `json:"scopes,omitempty"`
	// DryRun says that nothing was stored.
	DryRun bool `json:"dry_run,omitempty"`

	// The rest are set only with [ImportOptions.Sections].

	// Changed counts the facts that were superseded because their line was changed.
	Changed int `json:"changed,omitempty"`
	// Removed lists the facts that their page no longer says, and that nobody has decided on.
	Removed []RemovedLine `json:"removed,omitempty"`
	// Behind names the pages that were left out because a newer copy has been imported from another clone.
	Behind []string `json:"behind,omitempty"`
	// Began is when the import began, by the engine's clock.
	Began time.Time `json:"began,omitzero"`
}

// A RemovedLine is a fact that its page no longer says. Unless it was archived, it waits for a [Review].
type RemovedLine struct {
	ID       string `json:"id"`
	Ref      string `json:"ref"`
	Text     string `json:"text"`
	Archived bool   `json:"archived,omitempty"`
}

// A Rejection is a line that was not imported.
type Rejection struct {
	Line   int    `json:"line"`
	Reason string `json:"reason"`
}

// Import stores the memories in r: JSON Lines, a JSON array or CSV, with the
// fields of [memory.Memory], of which only text is required. It keeps the good
// lines and reports the bad. A line that was imported before adds nothing, whatever
// has become of it, so an import that failed half way can simply be run again.
//
// It refuses other tools' exports, which the loam command converts.
// Only an admin may import ids, authors, uses or history. After an error, the
// result counts what was stored before it.
func (e *Engine) Import(ctx context.Context, caller memory.Caller, r io.Reader, opts ImportOptions) (Imported, error) {
	c, err := e.kernel.Begin(ctx, caller, "import", memory.Writer)
	if err != nil {
		return presentImport(ingest.Result{Scopes: map[string]int{}}, opts), err
	}
	defer c.End()
	result, err := ingest.Run(c, r, ingest.Options(opts))
	return presentImport(result, opts), err
}

func presentImport(r ingest.Result, opts ImportOptions) Imported {
	imported := Imported{
		Created: r.Created, Duplicates: r.Duplicates, Rejected: []Rejection{}, MoreRejected: r.MoreRejected,
		Masked: r.Masked, Ignored: r.Ignored, Scopes: r.Scopes, DryRun: opts.DryRun,
		Changed: r.Changed, Behind: r.Behind, Began: r.Began,
	}
	for _, rejection := range r.Rejected {
		imported.Rejected = append(imported.Rejected, Rejection(rejection))
	}
	for _, line := range r.Removed {
		imported.Removed = append(imported.Removed, RemovedLine(line))
	}
	return imported
}
