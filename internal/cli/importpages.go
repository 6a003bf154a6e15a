package cli

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"github.com/loam-memory/loam/internal/coding/workspace"
	"github.com/loam-memory/loam/internal/importer"
	"github.com/loam-memory/loam/memory"
)

// A pageQueue is the pages that wait to be sent. They go together, so that the engine sees a line move between them.
type pageQueue struct {
	body    bytes.Buffer
	origins []rowOrigin // of each row
	rows    int
}

// queuePage reads a Markdown file, and queues it as a page. A saved chat, or a file
// that is too long to be followed, is stored as plain rows instead.
func (run *importRun) queuePage(ctx context.Context, file importer.File, counter io.Writer) error {
	failures := len(run.errs) + len(run.total.Rejected)
	next, stop := iter.Pull2(run.rows(ctx, []importer.File{file}, counter))
	defer stop()
	count, isChat := 0, false
	batch := &rowBatch{bytesLeft: partBytes, total: &run.total}
	batch.next = func() (rowOrigin, importer.Row, bool) {
		if count == importer.MaxPageRows {
			return rowOrigin{}, importer.Row{}, false
		}
		count++
		from, row, ok := next()
		isChat = isChat || row.Kind == memory.Episode
		return from, row, ok
	}
	rows, err := io.ReadAll(batch)
	if err != nil || ctx.Err() != nil {
		return cmp.Or(err, ctx.Err())
	}
	isTooLong := count == importer.MaxPageRows || batch.bytesLeft <= 0
	section := importer.Section{Rows: rows}
	// What could not be read must not pass for what the page no longer says.
	if !isTooLong && !isChat && failures == len(run.errs)+len(run.total.Rejected) {
		section.Page = run.identify(ctx, file.Name)
	}
	if section.Page != nil || len(rows) > 0 {
		if err := section.Encode(&run.pages.body); err != nil {
			return err
		}
	}
	run.pages.origins = append(run.pages.origins, batch.origins...)
	run.pages.rows += count
	if run.pages.rows >= importer.MaxPageRows || run.pages.body.Len() >= partBytes/2 {
		err = run.sendPages(ctx)
	}
	if err != nil || !isTooLong {
		return err
	}
	run.term.notef("%s is too long for Loam to follow its changes; split it if you will import it again", file.Name)
	return run.storeRows(ctx, func(yield func(rowOrigin, importer.Row) bool) {
		from, row, ok := next()
		for ok && yield(from, row) {
			from, row, ok = next()
		}
	})
}

func (run *importRun) sendPages(ctx context.Context) error {
	if run.pages.body.Len() == 0 {
		return nil
	}
	result, err := run.send(ctx, &run.pages.body, true)
	sent := rowBatch{origins: run.pages.origins}
	run.total.add(result, sent.originOf)
	run.pages = pageQueue{}
	return err
}

// identify says which file a name stands for. A file of a repository that has a remote is the same
// in every clone. Any other file, and a clone's own *.local.md, is known by its machine and path.
func (run *importRun) identify(ctx context.Context, name string) *importer.Page {
	path, err := filepath.Abs(filepath.FromSlash(name))
	if err != nil {
		return nil
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	} else if strings.HasPrefix(path, "/dev/") {
		return nil // a pipe, whose name says nothing of what comes through it
	}
	host, _ := os.Hostname()
	page := &importer.Page{Name: name, Path: filepath.ToSlash(path), Copy: host + ":" + path}
	page.ID = "file " + page.Copy
	top := workspace.Top(filepath.Dir(path))
	if top == "" {
		return page
	}
	if inside, err := filepath.Rel(top, path); err == nil {
		page.InRepository = filepath.ToSlash(inside)
	}
	origin, known := run.remotes[top]
	if !known {
		origin = workspace.Origin(ctx, top)
		run.remotes[top] = origin
	}
	if origin != "" && !importer.IsPrivateName(name) {
		page.ID = "repository " + origin + ":" + page.InRepository
	}
	return page
}
