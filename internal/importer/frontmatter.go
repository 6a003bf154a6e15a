package importer

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"

	"github.com/loam-memory/loam/internal/search/dates"
)

var (
	frontMatterBlock = regexp.MustCompile(`(?s)\A\s*---[ \t]*\n(?:#[^\n]*\n|\n)*([\pL\w"'-][\pL\w"' -]*:.*?\n)(?:---|\.\.\.)[ \t]*(?:\n|\z)`)
	// listEntry is one of several values on a line. A comma inside a glob's braces does not end it.
	listEntry = regexp.MustCompile(`(?:\{[^{}]*\}|[^,])+`)
	// placeholder is a date that a template has yet to fill in.
	placeholder      = regexp.MustCompile(`\{|<%|YYYY`)
	frontMatterField = regexp.MustCompile(`\A(?:["']?(?:title|name|type|date|created|private|visibility|status)\b| +type:)`)
)

// frontMatter holds the fields of a page's front matter that an import uses.
type frontMatter struct {
	Title, Name, Type, Date, Created, Private, Visibility, Status string

	globs []string // of the files that a rule applies to
}

// listField returns the values of a field, on its own line or in a list below it. It is not
// read as YAML, since Cursor writes globs without the quotes that YAML needs.
func listField(block []byte, name string) []string {
	const maxValues = 64
	var values []string
	inField := false
	for line := range strings.Lines(string(block)) {
		text, isField := strings.CutPrefix(line, name+":")
		if !isField {
			text, isField = strings.CutPrefix(strings.TrimSpace(line), "- ")
			isField = isField && inField
		}
		inField = isField
		if !inField {
			continue
		}
		text = strings.TrimSpace(text)
		if strings.HasPrefix(text, "[") {
			text = strings.Trim(text, "[]")
		}
		for _, entry := range listEntry.FindAllString(text, maxValues-len(values)) {
			if entry = strings.Trim(entry, " \t\"'"); entry != "" && entry != "null" {
				values = append(values, entry)
			}
		}
	}
	return values
}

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
	if front.Status == "" || strings.Contains(front.Status, "[") {
		front.Status = strings.Join(listField(block, "status"), ", ")
	}
	if !slices.Equal(listField(block, "alwaysApply"), []string{"true"}) {
		front.globs = slices.Concat(listField(block, "globs"), listField(block, "paths"), listField(block, "applyTo"))
	}
	return front
}

func (f frontMatter) isPrivate() bool {
	marked, _ := value{data: []byte(f.Private)}.bool()
	return marked || strings.EqualFold(f.Type, "user") || isPrivateWord(strings.ToLower(f.Visibility))
}

// takeFrontMatter applies the page's front matter to its rows. It leaves blank lines
// in the source, so that line numbers do not change.
func (p *page) takeFrontMatter(order dates.Order) (front frontMatter, err error) {
	found := frontMatterBlock.FindSubmatch(p.source)
	if found == nil {
		return front, nil
	}
	front = parseFrontMatter(found[1])
	p.source = append(asBlankLines(found[0]), p.source[len(found[0]):]...)

	if again := frontMatterBlock.Find(p.source); again != nil && isInstructions(p.name) { // Cursor adds its own above a pasted one
		p.source = append(asBlankLines(again), p.source[len(again):]...)
	}

	p.headings[0] = cmp.Or(front.Title, front.Name)
	if front.Type != "" {
		p.template.Tags = []string{front.Type}
	}
	for _, tag := range listField(found[1], "tags") {
		p.template.Tags = append(p.template.Tags, strings.TrimPrefix(tag, "#"))
	}
	if front.isPrivate() {
		p.template.Private = true
	}
	if when := cmp.Or(front.Date, front.Created); when != "" && !placeholder.MatchString(when) {
		p.template.At, err = dates.Parse(strings.Trim(when, "[]"), order)
	}
	return front, err
}
