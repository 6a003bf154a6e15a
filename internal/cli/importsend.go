package cli

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"io"
	"iter"
	"math"
	"os"
	"path/filepath"
	"strings"

	"github.com/loam-memory/loam/internal/coding/workspace"
	"github.com/loam-memory/loam/internal/importer"
	"github.com/loam-memory/loam/internal/serve/api"
	"github.com/loam-memory/loam/memory"
)

// partBytes is the size at which a request is sent off. One more row or page still fits in a server's limit.
const partBytes = api.MaxBodyBytes / 4

// storeRows sends rows to the engine as JSON Lines. A store takes them in one stream,
// and a server in requests that are within its limit.
func (run *importRun) storeRows(ctx context.Context, rows iter.Seq2[rowOrigin, importer.Row]) error {
	next, stop := iter.Pull2(rows)
	defer stop()
	if run.conn.isRemote() {
		return run.storeInParts(ctx, next)
	}
	batch := &rowBatch{next: next, bytesLeft: math.MaxInt64, total: &run.total}
	result, err := run.send(ctx, batch, false)
	run.total.add(result, batch.originOf)
	return err
}

// storeInParts tells the server, with each part, what it would have known had the rows come in one stream.
func (run *importRun) storeInParts(ctx context.Context, next func() (rowOrigin, importer.Row, bool)) error {
	sent := map[[16]byte]uint32{}
	var part importer.Section
	for isFirst := true; ; isFirst = false {
		batch := &rowBatch{next: next, bytesLeft: partBytes, total: &run.total}
		var err error
		if part.Rows, err = io.ReadAll(batch); err != nil {
			return err
		}
		isLast := batch.bytesLeft > 0
		isWhole := isFirst && isLast
		body := bytes.NewBuffer(part.Rows)
		if !isWhole {
			part.Repeats = countRepeats(part.Rows, sent)
			body = new(bytes.Buffer)
			if err := part.Encode(body); err != nil {
				return err
			}
		}
		result, err := run.send(ctx, body, !isWhole)
		run.total.add(result, batch.originOf)
		if err != nil || isLast {
			return err
		}
		if isFirst {
			part.Began = result.Began
		}
	}
}

// countRepeats returns how often each line of rows has been sent before, and then adds the rows to sent.
func countRepeats(rows []byte, sent map[[16]byte]uint32) map[int]uint32 {
	repeats := map[int]uint32{}
	var hashes [][16]byte
	for row := range bytes.Lines(rows) {
		sum := sha256.Sum256(row)
		hash := [16]byte(sum[:])
		hashes = append(hashes, hash)
		if sent[hash] > 0 {
			repeats[len(hashes)] = sent[hash]
		}
	}
	for _, hash := range hashes {
		sent[hash]++
	}
	return repeats
}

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
	origin, known := run.origins[top]
	if !known {
		origin = workspace.Origin(ctx, top)
		run.origins[top] = origin
	}
	if origin != "" && !strings.HasSuffix(strings.ToLower(name), ".local.md") {
		page.ID = "repository " + origin + ":" + page.InRepository
	}
	return page
}
