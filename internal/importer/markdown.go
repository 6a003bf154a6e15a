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

	"github.com/loam-memory/loam/internal/dates"
	"github.com/loam-memory/loam/internal/markdown"
	"github.com/loam-memory/loam/memory"
)

var (
	frontMatter = regexp.MustCompile(`(?s)\A---[ \t]*\n([\w"'-]+ *:.*?\n)---[ \t]*(?:\n|\z)`)
	listMarker  = regexp.MustCompile(`\A\s*(?:[-*+]|\d+[.)])[ \t]*`)
	endComment  = regexp.MustCompile(`(?m)[ \t]*<!--[^>]*-->[ \t]*$`)
	// pointer is a line that only leads elsewhere: an import, an image, or an entry of a table of contents.
	pointer    = regexp.MustCompile(`\A(?:(?:@\S+|\[?!\[[^\]]*\]\([^)]*\)(?:\]\([^)]*\))?|\[[^\]]*\]\(#[^)]*\))\s*)+\z`)
	indexEntry = regexp.MustCompile(`\A\[[^\]]*\]\([^):]*\.md\)`)
)

// A page is a Markdown file, and the facts found in it so far.
type page struct {
	name     string
	source   []byte
	starts   []int // of each line, and of the end
	template memory.Memory
	headings [7]string // by level; the title is level 0
	facts    []fact
	size     int  // of all their texts
	open     bool // a code block would belong to the last fact
}

type fact struct {
	line int
	text []byte
}

var errRepeats = fmt.Errorf("with a heading or name before each fact, the text is over the limit of %d MiB; shorten that", maxRecordBytes>>20)

func readPage(in *input, opts Options) (parser, error) {
	in.skip(bom)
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
	p.template.Private = strings.HasSuffix(p.name, ".local.md")
	if err := p.takeFrontMatter(opts.DateOrder); err != nil {
		return nil, memory.Errorf(memory.ErrInvalid, "front matter: %w", err)
	}
	for line := range bytes.Lines(p.source) {
		p.starts = append(p.starts, p.starts[len(p.starts)-1]+len(line))
	}
	if p.blocks(markdown.Parse(p.source), len(p.starts)); p.size > maxRecordBytes {
		return nil, memory.Errorf(memory.ErrInvalid, "%w", errRepeats)
	}
	return p, nil
}

func (p *page) next() (Row, error) {
	if len(p.facts) == 0 {
		return Row{}, io.EOF
	}
	f := p.facts[0]
	p.facts = p.facts[1:]
	row := Row{Memory: p.template, Line: f.line}
	row.Text, row.Ref = string(f.text), fmt.Sprint(p.name, ":", f.line)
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
	var front struct{ Title, Name, Type, Date, Created string }
	for line := range bytes.Lines(found[1]) {
		if len(line) <= longest && (line[0] != ' ' || bytes.Contains(line, []byte(" type:"))) {
			_ = yaml.Unmarshal(line, &front)
		}
	}
	if p.headings[0] = cmp.Or(front.Title, front.Name); front.Type != "" {
		p.template.Tags = []string{front.Type}
	}
	p.template.Private = p.template.Private || front.Type == "user"
	if when := cmp.Or(front.Date, front.Created); when != "" {
		p.template.At, err = dates.Parse(when, order)
	}
	return err
}

// blocks takes the children of parent, which ends before the line end.
func (p *page) blocks(parent ast.Node, end int) {
	var lead string // the paragraph that introduces a list
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		from, to := p.span(n, end)
		source := p.lines(from, to)
		introduced := lead
		lead = ""
		switch n := n.(type) {
		case *ast.Heading:
			clear(p.headings[n.Level:])
			if title := strings.Join(strings.Fields(string(n.Lines().Value(p.source))), " "); !strings.HasSuffix(title, ".md") {
				p.headings[n.Level] = title
			}
			p.open = false
		case *ast.List:
			for item := n.FirstChild(); item != nil; item = item.NextSibling() {
				from, to := p.span(item, to)
				text := p.lines(from, to)
				marker := listMarker.FindString(text)
				p.add(from, introduced, strings.ReplaceAll(text[len(marker):], "\n"+strings.Repeat(" ", len(marker)), "\n"))
			}
		case *tables.Table:
			p.table(n)
		case *ast.FencedCodeBlock, *ast.CodeBlock:
			if p.open {
				last := &p.facts[len(p.facts)-1]
				last.text = append(last.text, "\n\n"+source...)
			} else {
				p.add(from, "", "\n\n"+source)
			}
		case *ast.Paragraph, *ast.Blockquote:
			if _, isList := n.NextSibling().(*ast.List); isList && strings.HasSuffix(strings.TrimRight(source, "*_"), ":") {
				lead = source + " "
			} else {
				p.add(from, "", source)
			}
		case *ast.HTMLBlock:
			p.add(from, "", strings.TrimSpace(markdown.Tags.ReplaceAllString(source, "")))
		}
	}
}

// table takes each row as a fact, with the names of its columns.
func (p *page) table(t *tables.Table) {
	header := t.FirstChild()
	for row := header.NextSibling(); row != nil && p.size <= maxRecordBytes; row = row.NextSibling() {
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
	if p.size > maxRecordBytes {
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
	p.facts, p.size = append(p.facts, fact{line, []byte(strings.TrimSpace(text))}), p.size+len(text)
}

// span returns the first line of n, and the line after its last.
func (p *page) span(n ast.Node, end int) (from, to int) {
	if next := n.NextSibling(); next != nil {
		end = p.line(next)
	}
	return p.line(n), end
}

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
