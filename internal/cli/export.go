package cli

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"sync"

	"github.com/spf13/cobra"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/describe"
	"github.com/loam-memory/loam/memory"
)

type exportOptions struct {
	loam.Selection
	format string
}

func newExportCommand(g *globals) *cobra.Command {
	var opts exportOptions
	cmd := &cobra.Command{
		Use:   "export",
		Short: "Write out every memory, with its history, or a page of facts",
		Long: `Write out the tenant's memories as JSON Lines: every scope, user and status, with
history and uses. 'loam import' reads it back whole.

That includes private facts and captured prompts. For a file to commit or share,
add --no-private.

With --format markdown, write the current facts that you may read as a page.`,
		Example: `  loam export > memories.jsonl
  loam export --of-scope repo/acme --subtree --no-private
  loam export --format markdown > facts.md`,
		RunE: g.withSettings(func(ctx context.Context, _ []string) error {
			return runExport(ctx, g.term, g.settings, opts)
		}),
	}
	selectionFlags(cmd, &opts.Selection)
	cmd.Flags().BoolVar(&opts.NoPrivate, "no-private", false, "leave out private memories, such as captured prompts")
	choiceFlag(cmd, "format", []string{"jsonl", "markdown"}, "the `format`: jsonl or markdown (default jsonl)",
		func(format string) { opts.format = format })
	return cmd
}

func runExport(ctx context.Context, term *terminal, s *settings, opts exportOptions) (err error) {
	if err := checkSelection(s, opts.Selection); err != nil {
		return err
	}
	if s.Server == "" {
		if err := requireStore(s, "export"); err != nil {
			return err
		}
	}
	conn, err := connect(ctx, term, s)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, conn.close(ctx, term)) }()

	if s.flagGiven("scope") && opts.Scope == "" {
		term.notef("exporting every scope; use --of-scope for one")
	}
	if opts.format == "markdown" {
		return exportPage(ctx, term, conn, opts.Selection)
	}
	return exportLines(ctx, term, conn, opts.Selection)
}

// privateField marks the line of a private memory. It cannot be part of a text, where quotes are escaped.
var privateField = []byte(`"private":true`)

func exportLines(ctx context.Context, term *terminal, conn *connection, sel loam.Selection) error {
	out := bufio.NewWriter(term.out.w)
	private := 0
	err := readExport(ctx, conn.engine, conn.caller, sel, func(line []byte) error {
		if bytes.Contains(line, privateField) {
			private++
		}
		_, err := out.Write(line)
		return err
	})
	if err := cmp.Or(err, out.Flush()); err != nil {
		return err
	}
	notePrivateExported(term, private)
	return nil
}

func notePrivateExported(term *terminal, n int) {
	if n > 0 {
		term.notef("this export includes %s; before you commit or share it, export again with --no-private",
			describe.Number(n, "private memory", "private memories"))
	}
}

// readExport calls visit with each line of an export.
func readExport(ctx context.Context, e engine, caller memory.Caller, sel loam.Selection, visit func(line []byte) error) error {
	r, w := io.Pipe()
	var exporting sync.WaitGroup
	exporting.Go(func() { w.CloseWithError(e.Export(ctx, caller, w, sel)) })
	defer exporting.Wait()
	defer r.Close()

	lines := bufio.NewReaderSize(r, 64<<10)
	for {
		line, err := lines.ReadBytes('\n')
		if err == io.EOF { // not errors.Is: an error that wraps io.EOF is a broken connection
			return nil
		}
		if err != nil {
			return err
		}
		if sel.NoPrivate && bytes.Contains(line, privateField) {
			return errors.New("the server is too old to leave out private memories; upgrade it")
		}
		if err := visit(line); err != nil {
			return err
		}
	}
}
