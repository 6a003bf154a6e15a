package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/coding/workspace"
	"github.com/loam-memory/loam/internal/importer"
	"github.com/loam-memory/loam/internal/search/dates"
)

// An importRun is one use of the import command.
type importRun struct {
	*app
	opts   loam.ImportOptions
	format importer.Format
	dryRun bool

	total   imported
	folders map[string]*workspace.Workspace // of the rows' own folders; nil if not a repository
	hushed  map[string]bool                 // whether capture is off in each of those folders
	owners  map[string]bool                 // the users named by private rows
	errs    []error

	madePrivate int      // plain rows that were taken for someone's private text
	partial     []string // the files that are one page of a longer list
}

func (a *app) importFiles() *cobra.Command {
	run := &importRun{app: a}
	cmd := &cobra.Command{
		Use:   "import PATH...",
		Short: "Store notes, chat exports, transcripts or another tool's memories",
		Long: `Store what is in files, folders or zip archives. A PATH of - reads standard input.

The format is recognised by content: rows of JSON or CSV, Markdown, ChatGPT and Claude
exports, Claude Code transcripts, mem0, engram, rig-memory-mcp, and the reference MCP
memory server. Conversations become private episodes. Good rows are kept, and bad
ones are named. Importing again adds nothing.`,
		Example: `  loam import CLAUDE.md docs/notes --dry-run
  loam import ~/Downloads/chatgpt-export.zip ~/.claude/projects
  loam import notes.csv --scope repo/acme/api --date-order dmy
  loam export --store old.db | loam import -`,
		ValidArgsFunction: completeFiles,
	}
	var formats []string
	for _, f := range importer.Formats() {
		formats = append(formats, string(f))
	}
	choiceFlag(cmd, "format", importer.Formats(), "read as this `format`: "+strings.Join(formats, ", "), func(f importer.Format) { run.format = f })
	choiceFlag(cmd, "date-order", []string{"dmy", "mdy"}, "the `order` of a date such as 03/04/2024: dmy or mdy", func(s string) { run.opts.DateOrder = s })
	cmd.Flags().BoolVar(&run.opts.Private, "private", false, "make every row private")
	cmd.Flags().BoolVar(&run.dryRun, "dry-run", false, "show what the files hold and where it would go, and store nothing")
	return a.command(cmd, 1, -1, run.paths)
}

func (run *importRun) paths(paths []string) error {
	err := run.locate()
	if err == nil && !run.dryRun && run.engine == nil {
		err = run.open()
	}
	if err != nil {
		return err
	}
	run.opts.Scope, run.opts.PrivateUnscoped = run.workspace.Scope, run.workspace.Personal
	run.total = imported{Imported: loam.Imported{Scopes: map[string]int{}}, Rejected: []rejection{}, Formats: map[importer.Format]int{}, DryRun: run.dryRun}
	run.folders, run.hushed, run.owners = map[string]*workspace.Workspace{}, map[string]bool{}, map[string]bool{}
	for _, path := range paths {
		if err := run.path(path); err != nil {
			run.errs = append(run.errs, fmt.Errorf("%s: %w", path, err))
		}
	}
	if !run.dryRun {
		run.pinScopes()
	}
	if n := len(run.total.Rejected) + run.total.MoreRejected; n > 0 && run.dryRun {
		run.errs = append(run.errs, fmt.Errorf("%s would be rejected", count(n, "row", "rows")))
	} else if n > 0 && run.total.Created+run.total.Duplicates == 0 {
		run.errs = append(run.errs, fmt.Errorf("%s rejected and nothing was stored", count(n, "row was", "rows were")))
	} else if n > 0 {
		run.errs = append(run.errs, fmt.Errorf("%s rejected; the rest are stored, so mend and import again", count(n, "row was", "rows were")))
	}
	return errors.Join(append(run.errs, run.print(run.total, run.report))...)
}

func (run *importRun) find(source *importer.Source, path string) error {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return source.Folder(path, run.format)
	}
	in, size, err := run.input(path)
	if err != nil {
		return cmp.Or(errors.Unwrap(err), err) // without the path, which the caller adds
	}
	return source.File(path, in, size, run.format)
}

func (run *importRun) path(path string) error {
	var source importer.Source
	defer source.Close()
	if err := run.find(&source, path); err != nil {
		return err
	}
	run.total.Skipped = append(run.total.Skipped, source.Skipped...)
	var size int64
	for _, file := range source.Files {
		size += file.Size
	}
	bar := run.progress(path, true)
	defer bar.end()
	read := &tally{report: func(n int64) { bar.set(n, size) }}
	rows := run.rows(source.Files, read)
	switch file := source.Files[0]; {
	case run.dryRun:
		run.preview(rows)
		return run.ctx.Err()
	case file.Format != importer.Rows:
		return run.store(rows)
	default: // sent whole, since a row is known by how many like it came before
		in, err := file.Open()
		if err != nil {
			return err
		}
		defer in.Close()
		found, r := importer.Recognise(io.TeeReader(in, read), ".jsonl")
		makesPrivate, r := importer.MakesPrivate(r, importer.Options{DateOrder: dates.Order(run.opts.DateOrder)})
		// The engine would refuse what --format insists on, and does not say which rows it made private.
		if found != importer.Rows || makesPrivate {
			file.Open = func() (io.ReadCloser, error) { return io.NopCloser(r), nil }
			return run.store(run.rows([]importer.File{file}, io.Discard))
		}
		result, err := run.engine.Import(run.ctx, run.caller(), r, run.opts)
		run.total.Formats[importer.Rows] += result.Created + result.Duplicates
		run.total.add(result, func(line int) origin { return origin{&file, line} })
		return err
	}
}
