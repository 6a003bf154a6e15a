package importer

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/loam-memory/loam/internal/markdown"
)

var (
	emphasised  = regexp.MustCompile(`\A(?:\*{1,3}([^*\n]+)\*{1,3}|_{1,3}([^_\n]+)_{1,3})(:?)\z`)
	sentenceEnd = regexp.MustCompile(`[.!?。\x{ff01}\x{ff1f}][*_"')]*\z`)
	sentenceGap = regexp.MustCompile(`[.!?]\s+\p{Lu}|。.`)
	pointsAhead = regexp.MustCompile(`(?i)\b(?:following|follows|these|below)\b`)
	// listCue is a word by which a paragraph speaks of the list that follows it.
	listCue = regexp.MustCompile(`(?i)\b(?:following|follows|these|below|here|never|(?:do|must|may|are) not|don.t|avoid|forbidden|banned|prohibited)\b`)

	edgeTag    = regexp.MustCompile(`\A\s*<(/?)([A-Za-z][\w-]*)((?: [^<>]*)?)>`)
	closingTag = regexp.MustCompile(`</([A-Za-z][\w-]*)>`)
	summaryTag = regexp.MustCompile(`\A\s*<summary\b[^<>]*>((?s).*?)</summary>`)
	// htmlElement matches the tags that only format their content.
	htmlElement = regexp.MustCompile(`(?i)\A(?:[abipsuq]|h[1-6]|div|span|[uod]l|li|d[dt]|t[rdh]|table|thead|tbody|pre|code|kbd|em|` +
		`strong|su[bp]|small|center|font|mark|del|ins|picture|video|audio|iframe|figure|figcaption|blockquote|script|style|svg)\z`)
)

// withoutEmphasis returns a label without the marks that make all of it bold or italic.
func withoutEmphasis(label string) string { return emphasised.ReplaceAllString(label, "$1$2$3") }

func endsInColon(text string) bool {
	text = strings.TrimRight(text, "*_")
	return strings.HasSuffix(text, ":") || strings.HasSuffix(text, "\uff1a") // the full-width colon
}

// asLead returns a label as it stands before a fact.
func asLead(label string) string {
	label = withoutEmphasis(label)
	if endsInColon(label) || sentenceEnd.MatchString(label) || strings.HasSuffix(label, " because") {
		return label + " "
	}
	return label + ": "
}

// listLead returns what each item of a list keeps of the paragraph before it, and
// whether the paragraph is also a fact by itself.
func listLead(paragraph string) (lead string, isFact bool) {
	const maxLabelBytes = 64
	const maxLeadBytes = 300
	if endsInColon(paragraph) || !sentenceEnd.MatchString(paragraph) {
		return asLead(paragraph), false
	}
	gaps := sentenceGap.FindAllStringIndex(paragraph, -1)
	if len(gaps) == 0 && pointsAhead.MatchString(paragraph) {
		return asLead(paragraph), false
	}
	if len(gaps) == 0 && len(paragraph) <= maxLabelBytes { // it may be a label in any language
		return asLead(paragraph), true
	}
	if len(paragraph) > maxLeadBytes && len(gaps) > 0 {
		lastGap := gaps[len(gaps)-1][0]
		paragraph = strings.TrimLeft(paragraph[lastGap:], ".!?。 \n")
	}
	if !listCue.MatchString(paragraph) {
		return "", true
	}
	return asLead(paragraph), true
}

// A tagMark says that a tag such as <forbidden> or <details> opens or closes at a line.
type tagMark struct {
	line   int
	name   string
	label  string
	closes bool
	// indented says that the tag's line starts with white space.
	indented bool
}

// An openTag governs the facts up to its end.
type openTag struct {
	tagMark
	headings [7]string // as they were before it
	inItem   bool      // it is part of a list item, so the list goes on after it
}

// takeTags replaces the tags that wrap parts of the page with marks, so that what they hold is read as Markdown.
func (p *page) takeTags() {
	closed := map[string]bool{}
	for _, found := range closingTag.FindAllSubmatch(p.source, 1<<16) {
		closed[string(found[1])] = !htmlElement.Match(found[1])
	}
	if len(closed) == 0 {
		return
	}
	source := make([]byte, 0, len(p.source))
	var code fence
	number := 0
	for line := range bytes.Lines(p.source) {
		number++
		if !code.holds(line) && bytes.ContainsRune(line, '<') {
			line = p.takeTagsOfLine(line, number, closed)
		}
		source = append(source, line...)
	}
	p.source = source
}

// takeTagsOfLine marks the tags at the start and end of a line, and returns the rest of it.
func (p *page) takeTagsOfLine(line []byte, number int, closed map[string]bool) []byte {
	rest := line
	for {
		if summary := summaryTag.FindSubmatch(rest); summary != nil {
			label := strings.TrimSpace(markdown.Tags.ReplaceAllString(string(summary[1]), ""))
			p.marks = append(p.marks, tagMark{line: number, name: "summary", label: withoutEmphasis(label)})
			rest = rest[len(summary[0]):]
			continue
		}
		tag := edgeTag.FindSubmatch(rest)
		if tag == nil || !closed[string(tag[2])] {
			break
		}
		mark := tagMark{line: number, name: string(tag[2]), closes: len(tag[1]) > 0}
		mark.indented = line[0] == ' ' || line[0] == '\t'
		if mark.name != "details" && mark.name != "summary" {
			mark.label = strings.ReplaceAll(mark.name, "_", " ") + string(tag[3])
		}
		p.marks = append(p.marks, mark)
		rest = rest[len(tag[0]):]
	}
	startsWithTag := len(rest) < len(line)
	if at := bytes.LastIndex(rest, []byte("</")); at >= 0 {
		tag := edgeTag.FindSubmatch(rest[at:])
		if tag != nil && closed[string(tag[2])] && len(bytes.TrimSpace(rest[at+len(tag[0]):])) == 0 {
			p.marks = append(p.marks, tagMark{line: number + 1, name: string(tag[2]), closes: true})
			rest = slices.Concat(rest[:at], []byte("\n"))
		}
	}
	if text := bytes.TrimSpace(rest); startsWithTag && len(text) > 0 {
		return slices.Concat([]byte("- "), text, []byte("\n")) // an item does not run on into the next element
	}
	return rest
}

// followTags opens and closes the tags that are marked up to a line.
func (p *page) followTags(line int) {
	const maxOpenTags = 16
	for ; len(p.marks) > 0 && p.marks[0].line <= line; p.marks = p.marks[1:] {
		mark := p.marks[0]
		innermost := len(p.tags) - 1
		for innermost >= 0 && p.tags[innermost].name != mark.name {
			innermost--
		}
		switch {
		case mark.name == "summary":
			if mark.label != "" && len(p.tags) > 0 {
				p.tags[len(p.tags)-1].label = mark.label
			}
		case !mark.closes && len(p.tags) < maxOpenTags:
			inItem := p.inList && mark.indented && len(p.tags) == 0
			if !inItem {
				p.endListAtTag()
			}
			p.tags = append(p.tags, openTag{tagMark: mark, headings: p.headings, inItem: inItem})
			p.factIsOpen = false
		case mark.closes && innermost >= 0:
			closed := p.tags[innermost]
			p.headings = closed.headings
			p.tags = p.tags[:innermost]
			p.factIsOpen = false
			if !closed.inItem {
				p.endListAtTag()
			}
		}
	}
}

// endListAtTag stops a list's lead and label from governing what follows a tag.
// They still hold if the tag is nested in another that the lead introduced.
func (p *page) endListAtTag() {
	if p.inList && len(p.tags) <= p.leadDepth {
		p.lead, p.label = "", ""
	}
}
