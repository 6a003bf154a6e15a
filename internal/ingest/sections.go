package ingest

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/importer"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// A page is a Markdown file and its lines.
type page struct {
	importer.Page
	lines []*line
	// shards are those that the lines go to. For a page with no lines, they are those that it may have had facts in.
	shards []store.Shard
}

// importSections imports a stream of [importer.Section]. Its pages are committed together,
// so that a line which has moved from one to another is not taken for removed.
func importSections(r io.Reader, reader *lineReader, writer *lineWriter) error {
	writer.result.Began = writer.Now()
	in := bufio.NewReader(r)
	var pages []*page
	pageRows := 0
	for {
		section, err := importer.ReadSection(in)
		if errors.Is(err, io.EOF) {
			return writer.commitPages(pages)
		}
		if err != nil {
			return err
		}
		reader.repeats = section.Repeats
		writer.began = section.Began
		if section.Page == nil {
			err = importRows(bytes.NewReader(section.Rows), reader, writer)
		} else {
			var p *page
			p, err = reader.readPage(section)
			pages = append(pages, p)
			pageRows += 1 + len(p.lines)
		}
		if err != nil {
			return err
		}
		if pageRows > maxBatch {
			return core.TooLarge("the pages are over the limit of %d rows in one call; send fewer at a time", maxBatch)
		}
		reader.linesBefore += bytes.Count(section.Rows, []byte("\n"))
	}
}

func (lr *lineReader) readPage(section importer.Section) (*page, error) {
	p := &page{Page: *section.Page}
	if len(section.Rows) == 0 {
		return p, lr.findEmptyPage(p)
	}
	err := lr.readBatches(bytes.NewReader(section.Rows), func(batch []*line) bool {
		p.lines = append(p.lines, batch...)
		return len(p.lines) <= importer.MaxPageRows
	})
	if len(p.lines) > importer.MaxPageRows {
		err = cmp.Or(err, core.TooLarge("a page is over the limit of %d rows; send it as plain rows", importer.MaxPageRows))
	}
	seen := map[store.Shard]bool{}
	for _, l := range p.lines {
		if l.isPageFact() && !seen[l.Shard()] {
			seen[l.Shard()] = true
			p.shards = append(p.shards, l.Shard())
		}
	}
	return p, err
}

// findEmptyPage sets the shards of a page that has no lines to those where a shared line and a private one would go.
func (lr *lineReader) findEmptyPage(p *page) error {
	for _, private := range []bool{false, lr.User != ""} {
		var l line
		if err := lr.readMemory(&l, importer.Row{Memory: memory.Memory{Text: "any line", Private: private}}); err != nil {
			return err
		}
		if len(p.shards) == 0 || p.shards[0] != l.Shard() {
			p.shards = append(p.shards, l.Shard())
		}
	}
	return nil
}

// isPageFact reports whether l is a plain fact. Any other line of a page is imported like a row of any file.
func (l *line) isPageFact() bool {
	return l.err == nil && l.state == nil && l.Kind == memory.Fact && l.Key == "" && !l.verbatim && !l.hasOwnID
}
