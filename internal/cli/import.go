package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/coding/workspace"
	"github.com/loam-memory/loam/internal/importer"
	"github.com/loam-memory/loam/internal/search/dates"
)

type importOptions struct {
	format    importer.Format
	dateOrder string
	private   bool
	dryRun    bool
	prune     bool
}

func newImportCommand(g *globals) *cobra.Command {
	var opts importOptions
	cmd := &cobra.Command{
		Use:   "import PATH...",
		Short: "Store notes, chat exports, transcripts or another tool's memories",
		Long: `Store what is in files, folders or zip archives. A PATH of - reads standard input.

The format is recognised by content: rows of JSON or CSV, Markdown, ChatGPT and Claude
exports, the transcripts of Claude Code, Codex, Gemini CLI, Copilot CLI and OpenCode, mem0,
engram, rig-memory-mcp, and the reference MCP memory server. Conversations become private
episodes, and are learned from unless the setting learn is false. Good rows are kept, and
bad ones are named. Importing again adds nothing.

If a Markdown page was edited since its last import, a changed line supersedes what it
said. A removed line is reported and waits in 'loam review', or is archived with --prune.`,
		Example: `  loam import CLAUDE.md docs/notes --dry-run
  loam import ~/Downloads/chatgpt-export.zip ~/.claude/projects
  loam import notes.csv --scope repo/acme/api --date-order dmy
  loam export --store old.db | loam import -`,
		Args:              argCount(1, unlimited),
		ValidArgsFunction: completeFiles,
		RunE: g.withSettings(func(ctx context.Context, paths []string) error {
			return runImport(ctx, g.term, g.settings, opts, paths)
		}),
	}
	var formats []string
	for _, f := range importer.Formats() {
		formats = append(formats, string(f))
	}
	choiceFlag(cmd, "format", importer.Formats(), "read as this `format`: "+strings.Join(formats, ", "),
		func(format importer.Format) { opts.format = format })
	choiceFlag(cmd, "date-order", []string{"dmy", "mdy"}, "the `order` of a date such as 03/04/2024: dmy or mdy",
		func(order string) { opts.dateOrder = order })
	cmd.Flags().BoolVar(&opts.private, "private", false, "make every row private")
	cmd.Flags().BoolVar(&opts.dryRun, "dry-run", false, "show what would be added, changed and removed, and store nothing")
	cmd.Flags().BoolVar(&opts.prune, "prune", false, "archive the facts whose lines were removed from a Markdown page")
	return cmd
}

// An importRun is the state of one use of the import command.
type importRun struct {
	term      *terminal
	settings  *settings
	opts      importOptions
	workspace workspace.Workspace
	conn      *connection
	pages     pageQueue
	remotes   map[string]string // the remote of each repository that a page is in, by its top folder

	// hasChats says that the path being imported has transcripts or chat exports.
	hasChats bool

	total importTotal
	errs  []error

	// What git has said of the folders in which conversations took place.
	repositories map[string]*workspace.Workspace // nil for a folder that is not in a repository
	captureOff   map[string]bool

	// otherProjects are the scopes of projects that another tool named, and that are not the current repository.
	otherProjects map[string]bool

	// What the report warns of.
	otherOwners  map[string]bool // other users who own private rows
	madePrivate  int             // plain rows that were taken for someone's private text
	notes        []string        // what was left out of pages, and why
	partialFiles []string        // files that are one page of a longer list
}

func runImport(ctx context.Context, term *terminal, s *settings, opts importOptions, paths []string) (err error) {
	run := &importRun{
		term:          term,
		settings:      s,
		opts:          opts,
		total:         newImportTotal(opts.dryRun),
		repositories:  map[string]*workspace.Workspace{},
		captureOff:    map[string]bool{},
		remotes:       map[string]string{},
		otherProjects: map[string]bool{},
		otherOwners:   map[string]bool{},
	}
	run.workspace, err = findWorkspace(ctx, s, ".")
	if err != nil {
		return err
	}
	if opts.dryRun && s.Server == "" && storeIsMissing(s) { // a dry run must not create one
		empty := *s
		empty.Store = "inmem:"
		s = &empty
	}
	run.conn, err = connect(ctx, term, s)
	if err != nil {
		return err
	}
	defer func() {
		if opts.dryRun {
			err = errors.Join(err, run.conn.engine.Close())
		} else {
			err = errors.Join(err, run.conn.close(ctx, term))
		}
	}()

	if err := settleScope(ctx, term, &run.workspace, run.scopeEvidence()); err != nil {
		return err
	}
	for _, path := range paths {
		if err := run.importPath(ctx, path); err != nil {
			run.errs = append(run.errs, fmt.Errorf("%s: %w", path, err))
		}
	}
	if err := run.sendPages(ctx); err != nil {
		run.errs = append(run.errs, err)
	}
	if !opts.dryRun {
		run.pinScopes(ctx)
	}
	if err := run.total.rejectionError(); err != nil {
		run.errs = append(run.errs, err)
	}
	printErr := term.print(run.total, run.printReport)
	return errors.Join(append(run.errs, printErr)...)
}

// addFiles adds to source the files that are at path.
func (run *importRun) addFiles(source *importer.Source, path string) error {
	if path != "-" && cmp.Or(run.opts.format, importer.OpenCode) == importer.OpenCode {
		if database, found := openCodeDatabase(path); found {
			source.Files = []importer.File{{Name: database, Format: importer.OpenCode, Size: -1}}
			return nil
		}
	}
	if isDir(path) {
		return source.Folder(path, run.opts.format)
	}
	in, size, err := run.term.openInput(path)
	if err != nil {
		return cmp.Or(errors.Unwrap(err), err) // without the path, which the caller adds
	}
	return source.File(path, in, size, run.opts.format)
}

func (run *importRun) importPath(ctx context.Context, path string) error {
	var source importer.Source
	defer source.Close()
	if err := run.addFiles(&source, path); err != nil {
		return err
	}
	run.total.Skipped = append(run.total.Skipped, source.Skipped...)
	run.notes = append(run.notes, source.Notes...)
	run.hasChats = slices.ContainsFunc(source.Files, func(f importer.File) bool { return f.Format.IsChat() })
	var size int64
	for _, file := range source.Files {
		size += file.Size
	}
	bar := newByteProgress(run.term, path)
	defer bar.end()
	counter := &byteCounter{report: func(n int64) { bar.set(n, size) }}

	if source.Files[0].Format == importer.Rows && !run.opts.dryRun {
		return run.storeRowsFile(ctx, source.Files[0], counter)
	}
	var others []importer.File
	for _, file := range source.Files {
		if file.Format != importer.Markdown || path == "-" {
			others = append(others, file)
		} else if err := run.queuePage(ctx, file, counter); err != nil {
			return err
		}
	}
	if len(others) == 0 {
		return nil
	}
	return run.storeRows(ctx, run.rows(ctx, others, counter))
}

// fitsOneRequest reports whether a file is so short that it cannot pass a server's limits on
// bytes or rows. The reader that it returns reads all the file.
func fitsOneRequest(file io.Reader) (bool, io.Reader) {
	const short = 512 << 10
	var start bytes.Buffer
	_, err := io.CopyN(&start, file, short)
	return errors.Is(err, io.EOF), io.MultiReader(&start, file)
}

// storeRowsFile imports a file of plain rows. If it can, it sends the file whole, because the engine
// tells identical rows apart by counting them within one import.
func (run *importRun) storeRowsFile(ctx context.Context, file importer.File, counter io.Writer) error {
	in, err := file.Open()
	if err != nil {
		return err
	}
	defer in.Close()
	recognised, content := importer.Recognise(io.TeeReader(in, counter), ".jsonl")
	makesPrivate, content := importer.MakesPrivate(content, importer.Options{DateOrder: dates.Order(run.opts.dateOrder)})

	fits := true
	if run.conn.isRemote() {
		fits, content = fitsOneRequest(content)
	}

	// Three kinds of file are converted here instead. The engine would refuse one that only --format
	// says is rows. And it does not report which rows it makes private, which the user must be told.
	// And a server takes a long file only in parts.
	if recognised != importer.Rows || makesPrivate || !fits {
		file.Open = func() (io.ReadCloser, error) { return io.NopCloser(content), nil }
		return run.storeRows(ctx, run.rows(ctx, []importer.File{file}, io.Discard))
	}
	result, err := run.send(ctx, content, false)
	run.total.Formats[importer.Rows] += result.Created + result.Duplicates
	run.total.add(result, func(line int) rowOrigin { return rowOrigin{&file, line} })
	return err
}

// send gives rows to the engine. Those that name no scope go to the workspace.
func (run *importRun) send(ctx context.Context, rows io.Reader, inSections bool) (loam.Imported, error) {
	result, err := run.conn.engine.Import(ctx, run.conn.caller, rows, loam.ImportOptions{
		Scope:           run.workspace.Scope,
		PrivateUnscoped: run.workspace.Personal,
		Private:         run.opts.private,
		DateOrder:       run.opts.dateOrder,
		Learn:           run.hasChats && run.settings.learns(),
		DryRun:          run.opts.dryRun,
		Sections:        inSections,
		Prune:           run.opts.prune,
	})
	if err == nil && inSections && result.Began.IsZero() {
		result.Rejected = nil // it took each section's header for a row
		err = errors.New("the server is too old to follow a page's edits or to take a file in parts; upgrade it, and import again")
	}
	return result, err
}
