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
			if !unicode.Is(unicode.Mn, part) {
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

func isInvisible(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsControl(r) && r != '\t' && r != '\n' && r != '\r'
	}
	return r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co)
}

// isPunct counts ASCII's symbols, such as $ and +, as punctuation.
func isPunct(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsPunct(r) || unicode.IsSymbol(r)
	}
	return unicode.IsPunct(r)
}

// isIdeograph has the reference's ranges, which leave out some of Unicode's Han.
func isIdeograph(r rune) bool {
	return 0x3400 <= r && r <= 0x4DBF || 0x4E00 <= r && r <= 0x9FFF || 0xF900 <= r && r <= 0xFAFF ||
		0x20000 <= r && r <= 0x2A6DF || 0x2A700 <= r && r <= 0x2B81F || 0x2B920 <= r && r <= 0x2CEAF ||
		0x2F800 <= r && r <= 0x2FA1F
}
