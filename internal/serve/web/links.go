package web

import (
	"regexp"
	"strings"
)

// A phrase is a piece of text. If it has an address, it is a link.
type phrase struct {
	Text, Address string
}

// linkable matches a web address, or a word in the alphabet of the ids that Loam makes.
var linkable = regexp.MustCompile(`\bhttps?://[^\s<>"]+|\b[0-9a-hjkmnp-tv-z]{12}\b`)

// links splits a text at its web addresses and memory ids, for the template "linked".
func links(s string) (phrases []phrase) {
	done := 0
	for _, at := range linkable.FindAllStringIndex(s, -1) {
		found := s[at[0]:at[1]]
		var link phrase
		switch {
		case strings.Contains(found, "://"):
			found = trimAddress(found)
			link = phrase{found, found}
		case isLikelyID(found, found == s):
			link = phrase{found, "/m/" + found}
		default:
			continue
		}
		phrases = append(phrases, phrase{Text: s[done:at[0]]}, link)
		done = at[0] + len(found)
	}
	return append(phrases, phrase{Text: s[done:]})
}

// isLikelyID tells an id from a commit's short hash, and within a sentence from a word such as "restatements".
func isLikelyID(word string, standsAlone bool) bool {
	isHex := strings.Trim(word, "0123456789abcdef") == ""
	return !isHex && (standsAlone || strings.ContainsAny(word, "0123456789"))
}

// trimAddress removes the punctuation of the sentence around a web address.
func trimAddress(address string) string {
	const punctuation = ".,;:!?'"
	address = strings.TrimRight(address, punctuation)
	if strings.Count(address, ")") > strings.Count(address, "(") {
		address = strings.TrimRight(strings.TrimSuffix(address, ")"), punctuation)
	}
	return address
}
