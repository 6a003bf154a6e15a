package cli

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/loam-memory/loam"
)

// imported is [loam.Imported] summed over files.
type imported struct {
	loam.Imported
	Rejected []rejection `json:"rejected"`
}

type rejection struct {
	File string `json:"file"`
	loam.Rejection
}

func (a *app) importFiles() *cobra.Command {
	var opts loam.ImportOptions
	cmd := &cobra.Command{
		Use:   "import FILE...",
		Short: "Store the memories in JSON Lines, JSON or CSV files",
		Long: `Store the memories in JSON Lines, JSON or CSV files. A FILE of - reads standard input.

A row has a memory's fields, of which only text is required. Good rows are kept,
and each bad one is named. Importing a file again adds nothing.`,
		Example: `  loam import notes.csv --scope repo/acme/api --date-order dmy
  loam export --store old.db | loam import -`,
		ValidArgsFunction: completeFiles,
	}
	choiceFlag(cmd, "date-order", []string{"dmy", "mdy"}, "the `order` of a date such as 03/04/2024: dmy or mdy", func(s string) { opts.DateOrder = s })
	cmd.Flags().BoolVar(&opts.Private, "private", false, "make every row private")

	return a.command(cmd, 1, -1, a.inScope(func(files []string) error {
		opts.Scope, opts.PrivateUnscoped = a.workspace.Scope, a.workspace.Personal
		total := imported{Imported: loam.Imported{Scopes: map[string]int{}}, Rejected: []rejection{}}
		var errs []error
		for _, file := range files {
			result, err := a.importFile(file, opts)
			if total.add(file, result); err != nil {
				errs = append(errs, err)
			}
		}
		if total.Scopes[opts.Scope] > 0 {
			a.wrote()
		}
		if len(total.Rejected) > 0 {
			errs = append(errs, fmt.Errorf("%s rejected; the rest are stored, so mend and import again", count(len(total.Rejected), "row was", "rows were")))
		}
		return errors.Join(append(errs, a.print(total, func() { a.printImported(total) }))...)
	}))
}

func (a *app) importFile(name string, opts loam.ImportOptions) (loam.Imported, error) {
	in, size, err := a.input(name)
	if err != nil {
		return loam.Imported{}, err
	}
	defer in.Close()
	bar := a.progress(name, true)
	defer bar.end()
	r := io.TeeReader(in, &tally{report: func(n int64) { bar.set(n, size) }})
	result, err := a.engine.Import(a.ctx, a.caller(), r, opts)
	if err != nil {
		err = fmt.Errorf("%s: %w", name, err)
	}
	return result, err
}

// input opens a file, or standard input for "-". The size is -1 if it is unknown.
func (a *app) input(name string) (_ io.ReadCloser, size int64, _ error) {
	if name == "-" {
		return io.NopCloser(a.stdin), -1, nil
	}
	size = -1
	if info, err := os.Stat(name); err == nil && info.IsDir() {
		return nil, 0, fmt.Errorf("%s is a folder; name the files in it", name)
	} else if err == nil && info.Mode().IsRegular() {
		size = info.Size()
	}
	f, err := os.Open(name)
	return f, size, err
}

func (t *imported) add(file string, r loam.Imported) {
	t.Created, t.Duplicates, t.Masked = t.Created+r.Created, t.Duplicates+r.Duplicates, t.Masked+r.Masked
	t.Ignored = slices.Compact(slices.Sorted(slices.Values(append(t.Ignored, r.Ignored...))))
	for scope, n := range r.Scopes {
		t.Scopes[scope] += n
	}
	for _, bad := range r.Rejected {
		t.Rejected = append(t.Rejected, rejection{file, bad})
	}
}

func (a *app) printImported(t imported) {
	for _, bad := range t.Rejected {
		a.notef("%s: line %d: %s", bad.File, bad.Line, bad.Reason)
	}
	if len(t.Ignored) > 0 {
		a.notef("ignored what a memory has no field for: %s", strings.Join(t.Ignored, ", "))
	}
	if t.Masked > 0 {
		a.notef("masked %s before storing", count(t.Masked, "secret", "secrets"))
	}
	var where string
	if scopes := slices.Sorted(maps.Keys(t.Scopes)); len(scopes) > 5 {
		where = fmt.Sprintf(" into %d scopes", len(scopes))
	} else if len(scopes) > 0 {
		where = " into " + inert(strings.Join(scopes, ", "))
	}
	a.out.printf("Imported %s%s; %s, %d rejected.\n", count(t.Created, "memory", "memories"), where, count(t.Duplicates, "duplicate", "duplicates"), len(t.Rejected))
}
