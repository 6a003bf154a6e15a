package wordpiece

import (
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// normalize appends what the model sees in place of r, which may be nothing.
func (t *Tokenizer) normalize(out []rune, r rune) []rune {
	if t.clean && isInvisible(r) {
		return out
	}
	alone := t.splitCJK && isIdeograph(r)
	if alone {
		out = append(out, ' ')
	}
	if t.stripAccents && r >= utf8.RuneSelf {
		for _, part := range norm.NFD.String(string(r)) {
			if !isAccent(part) {
				out = t.appendCased(out, part)
			}
		}
	} else {
		out = t.appendCased(out, r)
	}
	if alone {
		out = append(out, ' ')
	}
	return out
}

func (t *Tokenizer) appendCased(out []rune, r rune) []rune {
	switch {
	case !t.lower:
		return append(out, r)
	case r == 'İ': // the one letter whose lower case is two characters
		return append(out, 'i', '\u0307')
	}
	return append(out, unicode.ToLower(r))
}
