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
	// opener is what could start a block, at the start of one.
	opener = regexp.MustCompile(`^(\d*)([-+=:.)])`)
)

// OneLine returns s without line breaks, or characters that a reviewer could not see.
func OneLine(s string) string {
	return strings.Join(strings.Fields(strings.Map(func(r rune) rune {
		switch {
		case unicode.IsControl(r):
			return ' '
		case unicode.Is(unicode.Cf, r) && r != '\u200c' && r != '\u200d': // those two are spelling in some scripts
			return -1
		}
		return r
	}, s)), " ")
}

// Plain returns s as one line of Markdown that shows just s. Simple code spans stay so.
func Plain(s string) string {
	s = OneLine(s)
	var out strings.Builder
	done := 0
	for _, span := range codeSpan.FindAllStringIndex(s, -1) {
		if span[0] > 0 && s[span[0]-1] == '`' || strings.HasPrefix(s[span[1]:], "`") || unsafeInCode.MatchString(s[span[0]:span[1]]) {
			continue
		}
		out.WriteString(escape(s[done:span[0]]) + s[span[0]:span[1]])
		done = span[1]
	}
	out.WriteString(escape(s[done:]))
	return opener.ReplaceAllString(out.String(), `$1\$2`)
}

func escape(s string) string {
	return special.ReplaceAllStringFunc(s, func(marks string) string { return strings.Repeat(`\`+marks[:1], len(marks)) })
}
