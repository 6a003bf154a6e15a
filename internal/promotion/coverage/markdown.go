package coverage

import (
	"bytes"
	"regexp"
	"slices"
	"sort"
	"strings"

	"github.com/clipperhouse/uax29/v2/sentences"
	"github.com/yuin/goldmark/ast"
	tables "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/util"

	"github.com/loam-memory/loam/internal/markdown"
)

// A Section is a heading and what follows it, up to the next heading of any level.
type Section struct {
	Heading string
	// Line is the heading's line, counted from 1, or 0 for the text before the first heading. End is
	// the section's last line that is not blank.
	Line, End int
}

// A Passage is a sentence or a table row, as plain text.
type Passage struct {
	Path          string
	Line          int
	Heading, Text string
}

// Sections returns the sections of a page, in order. The text before the first heading, including
// front matter, is a section unless it is blank. A heading inside a quote or list does not start a
// section.
func Sections(file []byte) []Section {
	p := parsePage(file)
	all := []Section{{}}
	for n := p.root.FirstChild(); n != nil; n = n.NextSibling() {
		if n.Kind() == ast.KindHeading {
			all = append(all, Section{Heading: p.plain(n).String(), Line: p.start(n)})
		}
	}
	end := len(p.lines)
	for i := len(all) - 1; i >= 0; i-- {
		for end > 0 && len(bytes.TrimSpace(p.lines[end-1])) == 0 {
			end--
		}
		all[i].End = end
		end = all[i].Line - 1
	}
	if all[0].End == 0 {
		return all[1:]
	}
	return all
}

// frontMatter matches YAML between "---" lines, or TOML between "+++" lines, at the start of a page.
var frontMatter = regexp.MustCompile(`(?s)\A(?:` +
	`---[ \t]*\r?\n(?:(?:#[^\n]*\n)*[\w"'-]+ *:.*?\n)??---|` +
	`\+\+\+\r?\n.*?\n\+\+\+` +
	`)[ \t]*(?:\r?\n|\z)`)

type page struct {
	root   ast.Node
	source []byte
	lines  [][]byte // as written
	starts []int    // of each line in source
}

func parsePage(file []byte) *page {
	file = bytes.TrimPrefix(file, []byte("\ufeff"))
	p := &page{source: file, lines: slices.Collect(bytes.Lines(file))}
	at := 0
	for _, line := range p.lines {
		p.starts = append(p.starts, at)
		at += len(line)
	}
	if head := frontMatter.Find(file); head != nil {
		p.source = append(blank(head), file[len(head):]...)
	}
	p.root = markdown.Parse(p.source)
	return p
}

// blank returns white space with the length and the line ends of b.
func blank(b []byte) []byte {
	b = bytes.Clone(b)
	for i := range b {
		if b[i] != '\n' {
			b[i] = ' '
		}
	}
	return b
}

func (p *page) line(offset int) int { return sort.SearchInts(p.starts, offset+1) }

func (p *page) start(heading ast.Node) int {
	if heading.Lines().Len() == 0 {
		return p.line(heading.Pos())
	}
	return p.line(heading.Lines().At(0).Start)
}

// An entry is a passage with its context in the page.
type entry struct {
	Passage
	subject string // the headings above it, and those of its table
	follows bool   // the previous entry is in the same paragraph
}

// split returns the passages of a page. It skips code blocks, and passages that are too long to judge.
func split(path string, file []byte) (entries []entry) {
	p := parsePage(file)
	var headings [6]string
	var heading, subject, columns string
	_ = ast.Walk(p.root, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch n := n.(type) {
		case *ast.Heading:
			if n.Parent() == p.root {
				heading = p.plain(n).String()
				clear(headings[n.Level:])
				headings[n.Level-1] = clip(heading)
				subject = clip(strings.Join(headings[:], " "))
			}
		case *tables.TableHeader:
			columns = clip(p.plain(n).String())
		case *tables.TableRow:
			if row := p.plain(n); len(row.lines) > 0 && len(row.text) <= maxJudgedBytes {
				passage := Passage{path, row.lines[0], heading, row.String()}
				entries = append(entries, entry{Passage: passage, subject: subject + " " + columns})
			}
		case *ast.Paragraph, *ast.TextBlock, *ast.HTMLBlock:
			block, first := p.plain(n), len(entries)
			for it := sentences.FromBytes(block.text); it.Next(); {
				if s := collapseSpace(it.Value()); s != "" && len(s) <= maxJudgedBytes {
					at := it.End() - len(bytes.TrimLeft(it.Value(), " "))
					line := block.lines[sort.SearchInts(block.starts, at+1)-1]
					entries = append(entries, entry{Passage{path, line, heading, s}, subject, len(entries) > first})
				}
			}
		default:
			return ast.WalkContinue, nil
		}
		return ast.WalkSkipChildren, nil
	})
	return entries
}

// clip shortens a subject, which is read again for each passage under it.
func clip(s string) string { return strings.ToValidUTF8(s[:min(len(s), 512)], "") }

// prose is the text of a block, joined into one line. For each piece of it, starts has the offset
// in text, and lines has the line of the source.
type prose struct {
	text          []byte
	starts, lines []int
}

func (t prose) String() string { return collapseSpace(t.text) }

func collapseSpace(b []byte) string { return strings.Join(strings.Fields(string(b)), " ") }

func (p *page) plain(block ast.Node) (t prose) {
	add := func(offset int, b []byte) {
		t.starts = append(t.starts, len(t.text))
		t.lines = append(t.lines, p.line(offset))
		t.text = append(t.text, bytes.TrimRight(b, "\r\n")...)
		if bytes.HasSuffix(b, []byte("\n")) {
			t.text = append(t.text, ' ')
		}
	}
	_ = ast.Walk(block, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch n := n.(type) {
		case *ast.Text:
			b := n.Segment.Value(p.source)
			if !n.IsRaw() {
				b = util.ResolveEntityNames(util.ResolveNumericReferences(util.UnescapePunctuations(b)))
			}
			add(n.Segment.Start, b)
			if n.SoftLineBreak() || n.HardLineBreak() {
				t.text = append(t.text, ' ')
			}
		case *ast.AutoLink:
			add(n.Pos(), n.Label(p.source))
		case *tables.TableCell:
			if n.PreviousSibling() != nil {
				t.text = append(t.text, " | "...)
			}
		case *ast.HTMLBlock:
			from, to := n.Lines().At(0).Start, n.Lines().At(n.Lines().Len()-1).Stop
			if n.HasClosure() {
				to = n.ClosureLine.Stop
			}
			for line := range bytes.Lines(markdown.Tags.ReplaceAllFunc(p.source[from:to], blank)) {
				add(from, line)
				from += len(line)
			}
		}
		return ast.WalkContinue, nil
	})
	return t
}
