package redact

import (
	"encoding/base64"
	"strings"
)

// authorization returns the credential after word, which is the scheme Bearer
// or Basic, or the name of an Authorization header with any scheme.
func authorization(s string, word span) (credential span, ok bool) {
	scheme, inHeader := word, hasSuffixFold(word.of(s), "authorization")
	if inHeader {
		i := skipAny(s, word.end, "\\\"'`]:=, ")
		if !strings.ContainsAny(s[word.end:i], ":=,") {
			return span{}, false
		}
		scheme = span{i, letter.skip(s, i)}
	}
	start := blank.skip(s, scheme.end)
	if start == scheme.end {
		return span{}, false
	}
	head := credentialAt(upTo(s, start, lookahead), start).of(s)
	switch {
	case isPlaceholder(head) || isReference(head) || strings.HasPrefix(s[start+len(head):], "["):
	case equalFold(scheme.of(s), "basic") && isLogin(head):
		ok = true
	case inHeader:
		ok = looksChosen(head) || len(head) >= 12 && equalFold(scheme.of(s), "bearer") && !hasSuffixFold(head, "token")
	case equalFold(scheme.of(s), "bearer"):
		ok = len(head) >= 8 && looksChosen(head)
	}
	if !ok {
		return span{}, false
	}
	return credentialAt(s, start), true
}

func credentialAt(s string, start int) span {
	end := start
	for tokenByte.at(s, end) || end < len(s) && strings.IndexByte("~|%:", s[end]) >= 0 {
		end++
	}
	return span{start, start + len(strings.TrimRight(s[start:end], ".:"))}
}

// isLogin reports whether v, of at most lookahead bytes, is user:password in
// base64.
func isLogin(v string) bool {
	var encoded, decoded [lookahead]byte
	n, err := base64.StdEncoding.Decode(decoded[:], encoded[:copy(encoded[:], v)])
	if err != nil || len(v) < 8 {
		return false
	}
	colon := false
	for _, b := range decoded[:n] {
		if b < ' ' || b > '~' {
			return false
		}
		colon = colon || b == ':'
	}
	return colon
}
