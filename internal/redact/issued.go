package redact

import "strings"

// minTokenBytes is the length of the shortest token that has no dot in it.
const minTokenBytes = 16

// A format describes the tokens of one issuer: one of the prefixes, then at least min bytes of class body.
type format struct {
	what     string
	prefixes []string
	body     class
	min      int
}

// Where one prefix extends another, the longer comes first.
var formats = []format{
	{"anthropic key", []string{"sk-ant-"}, wordByte, 20},
	{"aws access key", []string{"AKIA", "ASIA"}, upper | digit, 16},
	{"age key", []string{"AGE-SECRET-KEY-"}, upper | digit, 40},
	{"digitalocean token", []string{"dop_v1_", "doo_v1_"}, alnum, 40},
	{"docker token", []string{"dckr_pat_"}, wordByte, 20},
	{"github token", []string{"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"}, wordByte, 20},
	{"gitlab token", []string{"glpat-", "glptt-", "gldt-", "glrt-"}, wordByte | dot, 20},
	{"google key", []string{"AIza", "GOCSPX-"}, wordByte, 24},
	{"google token", []string{"ya29."}, wordByte | dot, 20},
	{"groq key", []string{"gsk_"}, alnum, 40},
	{"hugging face token", []string{"hf_"}, alnum, 30},
	{"linear key", []string{"lin_api_"}, alnum, 30},
	{"npm token", []string{"npm_"}, alnum, 30},
	{"openai key", []string{"sk-"}, wordByte, 20},
	{"pypi token", []string{"pypi-Ag"}, wordByte, 30},
	{"sendgrid key", []string{"SG."}, wordByte | dot, 50},
	{"shopify token", []string{"shpat_", "shpss_"}, alnum, 30},
	{"slack token", []string{"xoxa-", "xoxb-", "xoxc-", "xoxe-", "xoxp-", "xoxr-", "xoxs-", "xapp-"}, wordByte, 12},
	{"stripe key", []string{"sk_live_", "sk_test_", "rk_live_", "rk_test_", "whsec_"}, alnum, 16},
	{"vault token", []string{"hvs.", "hvb."}, wordByte, 24},
}

// Whoever knows a webhook's path can post to it. The address before the path
// is kept, since it says what the secret was for.
var webhooks = []struct{ what, address string }{
	{"slack webhook", "hooks.slack.com/services/"},
	{"slack webhook", "hooks.slack.com/triggers/"},
	{"slack webhook", "hooks.slack.com/workflows/"},
	{"discord webhook", "discord.com/api/webhooks/"},
}

// issuedToken returns the token in a well-known format that starts with word.
func issuedToken(s string, word span) (secret span, what string) {
	start := joiner.skip(s[:word.end], word.start) // as in ${TOKEN:-value}
	rest := s[start:]
	if len(rest) < minTokenBytes {
		return span{}, ""
	}
	if strings.HasPrefix(rest, "eyJ") {
		return jwt(s, start)
	}
	for _, f := range formats {
		for _, prefix := range f.prefixes {
			if rest[0] != prefix[0] || !strings.HasPrefix(rest, prefix) {
				continue
			}
			if end, ok := tokenBody(s, start+len(prefix), f.body, f.min); ok {
				return span{start, end}, f.what
			}
			return span{}, ""
		}
	}
	for _, w := range webhooks {
		if strings.HasPrefix(rest, w.address) {
			path := start + len(w.address)
			if end, ok := tokenBody(s, path, wordByte|padding, 20); ok {
				return span{path, end}, w.what
			}
		}
	}
	return span{}, ""
}

// tokenBody returns the end of the run of class c at i, if it is long enough
// and is not words, as in the package name sk-learn-contrib-lightning.
func tokenBody(s string, i int, c class, minBytes int) (end int, ok bool) {
	head := s[i:c.skip(upTo(s, i, lookahead), i)]
	if len(head) < minBytes || isPlaceholder(head) || isSlug(head) {
		return 0, false
	}
	end = (c | wordByte).skip(s, i)
	return i + len(strings.TrimRight(s[i:end], ".")), true
}

// jwt returns the JSON web token at start: three parts, or five if encrypted.
func jwt(s string, start int) (secret span, what string) {
	end, parts := wordByte.skip(s, start), 1
	if end-start < 10 {
		return span{}, ""
	}
	for parts < 5 && dot.at(s, end) && (wordByte.at(s, end+1) || parts == 1 && dot.at(s, end+1)) {
		end = wordByte.skip(s, end+1)
		parts++
	}
	if parts < 3 {
		return span{}, ""
	}
	return span{start, end}, "jwt"
}
