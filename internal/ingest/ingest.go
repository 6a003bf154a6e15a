// Package ingest stores what package importer reads. It is the machinery of loam.Engine.Import.
//
// A [lineReader] checks rows and gives them ids, and a [lineWriter] commits them in batches. The lines of a
// Markdown page are instead compared with what the page said when it was last imported: see [pagePlan].
package ingest

import (
	"cmp"
	"io"
	"sync"
	"time"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/importer"
	"github.com/loam-memory/loam/internal/search/dates"
	"github.com/loam-memory/loam/store"
)

// Options are loam.ImportOptions, which says what each means.
type Options struct {
	Scope           string
	PrivateUnscoped bool
	Private         bool
	DateOrder       string
	Learn           bool
	DryRun          bool
	Sections        bool
	Prune           bool
}

// A Result is what became of a file's lines. loam.Imported says what each field means.
type Result struct {
	Created, Duplicates, Changed, Masked int

	Rejected     []Rejection
	MoreRejected int
	Ignored      []string
	Scopes       map[string]int
	Removed      []RemovedLine
	Behind       []string
	Began        time.Time
}

// A Rejection is a line that was not imported.
type Rejection struct {
	Line   int
	Reason string
}

// A RemovedLine is a fact that its page no longer says.
type RemovedLine struct {
	ID, Ref, Text string
	Archived      bool
}

// Batches start small and grow with the import: each commit rewrites much of the
// store's indexes, so a large store wants few. The caps bound the memory held,
// and how long other writers wait.
const (
	minBatch      = 2_000
	maxBatch      = 50_000
	maxBatchBytes = 16 << 20
)

// The limits on an import that a server does, whose memory other tenants need too.
const (
	maxListedRejections = 1000
	maxServedRows       = 500_000 // not counting those that are rejected
)

// Run imports r. After an error, the result counts what was stored before it.
func Run(c *core.Call, r io.Reader, opts Options) (result Result, err error) {
	result.Scopes = map[string]int{}
	if order := dates.Order(opts.DateOrder); order != "" {
		if err := core.CheckOneOf("date order", order, []dates.Order{dates.DayFirst, dates.MonthFirst}); err != nil {
			return result, err
		}
	}

	writer := &lineWriter{
		Call: c, opts: opts, result: &result, turns: turnIndexes{},
		displaced: map[string]bool{}, growth: map[store.Shard]int{}, previewed: map[previewedFact]bool{},
	}
	reader := &lineReader{Call: c, opts: opts, ordinals: map[[16]byte]uint32{}}
	if opts.Sections {
		err = importSections(r, reader, writer)
	} else {
		err = importRows(r, reader, writer)
	}
	result.Ignored = reader.ignored
	if err == nil && !opts.DryRun {
		c.WarmIndexes(writer.growth)
	}
	return result, err
}

func importRows(r io.Reader, reader *lineReader, writer *lineWriter) error {
	// Read as plain rows, another tool's file would lose who may see what.
	format, r := importer.Recognise(r, ".jsonl")
	if format != importer.Rows {
		return core.Invalid("the file is in the %s format; give it to 'loam import', which converts it", format)
	}

	// One batch is committed while the next is read.
	var commitErr error
	var committing sync.WaitGroup
	readErr := reader.readBatches(r, func(batch []*line) bool {
		committing.Wait()
		if commitErr != nil {
			return false
		}
		committing.Go(func() { commitErr = writer.commit(batch) })
		return true
	})
	committing.Wait()
	return cmp.Or(commitErr, readErr)
}
