package importer

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"path"
	"regexp"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-yaml"
	"github.com/yuin/goldmark/ast"
	tables "github.com/yuin/goldmark/extension/ast"

	"github.com/loam-memory/loam/internal/markdown"
	"github.com/loam-memory/loam/internal/search/dates"
	"github.com/loam-memory/loam/memory"
)

var (
	frontMatter = regexp.MustCompile(`(?s)\A---[ \t]*\n([\w"'-]+ *:.*?\n)---[ \t]*(?:\n|\z)`)
	frontField  = regexp.MustCompile(`\A(?:["']?(?:title|name|type|date|created|private|visibility)\b| +type:)`)
	listMarker  = regexp.MustCompile(`\A\s*(?:[-*+]|\d+[.)])[ \t]*`)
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
	name     string
	source   []byte
	starts   []int         // of each line, and of the end
	template memory.Memory // what every row of the page has
	isChat   bool          // the page is a saved chat, and its rows are private episodes
	headings [7]string     // by level; the title is level 0
	lead     string        // the paragraph that introduces the list being read
	facts    []fact
	texts    []byte // of the facts, end to end
	open     bool   // a code block would belong to the last fact
}

// A fact is small, since a page may have millions.
type fact struct {
	line  int32
	start int32 // of its text in the page's texts
}

var errRepeats = fmt.Errorf("with a heading or name before each fact, the text is over the limit of %d MiB; shorten that", maxRecordBytes>>20)

func readPage(in *input, opts Options) (parser, error) {
	if err := in.parse(func(_ []byte, final bool) error {
		if !final {
			return errShort
		}
		return nil
	}); err != nil {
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
	row.Text, row.Ref = string(p.texts[f.start:end]), fmt.Sprint(p.name, ":", f.line)
	if strings.HasSuffix(row.Text, ")*") && exportedPrivate.MatchString(row.Text) {
		row.Private = true
	}
	return row, nil
}

func (p *page) takeFrontMatter(order dates.Order) (err error) {
	found := frontMatter.FindSubmatch(p.source)
	if found == nil {
		return nil
	}
	p.source = append(bytes.Repeat([]byte("\n"), bytes.Count(found[0], []byte("\n"))), p.source[len(found[0]):]...)
	// Line by line, since agents write descriptions that are not valid YAML.
	const longest = 1024 // the parser's memory is quadratic in a line's nesting
	const mostLines = 32
	parsed := 0
	var front struct{ Title, Name, Type, Date, Created, Private, Visibility string }
	for line := range bytes.Lines(found[1]) {
		if len(line) <= longest && parsed < mostLines && frontField.Match(line) {
			parsed++
			_ = yaml.Unmarshal(line, &front)
		}
	}
	if p.headings[0] = cmp.Or(front.Title, front.Name); front.Type != "" {
		p.template.Tags = []string{front.Type}
	}
	markedPrivate, _ := value{data: []byte(front.Private)}.bool()
	if markedPrivate || strings.EqualFold(front.Type, "user") || isPrivateWord(strings.ToLower(front.Visibility)) {
		p.template.Private = true
	}
	if when := cmp.Or(front.Date, front.Created); when != "" {
		p.template.At, err = dates.Parse(when, order)
	}
	return err
}

// findFacts takes each block once the next has shown where it ends.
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
		if p.open {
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
	p.open = false
}

// table takes each row as a fact, with the names of its columns.
func (p *page) table(t *tables.Table) {
	header := t.FirstChild()
	for row := header.NextSibling(); row != nil && !p.tooLarge(); row = row.NextSibling() {
		var cells []string
		for name, cell := header.FirstChild(), row.FirstChild(); name != nil && cell != nil; name, cell = name.NextSibling(), cell.NextSibling() {
			if value := string(cell.Lines().Value(p.source)); value != "" {
				cells = append(cells, strings.TrimPrefix(string(name.Lines().Value(p.source))+": "+value, ": "))
			}
		}
		p.add(p.line(row), "", strings.Join(cells, "; "))
	}
}

func (p *page) add(line int, lead, body string) {
	if p.tooLarge() {
		return
	}
	if strings.Contains(body, "<!--") {
		body = endComment.ReplaceAllString(body, "")
	}
	if p.open = strings.TrimSpace(body) != "" && !pointer.MatchString(body) && (path.Base(p.name) != "MEMORY.md" || !indexEntry.MatchString(body)); !p.open {
		return
	}
	text := lead + body
	if trail := slices.Compact(slices.DeleteFunc(slices.Clone(p.headings[:]), func(h string) bool { return h == "" })); len(trail) > 0 {
		text = strings.TrimSuffix(strings.Join(trail, " › "), ":") + ": " + text
	}
	p.facts = append(p.facts, fact{line: int32(line), start: int32(len(p.texts))})
	p.texts = append(p.texts, strings.TrimSpace(text)...)
}

func (p *page) tooLarge() bool { return len(p.texts) > maxRecordBytes }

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

func (p *page) lines(from, to int) string {
	if to = min(to, len(p.starts)); from >= to {
		return ""
	}
	return strings.TrimRight(string(p.source[p.starts[from-1]:p.starts[to-1]]), " \t\n")
}
