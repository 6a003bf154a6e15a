package redact

import "strings"

// urlPassword returns the password of scheme://user:password@host or of the
// MySQL driver's user:password@tcp(host), given where its first colon is.
func urlPassword(s string, colon int) (password span, ok bool) {
	if strings.HasPrefix(s[colon:], "://") {
		password = userinfo(s, colon+len("://"))
	} else {
		head := s[colon+1 : bare.skip(upTo(s, colon, lookahead/2), colon+1)]
		at := max(strings.Index(head, "@tcp("), strings.Index(head, "@unix("), 0)
		password = span{colon + 1, colon + 1 + at}
	}
	return password, isGivenPassword(password.of(s))
}

// userinfo returns the password in the authority that starts at i, or an empty
// span. People leave @, / and # unescaped in passwords, so net/url will not do.
func userinfo(s string, i int) (password span) {
	const longest = 2048 // cloud databases take a signed request as a password
	s = upTo(s, i, longest)
	for ; bare.at(s, i) && s[i] != ':'; i++ {
		if strings.IndexByte("/?#[,", s[i]) >= 0 {
			return span{}
		}
	}
	if !strings.HasPrefix(s[i:], ":") {
		return span{}
	}
	start := i + 1
	for i = start; bare.at(s, i) && !strings.HasPrefix(s[i:], "://"); i++ {
		switch s[i] {
		case '@':
			password = span{start, i}
		case '/', '?', '#', ',':
			if password.end > 0 || digit.skip(s, start) == i {
				return password // the host has ended, or that was its port
			}
		}
	}
	return password
}

// curlPassword returns the password in curl's -u user:password. Other commands
// put other things after -u, such as Docker's uid:gid.
func curlPassword(s string, flag span) (password span, ok bool) {
	if name := flag.of(s); name != "-u" && name != "--user" {
		return span{}, false
	}
	if !followsCurl(s, flag) {
		return span{}, false
	}
	start := skipAny(s, flag.end, ` ="'`)
	user, _, ok := strings.Cut(s[start:bare.skip(upTo(s, start, lookahead), start)], ":")
	if !ok {
		return span{}, false
	}
	start += len(user) + 1
	password = span{start, bare.skip(s, start)}
	return password, isGivenPassword(password.of(s))
}

func followsCurl(s string, flag span) bool {
	return strings.Contains(s[max(0, flag.start-2*lookahead):flag.start], "curl ")
}

// isGivenPassword reports whether v, which stands where only a password can, is a real one and not a placeholder.
func isGivenPassword(v string) bool {
	return v != "" && !equalFold(v, "password") && !equalFold(v, "pass") && !isPlaceholder(v)
}
