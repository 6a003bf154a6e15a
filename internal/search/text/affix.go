package text

import (
	"strings"
	"unicode/utf8"
)

// cutElision splits a French or Italian word such as l'équipe or dell'anno after its apostrophe. Any other
// word has no elided part, and is all rest.
func cutElision(word string) (elided, rest string) {
	before, after, found := strings.Cut(word, "'")
	if !found {
		return "", word
	}
	switch strings.ToLower(before) {
	case "l", "d", "j", "m", "t", "s", "n", "c", "qu", "jusqu", "lorsqu", "puisqu", "quelqu",
		"un", "all", "dall", "dell", "nell", "sull", "coll", "quest", "quell", "cos", "dov", "com":
		first, _ := utf8.DecodeRuneInString(Fold(after))
		if strings.ContainsRune("aeiouyh", first) {
			return word[:len(before)+1], after
		}
	}
	return "", word
}
