package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"path/filepath"

	"github.com/loam-memory/loam/internal/coding/workspace"
	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/importer"
	"github.com/loam-memory/loam/internal/search/dates"
)

// A rowOrigin is the file and line that a row came from.
type rowOrigin struct {
	file *importer.File
	line int
}

// rows yields the good rows of files, in their scopes, and records what was wrong with
// the rest. The bytes that it reads are copied to counter.
func (run *importRun) rows(ctx context.Context, files []importer.File, counter io.Writer) iter.Seq2[rowOrigin, importer.Row] {
	return func(yield func(rowOrigin, importer.Row) bool) {
		for i := range files {
			more, err := run.yieldRows(ctx, &files[i], counter, yield)
			if err != nil {
				run.errs = append(run.errs, fmt.Errorf("%s: %w", files[i].Name, err))
			}
			if !more || ctx.Err() != nil {
				return
			}
		}
	}
}

// yieldRows yields the rows of one file. more is false if yield asked to stop.
func (run *importRun) yieldRows(
	ctx context.Context, file *importer.File, counter io.Writer, yield func(rowOrigin, importer.Row) bool,
) (more bool, _ error) {
	if file.Format == importer.OpenCode && file.Open == nil { // a database, which is not read as a stream
		return run.placeRows(ctx, file, openCodeRows(ctx, file.Name), yield)
	}
	in, err := file.Open()
	if err != nil {
		return true, err
	}
	defer in.Close()
	opts := importer.Options{
		Format:    file.Format,
		Name:      file.Name,
		Place:     file.Place,
		Note:      func(message string) { run.notes = append(run.notes, message) },
		DateOrder: dates.Order(run.opts.dateOrder),
		Ignored:   func(field string) { run.total.ignore(field) },
		Partial:   func() { run.partialFiles = append(run.partialFiles, file.Name) },
	}
	return run.placeRows(ctx, file, importer.Read(io.TeeReader(in, counter), opts), yield)
}

// placeRows yields the good rows among those of a file, in their scopes. more is false if yield asked to stop.
func (run *importRun) placeRows(
	ctx context.Context, file *importer.File, rows iter.Seq2[importer.Row, error], yield func(rowOrigin, importer.Row) bool,
) (more bool, _ error) {
	projects := map[string]string{} // by session
	for row, err := range rows {
		if bad, ok := errors.AsType[*importer.RowError](err); ok {
			run.total.reject(rowOrigin{file, bad.Line}, bad.Reason)
			continue
		}
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return true, err
		}
		if file.Format.IsTranscript() {
			row.Dir = cmp.Or(row.Dir, file.Dir)
			// As in the hooks, a conversation belongs to the project in which it began.
			project := cmp.Or(projects[row.Session], row.Dir)
			projects[row.Session] = project
			if run.captureIsOff(ctx, project) || run.captureIsOff(ctx, row.Dir) {
				continue
			}
			if run.repository(ctx, project) != nil {
				row.Dir = project
			}
		}
		run.countRow(row, file.Format)
		if file.Format != importer.Rows {
			run.setScope(ctx, &row, file.Format)
		}
		if run.opts.dryRun {
			run.preview(file.Format, row)
		}
		if !yield(rowOrigin{file, row.Line}, row) {
			return false, nil
		}
	}
	return true, nil
}

// countRow records what the report will say of a row.
func (run *importRun) countRow(row importer.Row, format importer.Format) {
	if row.State == nil {
		run.total.Formats[format]++
	}
	if row.MadePrivate {
		run.madePrivate++
	}
	if (row.MadePrivate || format != importer.Rows) && row.User != "" && row.User != run.settings.User {
		run.otherOwners[row.User] = true
	}
}

func (run *importRun) captureIsOff(ctx context.Context, dir string) bool {
	off, known := run.captureOff[dir]
	if !known {
		off = filepath.IsAbs(dir) && !workspace.Captures(ctx, workspace.Surviving(dir), true)
		run.captureOff[dir] = off
	}
	return off
}

// setScope sets the scope of a row that was converted from another format. A row that is left with none goes to the workspace.
func (run *importRun) setScope(ctx context.Context, row *importer.Row, format importer.Format) {
	if run.settings.scope != "" {
		// Every row goes to the one scope, where two projects' facts with the same key would supersede each other.
		if row.Key != "" && row.Scope != "" {
			row.Key = row.Scope + "/" + row.Key
		}
		row.Scope = ""
	} else if repo := run.repository(ctx, row.Dir); repo != nil {
		row.Scope = repo.Scope
	} else if format.IsChat() {
		row.Scope = core.ChatScopes + string(format)
	} else {
		run.placeProject(row)
	}
}

// repository returns the workspace of dir, or nil if dir is in no repository that git can read.
func (run *importRun) repository(ctx context.Context, dir string) *workspace.Workspace {
	repo, known := run.repositories[dir]
	if known || !filepath.IsAbs(dir) {
		return repo
	}
	if surviving := workspace.Surviving(dir); isDir(surviving) {
		found, err := workspace.Find(ctx, surviving)
		if err == nil && !found.Personal && settleScope(ctx, run.term, &found, run.scopeEvidence()) == nil {
			repo = &found
		}
	}
	run.repositories[dir] = repo
	return repo
}

// pinScopes saves the scope of each repository that received a row.
func (run *importRun) pinScopes(ctx context.Context) {
	if run.total.Scopes[run.workspace.Scope] > 0 {
		pinScope(ctx, run.term, &run.workspace)
	}
	for _, repo := range run.repositories {
		if repo != nil && run.total.Scopes[repo.Scope] > 0 {
			_ = repo.Pin(ctx) // a note for each would crowd out the result
		}
	}
}
