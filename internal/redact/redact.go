// Package redact masks secrets in text before it is stored.
//
// A secret is known by its shape (a private key, a token with its issuer's
// prefix) or by its place (assigned to a name such as "password", in a URL or
// an Authorization header). Looking random is never enough: commit hashes and
// UUIDs look random too, and are worth remembering.
package redact

import "strings"

// mask stands where a secret was.
const mask = "[REDACTED]"

// Text replaces each secret in s with [REDACTED], and names each one that it
// found, such as "github token". It takes linear time, allocates nothing when
// s is clean, and finds nothing in its own output.
func Text(s string) (masked string, found []string) {
	// A mask can change how the text beside it reads, as when two secrets are run
	// together, so what a pass has changed is read again.
	const maxPasses = 8
	for range maxPasses {
		before := len(found)
		if s, found = maskOnce(s, found); len(found) == before {
			break
		}
	}
	return s, found
}

func maskOnce(s string, found []string) (string, []string) {
	var out strings.Builder
	copied := 0
	for word := nextWord(s, 0); word.start < len(s); {
		secret, what := secretAt(s, word)
		if what == "" {
			word = nextWord(s, word.end)
			continue
		}
		out.WriteString(s[copied:secret.start])
		out.WriteString(mask)
		copied = secret.end
		found = append(found, what)
		word = nextWord(s, secret.end)
	}
	if copied == 0 {
		return s, found
	}
	out.WriteString(s[copied:])
	return out.String(), found
}

// Value is [Text] for the value of a metadata pair, except that it masks the
// whole value when name says that it is a secret and it looks like one.
func Value(name, value string) (masked string, found []string) {
	name, trimmed := strings.TrimSpace(name), strings.TrimSpace(value)
	if strings.EqualFold(name, "authorization") {
		if _, credential, ok := strings.Cut(trimmed, " "); ok {
			trimmed = credential
		}
	}
	if r := rankOf(name); r != ordinary && isSecret(name, r, trimmed, literal) {
		return mask, []string{assigned}
	}
	return Text(value)
}

// secretAt returns the secret that word begins or introduces, and what it is,
// or "" if there is none. Most words fail every test at its first byte or two.
//
// To keep [Text] linear, no test reads more than a fixed distance past word,
// except through text that is then masked or that no later word reads again.
func secretAt(s string, word span) (secret span, what string) {
	text, rest := word.of(s), s[word.end:]
	if rest != "" && rest[0] == ':' {
		if secret, ok := urlPassword(s, word.end); ok {
			return secret, "url password"
		}
	}
	if len(text) >= minTokenBytes || strings.HasPrefix(rest, ".") {
		if secret, what := issuedToken(s, word); what != "" {
			return secret, what
		}
	}
	if text[0] == '-' {
		if secret, ok := privateKey(s, word); ok {
			return secret, "private key"
		}
		if secret, ok := curlPassword(s, word); ok {
			return secret, "url password"
		}
	}
	if equalFold(text, "bearer") || equalFold(text, "basic") || hasSuffixFold(text, "authorization") {
		if secret, ok := authorization(s, word); ok {
			return secret, "authorization"
		}
	}
	if equalFold(text, "key") {
		word = withQualifier(s, word)
	}
	if r := rankOf(word.of(s)); r != ordinary {
		if secret, ok := assignment(s, word, r); ok {
			return secret, assigned
		}
		if secret, ok := statement(s, word, r); ok {
			return secret, "stated secret"
		}
	}
	return span{}, ""
}
