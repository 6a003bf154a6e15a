package promote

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
	special = regexp.MustCompile("[\\\\`*\\[\\]<>#|~&@{}$]|\\b_|_\\b")
	// opener is what could start a block, at the start of one.
	opener = regexp.MustCompile(`^(\d*)([-+=:.)])`)
)

// oneLine returns s without line breaks, or characters that a reviewer could not see.
func oneLine(s string) string {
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

// plain returns s as one line of Markdown that shows just s. Simple code spans stay so.
func plain(s string) string {
	s = oneLine(s)
	var out strings.Builder
	done := 0
	for _, span := range codeSpan.FindAllStringIndex(s, -1) {
		if span[0] > 0 && s[span[0]-1] == '`' || strings.HasPrefix(s[span[1]:], "`") || unsafeInCode.MatchString(s[span[0]:span[1]]) {
			continue
		}
		out.WriteString(special.ReplaceAllString(s[done:span[0]], `\$0`) + s[span[0]:span[1]])
		done = span[1]
	}
	out.WriteString(special.ReplaceAllString(s[done:], `\$0`))
	return opener.ReplaceAllString(out.String(), `$1\$2`)
}

// reference is what a forge could take for a mention, or an issue that a keyword closes.
var reference = regexp.MustCompile(`(?i)[@#!]|\bGH-|/(issues|pulls?)/`)

// quoted returns s as a code span for a pull request. Forges look for mentions and issues
// in the raw text too, so each is also broken by an invisible character.
func quoted(s string) string {
	s = reference.ReplaceAllString(clip(s, 400), "$0\u2060")
	return "`" + strings.ReplaceAll(s, "`", "'") + "`"
}

func clip(s string, most int) string {
	if runes := []rune(oneLine(s[:min(len(s), 8*most)])); len(runes) > most {
		return string(runes[:most]) + "…"
	}
	return oneLine(s[:min(len(s), 8*most)])
}
