package importer

import (
	"bytes"
	"fmt"
	"io"
	"path"
	"regexp"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	tables "github.com/yuin/goldmark/extension/ast"

	"github.com/loam-memory/loam/internal/markdown"
	"github.com/loam-memory/loam/memory"
)

var (
	listMarker = regexp.MustCompile(`\A\s*(?:[-*+]|\d+[.)])[ \t]*`)
	// pastedMarker is a bullet or heading mark before a no-break space, as text from a web page has.
	pastedMarker = regexp.MustCompile(`(?m)^( *(?:[-*+]|\d+[.)]|#{1,6}))\x{a0}`)
	endComment   = regexp.MustCompile(`(?m)[ \t]*<!--[^>]*-->[ \t]*$`)
	// pointer is a line that only leads elsewhere: an import, an image, or an entry of a table of contents.
	pointer    = regexp.MustCompile(`\A(?:(?:@\S+|\[?!\[[^\]]*\]\([^)]*\)(?:\]\([^)]*\))?|\[[^\]]*\]\(#[^)]*\))\s*)+\z`)
	indexEntry = regexp.MustCompile(`\A\[[^\]]*\]\([^):]*\.md\)`)
	// exportedPrivate is how Loam's own page ends a private fact.
	exportedPrivate = regexp.MustCompile(`\*\(\d{4}-\d\d-\d\d, (?:pinned, )?private, [^()]*\)\*\z`)
)

// A page is a Markdown file, and the facts found in it so far.
type page struct {
	name       string
	source     []byte
	starts     []int         // of each line, and of the end
	template   memory.Memory // what every row of the page has
	isChat     bool          // the page is a saved chat, and its rows are private episodes
	headings   [7]string     // by level; the title is level 0
	lead       string        // the paragraph that introduces the list being read
	facts      []fact
	texts      []byte // of the facts, end to end
	factIsOpen bool   // a code block would belong to the last fact
}

// A fact is one row of a page. It is kept small, since a page may have millions.
type fact struct {
	line  int32
	start int32 // of its text in the page's texts
}

var errRepeats = fmt.Errorf("with a heading or name before each fact, the text is over the limit of %d MiB; shorten that",
	maxRecordBytes>>20)

func readPage(in *input, opts Options) (parser, error) {
	if err := in.readAll(); err != nil {
		return nil, memory.Errorf(memory.ErrInvalid, "the page is over the limit of %d MiB; split it", in.limit>>20)
	}
	if !utf8.Valid(in.data) || isBinary(in.data) {
		return nil, memory.Errorf(memory.ErrInvalid, "the page is binary, or text in an unknown encoding; save it as UTF-8")
	}
	p := &page{name: opts.Name, source: in.data, starts: []int{0}}
	p.template.Private = strings.HasSuffix(strings.ToLower(p.name), ".local.md")
	if isSavedChat(p.name, p.source) {
		p.isChat = true
		p.template.Kind = memory.Episode
		p.template.Private = true
	}
	if err := p.takeFrontMatter(opts.DateOrder); err != nil {
		return nil, memory.Errorf(memory.ErrInvalid, "front matter: %w", err)
	}
	if bytes.ContainsRune(p.source, '\u00a0') {
		p.source = pastedMarker.ReplaceAll(p.source, []byte("$1 "))
	}
	p.starts = slices.Grow(p.starts, bytes.Count(p.source, []byte("\n"))+1)
	for line := range bytes.Lines(p.source) {
		p.starts = append(p.starts, p.starts[len(p.starts)-1]+len(line))
	}
	if err := p.findFacts(); err != nil {
		return nil, memory.Errorf(memory.ErrInvalid, "%w", err)
	}
	return p, nil
}

func (p *page) next() (Row, error) {
	if len(p.facts) == 0 {
		return Row{}, io.EOF
	}
	f := p.facts[0]
	p.facts = p.facts[1:]
	end := len(p.texts)
	if len(p.facts) > 0 {
		end = int(p.facts[0].start)
	}
	row := Row{Memory: p.template, Line: int(f.line), MadePrivate: p.isChat}
	row.Text = string(p.texts[f.start:end])
	row.Ref = fmt.Sprint(p.name, ":", f.line)
	if strings.HasSuffix(row.Text, ")*") && exportedPrivate.MatchString(row.Text) {
		row.Private = true
	}
	return row, nil
}

// findFacts collects the facts of the page. It handles each block when the next one
// arrives, since the start of that shows where the block ends.
func (p *page) findFacts() error {
	var last ast.Node
	err := markdown.EachBlock(p.source, func(next ast.Node) {
		if last != nil {
			p.block(last, p.line(next), next.Kind() == ast.KindList)
		}
		last = next
	})
	if err != nil {
		return err
	}
	if last != nil {
		p.block(last, len(p.starts), false)
	}
	if p.tooLarge() {
		return errRepeats
	}
	return nil
}

// block takes the facts of n, which ends before the line end.
func (p *page) block(n ast.Node, end int, beforeList bool) {
	from := p.line(n)
	source := p.lines(from, end)
	switch n := n.(type) {
	case *ast.List: // its items come next
		return
	case *ast.ListItem:
		marker := listMarker.FindString(source)
		p.add(from, p.lead, strings.ReplaceAll(source[len(marker):], "\n"+strings.Repeat(" ", len(marker)), "\n"))
		if !beforeList {
			return // the lead holds for the list's other items
		}
	case *ast.Heading:
		p.heading(n)
	case *tables.Table:
		p.table(n)
	case *ast.FencedCodeBlock, *ast.CodeBlock:
		if p.factIsOpen {
			p.texts = append(p.texts, "\n\n"+source...)
		} else {
			p.add(from, "", "\n\n"+source)
		}
	case *ast.Paragraph, *ast.Blockquote:
		if beforeList && strings.HasSuffix(strings.TrimRight(source, "*_"), ":") {
			p.lead = source + " "
			return
		}
		p.add(from, "", source)
	case *ast.HTMLBlock:
		p.add(from, "", strings.TrimSpace(markdown.Tags.ReplaceAllString(source, "")))
	}
	p.lead = ""
}

// heading puts h before the facts that follow it.
func (p *page) heading(h *ast.Heading) {
	title := strings.Join(strings.Fields(string(h.Lines().Value(p.source))), " ")
	if p.isChat && h.Level == 4 { // Aider writes each line of a prompt as such a heading
		p.add(p.line(h), "", title)
		return
	}
	clear(p.headings[h.Level:])
	if !strings.HasSuffix(title, ".md") {
		p.headings[h.Level] = title
	}
	p.factIsOpen = false
}

// table takes each row as a fact, with the names of its columns.
func (p *page) table(t *tables.Table) {
	header := t.FirstChild()
	for row := header.NextSibling(); row != nil && !p.tooLarge(); row = row.NextSibling() {
		var cells []string
		column, cell := header.FirstChild(), row.FirstChild()
		for column != nil && cell != nil {
			name := string(column.Lines().Value(p.source))
			if value := string(cell.Lines().Value(p.source)); value != "" {
				cells = append(cells, strings.TrimPrefix(name+": "+value, ": "))
			}
			column, cell = column.NextSibling(), cell.NextSibling()
		}
		p.add(p.line(row), "", strings.Join(cells, "; "))
	}
}

// add records a fact made of the current headings, lead and body, unless body says nothing itself.
func (p *page) add(line int, lead, body string) {
	if p.tooLarge() {
		return
	}
	if strings.Contains(body, "<!--") {
		body = endComment.ReplaceAllString(body, "")
	}
	isIndexEntry := path.Base(p.name) == "MEMORY.md" && indexEntry.MatchString(body)
	p.factIsOpen = strings.TrimSpace(body) != "" && !pointer.MatchString(body) && !isIndexEntry
	if !p.factIsOpen {
		return
	}
	text := lead + body
	trail := slices.DeleteFunc(slices.Clone(p.headings[:]), func(h string) bool { return h == "" })
	trail = slices.Compact(trail)
	if len(trail) > 0 {
		text = strings.TrimSuffix(strings.Join(trail, " › "), ":") + ": " + text
	}
	p.facts = append(p.facts, fact{line: int32(line), start: int32(len(p.texts))})
	p.texts = append(p.texts, strings.TrimSpace(text)...)
}

func (p *page) tooLarge() bool { return len(p.texts) > maxRecordBytes }

// line returns the number of the line on which n starts.
func (p *page) line(n ast.Node) int {
	offset := n.Pos()
	switch n.Kind() {
	case tables.KindTable, tables.KindTableHeader, tables.KindTableRow:
		return p.line(n.FirstChild())
	case ast.KindHeading, ast.KindParagraph, tables.KindTableCell:
		if n.Lines().Len() > 0 {
			offset = n.Lines().At(0).Start
		}
	}
	return max(1, sort.SearchInts(p.starts, offset+1))
}

// lines returns the source from the line numbered from, up to but not including the line to.
func (p *page) lines(from, to int) string {
	to = min(to, len(p.starts))
	if from >= to {
		return ""
	}
	return strings.TrimRight(string(p.source[p.starts[from-1]:p.starts[to-1]]), " \t\n")
}
