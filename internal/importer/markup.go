package importer

import (
	"bytes"
	"regexp"
	"strings"
)

var (
	fenceLine = regexp.MustCompile("\\A[ \t>]*(?:(?:[-*+]|\\d+[.)]) +)?(`{3,}|~{3,})([^`]*)\\z")
	// queryLanguage names the code blocks that an editor replaces with a view.
	queryLanguage = regexp.MustCompile(`\A(?:dataview|dataviewjs|base|query|tasks|compressed-json|button|toc|table-of-contents)\z`)
	commentStart  = regexp.MustCompile("`[^`]*`|<!--|<%[ *_+-]|(?:\\A|[ \t])%%")
	// inlineMarkup also matches code spans, so that what is in them is passed over.
	inlineMarkup = regexp.MustCompile("`[^`]*`" + `|!?\[\[[^\[\]\s][^\[\]\n]*\]\]|!\[[^\[\]]*\]\(data:[^()]*\)|` +
		`(?m:^> *\[![\w-]+\][+-]?| \^[a-z0-9]{6}$)|\B==[^=\s](?:[^=\n]*[^=\s])?==\B`)
	// pointer is text that only leads elsewhere: an import, an image, a tag, or an entry of a table of contents.
	pointer = regexp.MustCompile(`\A(?:(?:@\S+|#\pL[\pL\d/_-]*|\[?!\[[^\]]*\]\([^)]*\)(?:\]\([^)]*\))?|\[[^\]]*\]\(#[^)]*\)|` +
		`\[\[#[^\]]*\]\]|\[(?:[ x]|TOC)\]|> *\[![\w-]+\][+-]?|[-*+>])\s*)+\z`)
)

// A fence follows the fenced code blocks of a page, line by line.
type fence struct {
	marks    string // that opened the block, or "" outside one
	language string
}

// holds reports whether the next line is part of a code block.
func (f *fence) holds(line []byte) bool {
	if !bytes.Contains(line, []byte("```")) && !bytes.Contains(line, []byte("~~~")) {
		return f.marks != ""
	}
	found := fenceLine.FindSubmatch(line)
	if found == nil {
		return f.marks != ""
	}
	marks, info := string(found[1]), string(bytes.TrimSpace(found[2]))
	switch {
	case f.marks == "":
		f.marks, f.language = marks, info
	case info == "" && strings.HasPrefix(marks, f.marks):
		f.marks = ""
	}
	return true
}

// withoutHidden returns a page without its comments, template commands and queries. Line numbers do not change.
func withoutHidden(source []byte) []byte {
	visible := make([]byte, 0, len(source))
	var code fence
	comments := commentFilter{source: source, lastEnd: map[string]int{}}
	offset := 0
	for line := range bytes.Lines(source) {
		text := bytes.TrimSuffix(line, []byte("\n"))
		switch {
		case comments.end != "" || !code.holds(text):
			visible = comments.appendVisible(visible, text, offset)
		case !queryLanguage.MatchString(code.language):
			visible = append(visible, text...)
		}
		visible = append(visible, '\n')
		offset += len(line)
	}
	return visible
}

// asBlankLines returns what takes the place of a part of a page that is left out, so that line numbers do not change.
func asBlankLines(part []byte) []byte {
	return bytes.Repeat([]byte("\n"), bytes.Count(part, []byte("\n")))
}

// A commentFilter removes comments, which may run over several lines. One that never ends is taken as text.
type commentFilter struct {
	source  []byte
	end     string         // the mark that will end the open comment
	lastEnd map[string]int // the offset at which each end mark last occurs
}

// appendVisible appends what is outside comments of the line that starts at offset.
func (c *commentFilter) appendVisible(visible, line []byte, offset int) []byte {
	lineEnd := offset + len(line)
	for c.end != "" || bytes.ContainsAny(line, "<%") {
		if c.end != "" {
			_, after, ended := bytes.Cut(line, []byte(c.end))
			if !ended {
				return visible
			}
			line, c.end = after, ""
		}
		at := commentStart.FindIndex(line)
		if at == nil {
			break
		}
		c.end = c.endOf(line[at[0]:at[1]], lineEnd-len(line)+at[1])
		if c.end == "" {
			visible = append(visible, line[:at[1]]...)
		} else {
			visible = append(visible, bytes.TrimRight(line[:at[0]], " \t")...)
		}
		line = line[at[1]:]
	}
	return append(visible, line...)
}

// endOf returns the mark that ends the comment which start opens, or "" if there is none from offset on.
func (c *commentFilter) endOf(start []byte, offset int) string {
	end := "%%"
	switch {
	case hasAnyPrefix(start, "`"):
		return ""
	case hasAnyPrefix(start, "<!"):
		end = "-->"
	case hasAnyPrefix(start, "<%"):
		end = "%>"
	}
	if _, known := c.lastEnd[end]; !known {
		c.lastEnd[end] = bytes.LastIndex(c.source, []byte(end))
	}
	if c.lastEnd[end] < offset {
		return ""
	}
	return end
}

// shownText replaces Obsidian's links, embeds, callout marks, highlights and block ids with what a reader sees of them.
func shownText(text string) string {
	if !strings.ContainsAny(text, "[^=") || strings.Contains(text, "~~~") {
		return text
	}
	parts := strings.Split(text, "```")
	for i := 0; i < len(parts); i += 2 { // the odd parts are code
		parts[i] = inlineMarkup.ReplaceAllStringFunc(parts[i], shownMarkup)
	}
	return strings.Join(parts, "```")
}

func shownMarkup(markup string) string {
	switch markup[0] {
	case '`':
		return markup
	case '=':
		return strings.Trim(markup, "=")
	case '>':
		return "> " + strings.Trim(markup, "> [!]+-") + ":"
	case '[':
		target, alias, hasAlias := strings.Cut(strings.Trim(markup, "[]"), "|")
		if hasAlias {
			return alias
		}
		target, _, _ = strings.Cut(target, "#^")
		return strings.ReplaceAll(strings.TrimPrefix(target, "#"), "#", " › ")
	}
	return ""
}
