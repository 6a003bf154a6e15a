package redact

import (
	"iter"
	"strings"
)

// A form is the way in which a value is written after its name. It says how sure we can be
// that the text is the value itself, and not a variable or a description.
type form int

const (
	loose   form = iota // may be a variable, a type or more prose
	lineEnd             // alone at the end of its line, as in YAML
	literal             // quoted, or where there are no variables
)

// isSecret reports whether v, as the value of name, is a secret. The higher the rank and
// the form, the less v itself has to look like one.
func isSecret(name string, r rank, v string, f form) bool {
	switch {
	case len(v) < 4 || isPlaceholder(v) || isAddress(v):
		return false
	case blank.any(v):
		// A passphrase, unless it is a message such as "Enter your password".
		return r == password && f == literal && lower.at(v, 0) && !mentionsSecret(v)
	case r == ambiguous:
		return looksGenerated(v) || len(v) >= 8 && looksChosen(v) && !isSlug(v) && !isSizedName(v) && !isReference(v)
	case looksChosen(v):
		return true
	case sameLetters(name, v): // const AccessToken = "access_token"
		return false
	case isEnvName(v) && strings.Contains(v, "_"): // the variable to read it from
		return false
	case f == literal:
		return alnum.any(v) && (r == password || len(v) >= 8)
	case digit.all(v):
		return r == password || len(v) >= 12
	}
	// Plain words, unless they are spelled as a variable or a type would be.
	return f == lineEnd && r == password && len(v) >= 6 && isSlug(v) && wordByte.all(v) && !strings.Contains(v, "_")
}

// looksChosen reports whether v could be a password and not a word: it mixes
// letters with digits or symbols.
func looksChosen(v string) bool {
	if len(v) < 6 || !letter.any(v) {
		return false
	}
	return digit.any(v) || strings.ContainsAny(strings.Trim(v[1:], "!*"), "!@#$%^&*") || looksGenerated(v)
}

// looksGenerated reports whether v is long, and changes between lower case,
// upper case and digits more often than an identifier does.
func looksGenerated(v string) bool {
	if len(v) < 12 {
		return false
	}
	digits := 0
	numbers := 0 // runs of digits
	flips := 0   // from lower case to upper, or from a digit to a letter
	for i := range len(v) {
		if digit.has(v[i]) {
			digits++
			if !digit.at(v, i-1) {
				numbers++
			}
		}
		if lower.at(v, i-1) && upper.has(v[i]) || digit.at(v, i-1) && letter.has(v[i]) {
			flips++
		}
	}
	return flips*5 > len(v) || (numbers >= 3 || digits*3 >= len(v)) && letter.any(v) && !isSlug(v)
}

// isSlug reports whether v is short words and numbers, such as "auth-v2-beta".
func isSlug(v string) bool {
	for part := range parts(v) {
		end := lower.skip(part, 0)
		if end > 15 || len(part)-end > 4 || !digit.all(part[end:]) {
			return false
		}
	}
	return true
}

// isSizedName reports whether v is a word followed by more words, numbers and sizes, such as "spacing-2xl".
func isSizedName(v string) bool {
	count := 0
	for part := range parts(v) {
		word := strings.Trim(part, "0123456789")
		isWord := word == "" || letter.has(word[0]) && lower.all(word[1:])
		if !isWord || len(word) > 15 || len(part)-len(word) > 4 || count == 0 && word != part {
			return false
		}
		count++
	}
	return count > 1
}

// isPlaceholder reports whether v stands for a value or describes one.
func isPlaceholder(v string) bool {
	if v == "" || strings.Contains(v, mask) || strings.Contains(v, "...") || strings.Contains(v, "…") || strings.Contains(v, "***") {
		return true
	}
	if strings.Contains(v, "${") || strings.Contains(v, "{{") || strings.HasPrefix(v, "$(") || strings.HasPrefix(v, "#{") {
		return true
	}
	switch v[0] {
	case '<', '{', '[', '(':
		return true
	case '$':
		if name := v[1:]; isEnvName(name) || (letter | joiner | dot).all(name) || strings.HasPrefix(name, "env:") {
			return true
		}
	case '%':
		if len(v) <= 3 || v[1] == '(' || v[len(v)-1] == '%' {
			return true
		}
	}
	described := false
	for part := range parts(v) {
		switch {
		case isStandIn(part):
			described = true
		case len(part) > 15, !letter.all(part) && (len(part) > 4 || !digit.all(part)):
			return false
		}
	}
	return described || isKeyword(v)
}

// isStandIn reports whether word shows that its phrase describes a secret, as in "your-key-here" or "32 bytes".
func isStandIn(word string) bool {
	var buffer [32]byte
	folded := buffer[:copy(buffer[:], word)]
	for i := range folded {
		folded[i] |= 0x20
	}
	switch string(folded) {
	case "here", "example", "placeholder", "changeme", "replace", "redacted", "todo", "dummy",
		"bit", "bits", "byte", "bytes", "char", "character", "characters", "digit", "minute", "hour", "day",
		"base32", "base64", "base64url", "utf", "utf8", "uuid4", "uuidv4", "oauth2", "auth0", "x509", "ed25519",
		"sha", "sha1", "sha256", "sha512", "md5", "aes", "aes256", "argon2", "argon2id", "pbkdf2",
		"hs256", "hs512", "rs256", "es256", "bytes32", "uint32", "uint64", "uint256", "int32", "int64", "float64":
		return true
	}
	return len(word) >= 3 && skipAny(word, 0, "xX") == len(word) ||
		len(word) >= 4 && equalFold(word[:4], "your") && letter.all(word)
}

// isKeyword reports whether v is a word of types, schemas or settings.
func isKeyword(v string) bool {
	return isOneOf(v,
		"true", "false", "null", "none", "undefined", "empty", "unset", "default", "string", "text", "number",
		"boolean", "object", "unknown", "required", "optional", "enabled", "disabled", "hidden", "hashed",
		"encrypted", "bcrypt", "missing", "invalid", "incorrect", "expired", "changed", "unchanged", "password")
}

// isReference reports whether v, which has no quotes, is code that fetches a
// value: a call, an index, a generic type or a field.
func isReference(v string) bool {
	v = strings.TrimLeft(v, "&*!@:$")
	if !letter.at(v, 0) && !strings.HasPrefix(v, "_") {
		return false
	}
	fields := 0
	for {
		end := wordByte.skip(v, 0)
		if looksGenerated(v[:end]) || digit.at(v, 0) {
			return false
		}
		fields++
		v = v[end:]
		if v == "" {
			return fields > 1
		}
		if v[0] == '(' || v[0] == '[' || v[0] == '<' || v[0] == '{' {
			return true
		}
		next := skipAny(v, 0, ".:?!>")
		if !dot.any(v[:next]) && v[:next] != "::" && v[:next] != ">" {
			return fields > 1 && strings.IndexByte("!),;", v[0]) >= 0
		}
		v = v[next:]
	}
}

func isIdentifier(v string) bool {
	return wordByte.all(v) && !digit.at(v, 0) && !strings.Contains(v, "-") && !looksGenerated(v)
}

// isAddress reports whether v says where a secret is kept or sent: a URL, a
// file's path or a mailbox.
func isAddress(v string) bool {
	if strings.Contains(v, "://") || hasAnyPrefix(v, "arn:", "./", "../", "~/") {
		return true
	}
	if _, host, ok := strings.Cut(v, "@"); ok {
		i := strings.LastIndexByte(host, '.')
		return i > 0 && len(host)-i > 2 && lower.all(host[i+1:])
	}
	// Base64 has slashes too, but is not made of words.
	return strings.Contains(v, "/") && tokenByte.all(v) && isSlug(v) ||
		strings.HasPrefix(v, "/") && !looksGenerated(v)
}

func mentionsSecret(v string) bool {
	for part := range parts(v) {
		if rankOf(part) == password || isKeyword(part) || isOneOf(part, "must", "is", "not") {
			return true
		}
	}
	return false
}

// sameLetters reports whether v merely spells the end of name, or the reverse.
func sameLetters(name, v string) bool {
	i, j := len(name)-1, len(v)-1
	for i >= 0 && j >= 0 {
		switch {
		case !alnum.has(name[i]):
			i--
		case !alnum.has(v[j]):
			j--
		case name[i]|0x20 != v[j]|0x20:
			return false
		default:
			i, j = i-1, j-1
		}
	}
	return j < 0 || !alnum.has(v[j])
}

// parts yields the runs of letters and digits in v.
func parts(v string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := 0; i < len(v); i++ {
			if end := alnum.skip(v, i); end > i {
				if !yield(v[i:end]) {
					return
				}
				i = end
			}
		}
	}
}
