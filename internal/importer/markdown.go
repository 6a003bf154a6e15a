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
	indexEntry   = regexp.MustCompile(`\A\[[^\]]*\]\([^):]*\.md\)`)
	// exportStamp is how Loam's own page ends a fact: its date, some notes, and its id.
	exportStamp = regexp.MustCompile(`\*\(\d{4}-\d\d-\d\d, (?:[^()]*, )?[0-9a-z]{12,13}\)\*\z`)
	drawing     = regexp.MustCompile(`(?m)^excalidraw-plugin:`)
)

// A page is a Markdown file, and the facts found in it so far.
type page struct {
	name       string
	source     []byte
	starts     []int         // of each line, and of the end
	template   memory.Memory // what every row of the page has
	isChat     bool          // the page is a saved chat, and its rows are private episodes
	headings   [7]string     // by level; the title is level 0
	isDecision bool          // the page is a decision record
	isExport   bool          // the page has lines that Loam exported
	condition  string        // where, or whether, the page's facts hold
	marks      []tagMark     // that have not been reached yet
	tags       []openTag
	label      string // a line in bold that serves as a heading
	intro      string // a line that introduces the next heading
	introLine  int
	labelLine  int
	lead       string // the paragraph that introduces the block being read
	leadDepth  int    // how many tags were open at that paragraph
	inList     bool   // the last block was a list item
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
	p.template.Private = IsPrivateName(p.name) || opts.Place.Private
	if isSavedChat(p.name, p.source) {
		p.isChat = true
		p.template.Kind = memory.Episode
		p.template.Private = true
	}
	if strings.HasSuffix(p.name, ".excalidraw.md") || drawing.Match(p.source[:min(len(p.source), 512)]) {
		opts.note("left out %s, which is a drawing", p.name)
		return p, nil
	}
	front, err := p.takeFrontMatter(opts.DateOrder)
	if err != nil {
		return nil, memory.Errorf(memory.ErrInvalid, "front matter: %w", err)
	}
	if bytes.ContainsRune(p.source, '\u00a0') {
		p.source = pastedMarker.ReplaceAll(p.source, []byte("$1 "))
	}
	p.source = withoutHidden(p.source)
	if !p.isChat {
		for _, dead := range p.takeStatus(front.Status) {
			opts.note("left out a decision in %s, whose status is %.80q", p.name, dead)
		}
		p.takePlace(opts.Place, front.globs)
		p.takeName(opts.Place)
		p.takeTags()
	}
	p.starts = slices.Grow(p.starts, bytes.Count(p.source, []byte("\n"))+1)
	for line := range bytes.Lines(p.source) {
		p.starts = append(p.starts, p.starts[len(p.starts)-1]+len(line))
	}
	if err := p.findFacts(); err != nil {
		return nil, memory.Errorf(memory.ErrInvalid, "%w", err)
	}
	if p.isExport {
		opts.note("left out the facts that Loam exported to %s: that page is for reading; to move memories, export JSON Lines", p.name)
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
	return row, nil
}

// findFacts collects the facts of the page. It handles each block when the next one
// arrives, since the start of that shows where the block ends.
func (p *page) findFacts() error {
	var last ast.Node
	err := markdown.EachBlock(p.source, func(next ast.Node) {
		if last != nil {
			p.block(last, p.line(next), next.Kind())
		}
		last = next
	})
	if err != nil {
		return err
	}
	if last != nil {
		p.block(last, len(p.starts), ast.KindDocument)
	}
	if p.tooLarge() {
		return errRepeats
	}
	return nil
}

// block takes the facts of n, which ends before the line end. Next is the kind of what follows it.
func (p *page) block(n ast.Node, end int, next ast.NodeKind) {
	from := p.line(n)
	source := p.lines(from, end)
	p.followTags(from)
	isList := n.Kind() == ast.KindList || n.Kind() == ast.KindListItem
	if p.inList && !isList {
		p.lead, p.label = "", ""
	}
	p.inList = n.Kind() == ast.KindListItem
	switch n := n.(type) {
	case *ast.List: // its items come next
		return
	case *ast.ListItem:
		marker := listMarker.FindString(source)
		p.add(from, shownText(strings.ReplaceAll(source[len(marker):], "\n"+strings.Repeat(" ", len(marker)), "\n")))
		return // the lead holds for the list's other items
	case *ast.Heading:
		p.heading(n)
	case *ast.ThematicBreak:
		p.label = ""
	case *tables.Table:
		p.table(n)
	case *ast.FencedCodeBlock, *ast.CodeBlock:
		if p.factIsOpen {
			p.texts = append(p.texts, "\n\n"+source...)
		} else {
			p.add(from, "\n\n"+source)
		}
	case *ast.Paragraph, *ast.Blockquote:
		p.paragraph(from, source, next)
		return
	case *ast.HTMLBlock:
		p.paragraph(from, markdown.Tags.ReplaceAllString(source, ""), next)
		return
	}
	p.lead = ""
}

// paragraph takes a paragraph as a fact, as a label for the block that follows it, or as both.
func (p *page) paragraph(line int, source string, next ast.NodeKind) {
	text := strings.TrimSpace(shownText(source))
	if text == "" || pointer.MatchString(source) || pointer.MatchString(text) {
		p.factIsOpen = false
		return
	}
	introduces := next == ast.KindList || next == tables.KindTable || next == ast.KindParagraph || next == ast.KindBlockquote
	isField := p.isDecision && recordField.MatchString(text) && !endsInColon(text) && strings.Contains(text, ":")
	switch {
	case next == ast.KindHeading && endsInColon(text) && !p.isChat:
		p.intro, p.introLine = text, line
	case !introduces || isField || p.isChat && !endsInColon(text):
		if emphasised.MatchString(text) {
			p.label = ""
		}
		p.add(line, text)
		p.lead = ""
	case next != ast.KindList && emphasised.MatchString(text) && !sentenceEnd.MatchString(text):
		if !p.factIsOpen && p.label != "" { // the last label has labelled nothing, so it is a statement
			statement := p.label
			p.label = ""
			p.add(p.labelLine, statement)
		}
		p.label, p.labelLine = withoutEmphasis(text), line
		p.factIsOpen = false
	case next == ast.KindList || endsInColon(text):
		if emphasised.MatchString(text) && p.factIsOpen {
			p.label = ""
		}
		lead, isFact := listLead(text)
		if isFact {
			p.add(line, text)
			p.lead = ""
		}
		p.lead += lead
		p.leadDepth = len(p.tags)
	default:
		p.add(line, text)
		p.lead = ""
	}
}

// heading puts h before the facts that follow it.
func (p *page) heading(h *ast.Heading) {
	title := strings.Join(strings.Fields(string(h.Lines().Value(p.source))), " ")
	if p.isChat && h.Level == 4 { // Aider writes each line of a prompt as such a heading
		p.add(p.line(h), title)
		return
	}
	p.takeIntro(h.Level)
	clear(p.headings[h.Level:])
	p.label = ""
	if !strings.HasSuffix(title, ".md") {
		p.headings[h.Level] = withoutEmphasis(shownText(title))
	}
	p.factIsOpen = false
}

// takeIntro makes the line before a heading govern it, if the heading starts a subsection. Otherwise the line is a fact.
func (p *page) takeIntro(level int) {
	intro := p.intro
	p.intro = ""
	if intro == "" {
		return
	}
	if level == 1 || strings.Join(p.headings[level:], "") != "" {
		p.add(p.introLine, intro)
		return
	}
	intro = strings.TrimSuffix(withoutEmphasis(intro), ":")
	p.headings[level-1] = strings.TrimPrefix(p.headings[level-1]+" › "+intro, " › ")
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
		p.add(p.line(row), shownText(strings.Join(cells, "; ")))
	}
}

// add records a fact made of body and, before it, whatever governs it, unless body says nothing itself.
func (p *page) add(line int, body string) {
	if p.tooLarge() {
		return
	}
	isIndexEntry := path.Base(p.name) == "MEMORY.md" && indexEntry.MatchString(body)
	isExported := strings.HasSuffix(body, ")*") && exportStamp.MatchString(body) ||
		body == "There are none." && p.headings[1] == "Facts"
	p.isExport = p.isExport || isExported
	saysNothing := strings.TrimSpace(body) == "" || pointer.MatchString(body) || isIndexEntry
	isLeftOut := isExported || p.isDecision && p.isBesideDecision(body)
	p.factIsOpen = !saysNothing && !isLeftOut
	if !p.factIsOpen {
		return
	}
	text := p.lead + body
	trail := slices.Clone(p.headings[:])
	for _, tag := range p.tags {
		trail = append(trail, tag.label)
	}
	trail = slices.DeleteFunc(append(trail, p.label), func(h string) bool { return h == "" })
	trail = slices.Compact(trail)
	if len(trail) > 0 {
		text = strings.TrimSuffix(strings.Join(trail, " › "), ":") + ": " + text
	}
	p.facts = append(p.facts, fact{line: int32(line), start: int32(len(p.texts))})
	p.texts = append(p.texts, strings.TrimSpace(p.condition+text)...)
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
