package cli

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"sync"

	"github.com/spf13/cobra"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/memory"
)

func (a *app) export() *cobra.Command {
	var sel loam.Selection
	var format string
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
	}
	selectionFlags(cmd, &sel)
	cmd.Flags().BoolVar(&sel.NoPrivate, "no-private", false, "leave out private memories, such as captured prompts")
	choiceFlag(cmd, "format", []string{"jsonl", "markdown"}, "the `format`: jsonl or markdown (default jsonl)", func(f string) { format = f })
	return a.command(cmd, 0, 0, func([]string) error {
		err := checkSelection(cmd, sel)
		if err == nil && a.settings.Server == "" {
			err = a.needStore("export")
		}
		if err == nil {
			err = a.open()
		}
		if err != nil {
			return err
		}
		if cmd.Flags().Changed("scope") && sel.Scope == "" {
			a.notef("exporting every scope; use --of-scope for one")
		}
		if format == "markdown" {
			return a.exportPage(sel)
		}
		return a.exportLines(sel)
	})
}

// privateField marks the line of a private memory. It cannot be part of a text, where quotes are escaped.
var privateField = []byte(`"private":true`)

func (a *app) exportLines(sel loam.Selection) error {
	out := bufio.NewWriter(a.out.w)
	private := 0
	err := a.readExport(a.caller(), sel, func(line []byte) error {
		if bytes.Contains(line, privateField) {
			private++
		}
		_, err := out.Write(line)
		return err
	})
	if err := cmp.Or(err, out.Flush()); err != nil {
		return err
	}
	a.notePrivate(private)
	return nil
}

func (a *app) notePrivate(n int) {
	if n > 0 {
		a.notef("this export includes %s; before you commit or share it, export again with --no-private",
			count(n, "private memory", "private memories"))
	}
}

// readExport calls visit with each line of an export.
func (a *app) readExport(caller memory.Caller, sel loam.Selection, visit func(line []byte) error) error {
	r, w := io.Pipe()
	var exporting sync.WaitGroup
	exporting.Go(func() { w.CloseWithError(a.engine.Export(a.ctx, caller, w, sel)) })
	defer exporting.Wait()
	defer r.Close()

	lines := bufio.NewReaderSize(r, 64<<10)
	for {
		line, err := lines.ReadBytes('\n')
		if err == io.EOF { // an error that only wraps io.EOF is a broken connection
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
