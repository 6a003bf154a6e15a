package redact

import "strings"

// cookies masks the secret values in the list of cookies that follows word, which is the
// name of a header, a variable or a flag.
func (m *masker) cookies(word span) {
	s := m.text
	if word.start < m.cookiesEnd {
		return
	}
	i := skipAny(s, word.end, "\\\"'`]*:=,| \t")
	if strings.HasPrefix(s[i:], fullWidthColon) {
		i = skipSpaces(s, i+len(fullWidthColon))
	}
	for {
		name := span{i, (wordByte | dot).skip(upTo(s, i, lookahead), i)}
		if name.end == name.start || !strings.HasPrefix(s[name.end:], "=") {
			return
		}
		value := cookieValue(s, name.end+1)
		if isSecretCookie(name.of(s), value.of(s)) {
			m.hide(value, "cookie")
		}
		m.cookiesEnd = value.end
		i = skipAny(s, value.end, `"`)
		if !strings.HasPrefix(s[i:], ";") {
			return
		}
		i = blank.skip(s, i+1)
	}
}

func cookieValue(s string, i int) span {
	if strings.HasPrefix(s[i:], `"`) {
		i++
	}
	start := i
	for bare.at(s, i) && s[i] != ';' {
		i++
	}
	return span{start, start + len(strings.TrimRight(s[start:i], ".,)"))}
}

// isSecretCookie tells a session's cookie from a preference such as theme=dark, and from an attribute.
func isSecretCookie(name, v string) bool {
	if len(v) < 6 || isPlaceholder(v) || isOneOf(name, "path", "domain", "expires") {
		return false
	}
	if looksGenerated(v) {
		return true
	}
	if isReference(v) {
		return false
	}
	for part := range parts(name) {
		if endsWith(part, "sess", "session", "sessionid", "sid", "token", "auth", "jwt", "csrf", "xsrf", "login", "key") {
			return looksChosen(v) || digit.all(v) || len(v) >= 16
		}
	}
	return len(v) >= 16 && looksChosen(v) && !isSlug(v)
}
