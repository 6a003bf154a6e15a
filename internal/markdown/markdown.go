// Package markdown reads pages that anyone may have written, and writes users' text
// into them so that it stays text.
package markdown

import (
	"regexp"
	"strings"
	"unicode"
)

var (
	codeSpan = regexp.MustCompile("`[^`]+`")
	// unsafeInCode could pass for a marker, or be run by a site generator.
	unsafeInCode = regexp.MustCompile(`<!--|\{[{%]`)
	// special is what could start markup, HTML, a template, a mention or a reference, anywhere in a line.
	special = regexp.MustCompile("[\\\\`*\\[\\]<>#|~&@{}$]|\\b_+|_+\\b")
	// opener matches the start of a text that could be read as a list item, a rule or another block.
	opener = regexp.MustCompile(`^(\d*)([-+=:.)])`)
)

// OneLine returns s without line breaks, or characters that a reviewer could not see.
func OneLine(s string) string {
	visible := strings.Map(func(r rune) rune {
		switch {
		case unicode.IsControl(r):
			return ' '
		case unicode.Is(unicode.Cf, r) && r != '\u200c' && r != '\u200d': // some scripts need these two joiners to spell words
			return -1
		}
		return r
	}, s)
	return strings.Join(strings.Fields(visible), " ")
}

// Plain returns s as one line of Markdown, with its markup escaped. Only simple code spans are left as they are.
func Plain(s string) string {
	s = OneLine(s)
	var out strings.Builder
	done := 0
	for _, span := range codeSpan.FindAllStringIndex(s, -1) {
		start, end := span[0], span[1]
		touchesBacktick := strings.HasSuffix(s[:start], "`") || strings.HasPrefix(s[end:], "`")
		if touchesBacktick || unsafeInCode.MatchString(s[start:end]) {
			continue
		}
		out.WriteString(escape(s[done:start]))
		out.WriteString(s[start:end])
		done = end
	}
	out.WriteString(escape(s[done:]))
	return opener.ReplaceAllString(out.String(), `$1\$2`)
}

func escape(s string) string {
	return special.ReplaceAllStringFunc(s, func(marks string) string { return strings.Repeat(`\`+marks[:1], len(marks)) })
}
