package importer

import (
	"bytes"
	"cmp"
	"regexp"
	"strings"

	"github.com/goccy/go-yaml"

	"github.com/loam-memory/loam/internal/search/dates"
)

var (
	frontMatterBlock = regexp.MustCompile(`(?s)\A---[ \t]*\n([\w"'-]+ *:.*?\n)---[ \t]*(?:\n|\z)`)
	frontMatterField = regexp.MustCompile(`\A(?:["']?(?:title|name|type|date|created|private|visibility)\b| +type:)`)
)

// frontMatter holds the fields of a page's front matter that an import uses.
type frontMatter struct{ Title, Name, Type, Date, Created, Private, Visibility string }

// parseFrontMatter reads each line by itself, since agents write descriptions that are not valid YAML.
func parseFrontMatter(block []byte) frontMatter {
	const maxLineBytes = 1024 // the parser's memory is quadratic in a line's nesting
	const maxLines = 32
	var front frontMatter
	parsed := 0
	for line := range bytes.Lines(block) {
		if len(line) <= maxLineBytes && parsed < maxLines && frontMatterField.Match(line) {
			parsed++
			_ = yaml.Unmarshal(line, &front)
		}
	}
	return front
}

func (f frontMatter) isPrivate() bool {
	marked, _ := value{data: []byte(f.Private)}.bool()
	return marked || strings.EqualFold(f.Type, "user") || isPrivateWord(strings.ToLower(f.Visibility))
}

// takeFrontMatter applies the page's front matter to its rows. It leaves blank lines
// in the source, so that line numbers do not change.
func (p *page) takeFrontMatter(order dates.Order) (err error) {
	found := frontMatterBlock.FindSubmatch(p.source)
	if found == nil {
		return nil
	}
	front := parseFrontMatter(found[1])
	blankLines := bytes.Repeat([]byte("\n"), bytes.Count(found[0], []byte("\n")))
	p.source = append(blankLines, p.source[len(found[0]):]...)

	p.headings[0] = cmp.Or(front.Title, front.Name)
	if front.Type != "" {
		p.template.Tags = []string{front.Type}
	}
	if front.isPrivate() {
		p.template.Private = true
	}
	if when := cmp.Or(front.Date, front.Created); when != "" {
		p.template.At, err = dates.Parse(when, order)
	}
	return err
}
