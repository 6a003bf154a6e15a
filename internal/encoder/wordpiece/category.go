package wordpiece

import (
	"slices"
	"unicode"
	"unicode/utf8"
)

// Hugging Face's tokenizers library, which is the reference, has older Unicode tables than Go.
// These functions give the same answers as it does.

func isInvisible(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsControl(r) && r != '\t' && r != '\n' && r != '\r'
	}
	return r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co) && !isRecent(r)
}

// isPunct counts ASCII's symbols, such as $ and +, as punctuation.
func isPunct(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsPunct(r) || unicode.IsSymbol(r)
	}
	return r == 0x166D || r == 0x111C9 || unicode.IsPunct(r) && !isRecent(r)
}

func isAccent(r rune) bool {
	return r == 0x1734 || r != 0x111C9 && unicode.Is(unicode.Mn, r) && !isRecent(r)
}

// isIdeograph has the reference's ranges, which leave out some of Unicode's Han.
func isIdeograph(r rune) bool {
	return 0x3400 <= r && r <= 0x4DBF || 0x4E00 <= r && r <= 0x9FFF || 0xF900 <= r && r <= 0xFAFF ||
		0x20000 <= r && r <= 0x2A6DF || 0x2A700 <= r && r <= 0x2B81F || 0x2B920 <= r && r <= 0x2CEAF ||
		0x2F800 <= r && r <= 0x2FA1F
}

func isRecent(r rune) bool {
	return slices.ContainsFunc(recent, func(span [2]rune) bool { return span[0] <= r && r <= span[1] })
}

// recent spans the marks, punctuation and format characters of Unicode 15 that the
// reference takes for letters, found by comparing the two on every code point.
var recent = [][2]rune{
	{0x61D, 0x61D}, {0x7FD, 0x7FD}, {0x890, 0x8E2}, {0x9FD, 0x9FE}, {0xA76, 0xA76}, {0xAFA, 0xAFF},
	{0xB55, 0xB55}, {0xC04, 0xC3C}, {0xC77, 0xC77}, {0xC84, 0xC84}, {0xD00, 0xD00}, {0xD3B, 0xD3C},
	{0xD81, 0xD81}, {0xEBA, 0xEBA}, {0xECE, 0xECE}, {0x180F, 0x1886}, {0x1ABF, 0x1ACE}, {0x1B7D, 0x1B7E},
	{0x1DF6, 0x1DFB}, {0x2E43, 0x2E5D}, {0xA82C, 0xA82C}, {0xA8C5, 0xA8C5}, {0xA8FF, 0xA8FF}, {0xA9BD, 0xA9BD},
	{0x10D24, 0x10F89}, {0x11070, 0x11074}, {0x110C2, 0x110CD}, {0x111CF, 0x111CF}, {0x1123E, 0x11241}, {0x1133B, 0x1133B},
	{0x11438, 0x1145E}, {0x11660, 0x1166C}, {0x116B9, 0x116B9}, {0x1182F, 0x11FFF}, {0x12FF1, 0x13455}, {0x16E97, 0x16F4F},
	{0x16FE2, 0x16FE4}, {0x1CF00, 0x1CF46}, {0x1E000, 0x1E4EF}, {0x1E944, 0x1E95F},
}
