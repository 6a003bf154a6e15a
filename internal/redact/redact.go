// Package redact masks secrets in text before it is stored.
//
// A secret is known by its shape (a private key, a token with its issuer's
// prefix) or by its place (assigned to a name such as "password", in a URL, a
// header, a table, a command line or SQL). Looking random is never enough: commit
// hashes and UUIDs look random too, and are worth remembering.
package redact

import "strings"

// mask stands where a secret was.
const mask = "[REDACTED]"

// IsMasked reports whether [Text] has replaced a secret in s.
func IsMasked(s string) bool { return strings.Contains(s, mask) }

// Text replaces each secret in s with [REDACTED], and names each one that it
// found, such as "github token". It takes linear time, allocates nothing when
// s is clean, and finds nothing in its own output.
func Text(s string) (masked string, found []string) {
	// A mask can change how the text beside it reads, as when two secrets are run
	// together, so what a pass has changed is read again.
	const maxPasses = 8
	m := masker{text: s}
	for range maxPasses {
		before := len(m.found)
		m.words()
		m.apply()
		m.labelled()
		m.apply()
		m.tables()
		m.apply()
		if len(m.found) == before {
			break
		}
	}
	return m.text, m.found
}

// A masker collects the secrets that one reading of a text finds, from left to right.
type masker struct {
	text    string
	secrets []span
	found   []string

	cookiesEnd int // where the last list of cookies ended

	commandLine       commandLine
	quotedCommandLine commandLine // within a quoted argument of commandLine
}

// hide marks secret for masking. What names its kind.
func (m *masker) hide(secret span, what string) {
	m.secrets = append(m.secrets, secret)
	m.found = append(m.found, what)
}

// hiddenEnd returns where the last secret ends.
func (m *masker) hiddenEnd() int {
	if len(m.secrets) == 0 {
		return 0
	}
	return m.secrets[len(m.secrets)-1].end
}

// apply masks the secrets in the text, and readies m for another reading.
func (m *masker) apply() {
	text := m.text
	if len(m.secrets) > 0 {
		var out strings.Builder
		copied := 0
		for _, secret := range m.secrets {
			out.WriteString(text[copied:secret.start])
			out.WriteString(mask)
			copied = secret.end
		}
		out.WriteString(text[copied:])
		text = out.String()
	}
	*m = masker{text: text, found: m.found}
}

// words finds the secrets that an English word, a token or a flag begins or introduces.
func (m *masker) words() {
	s := m.text
	for word := nextWord(s, 0); word.start < len(s); word = nextWord(s, max(word.end, m.hiddenEnd())) {
		text := word.of(s)
		secret, what := secretAt(s, word)
		switch {
		case what != "":
			m.hide(secret, what)
		case hasSuffixFold(text, "cookie") || hasSuffixFold(text, "cookies") || text == "-b" && followsCurl(s, word):
			m.cookies(word)
		default:
			m.command(word)
		}
	}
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
	if isOneOf(name, "cookie", "cookies") || strings.EqualFold(name, "set-cookie") {
		const header = "Cookie: "
		masked, found = Text(header + value)
		return strings.TrimPrefix(masked, header), found
	}
	if r := rankOfLabel(name); r != ordinary && isSecret(name, r, trimmed, literal) {
		return mask, []string{assigned}
	}
	return Text(value)
}

// secretAt returns the secret that word begins or introduces, and what it is,
// or "" if there is none. Most words fail every test at its first byte or two.
//
// To keep [Text] linear, each test reads only a fixed distance past word. It may read
// further only through text that is then masked, or that no later word reads again.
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
	if equalFold(text, "identified") || equalFold(text, "password") {
		if secret, ok := sqlPassword(s, word); ok {
			return secret, "sql password"
		}
	}
	return span{}, ""
}
