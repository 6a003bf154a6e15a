package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"os"
	"path/filepath"

	"github.com/loam-memory/loam/internal/coding/workspace"
	"github.com/loam-memory/loam/internal/importer"
	"github.com/loam-memory/loam/internal/search/dates"
	"github.com/loam-memory/loam/internal/serve/api"
	"github.com/loam-memory/loam/memory"
)

// An origin is where a row came from.
type origin struct {
	file *importer.File
	line int
}

// rows yields the good rows of files, in their scopes, and records what was wrong with
// the rest. What it reads is copied to progress.
func (run *importRun) rows(files []importer.File, progress io.Writer) iter.Seq2[origin, importer.Row] {
	return func(yield func(origin, importer.Row) bool) {
		for i := range files {
			more, err := run.rowsOf(&files[i], progress, yield)
			if err != nil {
				run.errs = append(run.errs, fmt.Errorf("%s: %w", files[i].Name, err))
			}
			if !more || run.ctx.Err() != nil {
				return
			}
		}
	}
}

func (run *importRun) rowsOf(file *importer.File, progress io.Writer, yield func(origin, importer.Row) bool) (more bool, _ error) {
	in, err := file.Open()
	if err != nil {
		return true, err
	}
	defer in.Close()
	opts := importer.Options{
		Format:    file.Format,
		Name:      file.Name,
		DateOrder: dates.Order(run.opts.DateOrder),
		Ignored:   func(f string) { run.total.ignore(f) },
		Partial:   func() { run.partial = append(run.partial, file.Name) },
	}
	projects := map[string]string{} // by session
	for row, err := range importer.Read(io.TeeReader(in, progress), opts) {
		if bad, ok := errors.AsType[*importer.RowError](err); ok {
			run.total.reject(origin{file, bad.Line}, bad.Reason)
			continue
		} else if err = cmp.Or(err, run.ctx.Err()); err != nil {
			return true, err
		}
		if file.Format == importer.ClaudeCode {
			// As in the hooks, a conversation belongs to the project in which it began.
			project := cmp.Or(projects[row.Session], row.Dir)
			projects[row.Session] = project
			if run.captureIsOff(project) || run.captureIsOff(row.Dir) {
				continue
			}
			if run.repository(project) != nil {
				row.Dir = project
			}
		}
		if row.State == nil {
			run.total.Formats[file.Format]++
		}
		if row.MadePrivate {
			run.madePrivate++
		}
		if (row.MadePrivate || file.Format != importer.Rows) && row.User != "" && row.User != run.settings.User {
			run.owners[row.User] = true
		}
		if file.Format != importer.Rows {
			run.place(&row, file.Format)
		}
		if !yield(origin{file, row.Line}, row) {
			return false, nil
		}
	}
	return true, nil
}

func (run *importRun) captureIsOff(dir string) bool {
	off, known := run.hushed[dir]
	if !known {
		off = filepath.IsAbs(dir) && !workspace.Captures(run.ctx, dir, true)
		run.hushed[dir] = off
	}
	return off
}

// place gives a converted row its scope, or leaves it none to take the workspace's.
func (run *importRun) place(row *importer.Row, format importer.Format) {
	if run.settings.scope != "" {
		if row.Key != "" && row.Scope != "" { // or two projects' facts would supersede each other
			row.Key = row.Scope + "/" + row.Key
		}
		row.Scope = ""
	} else if repo := run.repository(row.Dir); repo != nil {
		row.Scope = repo.Scope
	} else if format.IsChat() {
		row.Scope = chatScopes + string(format)
	}
}

// chatScopes lie beside every repository's scope, so that none reads them.
const chatScopes = "chats/"

// repository returns nil if dir is gone, or in no repository that git can read.
func (run *importRun) repository(dir string) *workspace.Workspace {
	repo, known := run.folders[dir]
	if !known && filepath.IsAbs(dir) {
		if info, err := os.Stat(dir); err == nil && info.IsDir() {
			if w, err := workspace.Find(run.ctx, dir); err == nil && !w.Personal {
				repo = &w
			}
		}
		run.folders[dir] = repo
	}
	return repo
}

func (run *importRun) pinScopes() {
	if run.total.Scopes[run.opts.Scope] > 0 {
		run.wrote()
	}
	for _, repo := range run.folders {
		if repo != nil && run.total.Scopes[repo.Scope] > 0 {
			_ = repo.Pin(run.ctx) // a note for each would bury the result
		}
	}
}

// store sends rows to the engine as JSON Lines: in one stream, or to a server in
// requests that it will take.
func (run *importRun) store(rows iter.Seq2[origin, importer.Row]) error {
	next, stop := iter.Pull2(rows)
	defer stop()
	for {
		lines := &rowStream{next: next, room: math.MaxInt64, total: &run.total}
		if run.local == nil {
			lines.room = api.MaxBodyBytes / 4
		}
		result, err := run.engine.Import(run.ctx, run.caller(), lines, run.opts)
		run.total.add(result, func(line int) origin { return lines.origins[min(max(line, 1), len(lines.origins))-1] })
		if err != nil || lines.room > 0 {
			return err
		}
	}
}

// A rowStream reads as JSON Lines until the rows end or its room is used up.
type rowStream struct {
	next    func() (origin, importer.Row, bool)
	room    int64
	total   *imported
	origins []origin // of each line
	buf     bytes.Buffer
}

func (s *rowStream) Read(p []byte) (int, error) {
	for s.buf.Len() == 0 && s.room > 0 {
		from, row, ok := s.next()
		if !ok {
			break
		}
		err := row.Encode(&s.buf)
		if err == nil && s.buf.Len() > api.MaxBodyBytes/2 { // it would sink its whole request
			err = fmt.Errorf("the row is too large; the limit for a text is %d MiB", memory.MaxTextBytes>>20)
		}
		if err != nil {
			s.buf.Reset()
			s.total.reject(from, err.Error())
			continue
		}
		s.origins, s.room = append(s.origins, from), s.room-int64(s.buf.Len())
	}
	return s.buf.Read(p)
}
