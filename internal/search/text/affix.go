package text

import (
	"regexp"
	"strings"
	"sync"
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

// turkishEnding matches the folded endings that Turkish puts after an apostrophe: plural, possessive, case and "is".
var turkishEnding = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(l[ae]r)?(s?[iu]|[iu]?m[iu]z|[iu]?n[iu]z)?([ny]?[aeiu]|n?[dt][ae](n|ki)?|n?[iu]n|y?l[ae]|[dt][iu]r|l[iu])?$`)
})

func isTurkishEnding(s string) bool {
	// The n't of English is common, and should not have to compile the pattern.
	return s != "t" && turkishEnding().MatchString(Fold(s))
}

// hasTurkishEnding reports whether a word is like İzmir'de. One letter, as in Hawai'i, is too little to tell by.
func hasTurkishEnding(word string) bool {
	if elided, _ := cutElision(word); elided != "" {
		return false
	}
	_, ending, _ := strings.Cut(word, "'")
	return utf8.RuneCountInString(ending) > 1 && isTurkishEnding(ending)
}

// dropArabicArticle removes al-, and any conjunction or preposition that is attached before it.
func dropArabicArticle(word string) string {
	for _, article := range []string{"ال", "وال", "بال", "كال", "فال", "لل", "وبال", "ولل"} {
		if rest, ok := strings.CutPrefix(word, article); ok && utf8.RuneCountInString(rest) >= 2 {
			return rest
		}
	}
	return word
}

// hebrewPrefixes are the article, and the conjunctions and prepositions that are attached to a word.
var hebrewPrefixes = []string{"", "ה", "ו", "ב", "ל", "מ", "ש", "כ", "וה", "וב", "ול", "ומ", "שה", "שב", "של", "מה", "כשה"}

// hebrewForms returns a word with each of the prefixes, in place of any that it may have. Those letters also
// start many words, so the index cannot remove them.
func hebrewForms(word string) []string {
	const shortest = 3
	var forms []string
	for _, own := range hebrewPrefixes {
		if bare, ok := strings.CutPrefix(word, own); ok && utf8.RuneCountInString(bare) >= shortest {
			for _, prefix := range hebrewPrefixes {
				forms = append(forms, prefix+bare)
			}
		}
	}
	return forms
}
