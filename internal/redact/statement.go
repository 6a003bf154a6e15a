package redact

import "strings"

// statement returns the secret that an English sentence gives for name, as in
// "the password for staging is hunter2" or "log in with password hunter2".
func statement(s string, name span, r rank) (secret span, ok bool) {
	const maxWords = 6
	i := name.end
	linked := true // the words so far can lead straight to the value, as "is" does
	for range maxWords {
		if !blank.at(s, i) {
			break
		}
		i = blank.skip(s, i)
		if linked {
			if secret, ok := stated(s, i, r); ok {
				return secret, true
			}
		}
		word := s[i:wordByte.skip(s, i)]
		if word == "" || rankOf(word) != ordinary {
			break
		}
		first := i == name.end+1
		i += len(word)
		switch {
		case isOneOf(word, "is", "was"), linked && isOneOf(word, "now", "still", "set", "changed", "reset"):
			linked = true
		case equalFold(word, "to"):
			linked = mentionsChange(s[max(0, name.start-32):i])
		case first && !isOneOf(word, "for", "of", "on", "in", "has"):
			return span{}, false // "the password policy is" is about a policy
		default:
			linked = false
		}
		if strings.HasPrefix(s[i:], ": ") {
			i++
			linked = true
		}
	}
	return span{}, false
}

// stated returns the word at i if it is unlikely to be anything but a secret.
func stated(s string, i int, r rank) (secret span, ok bool) {
	i = skipAny(s, i, "\"'`*")
	i = len(s) - len(strings.TrimLeft(s[i:], "“„「『"))
	v := strings.TrimRight(unquoted(upTo(s, i, lookahead), i).of(s), "*")
	if isPlaceholder(v) || isReference(v) || isAddress(v) || !alnum.at(v, 0) || strings.Contains(strings.TrimRight(v, "="), "=") {
		return span{}, false
	}
	if !looksGenerated(v) && (r != password || !looksChosen(v)) {
		return span{}, false
	}
	return span{i, i + len(strings.TrimRight(unquoted(s, i).of(s), "*"))}, true
}

func mentionsChange(s string) bool {
	for word := nextWord(s, 0); word.start < len(s); word = nextWord(s, word.end) {
		if isOneOf(word.of(s), "set", "reset", "change", "changed", "update", "updated", "rotate", "rotated") {
			return true
		}
	}
	return false
}
