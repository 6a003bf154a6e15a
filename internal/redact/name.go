package redact

import "strings"

// A rank says how likely a name is to hold a secret. The higher the rank, the less
// the value has to look like one.
type rank int

const (
	ordinary  rank = iota
	ambiguous      // often something else: a lexer's token, a compiler's pass
	keyName        // holds what a machine generated
	password       // holds what a person chose, which may be any word
)

// rankOf ranks a name by its last word, in any spelling: db_password and
// dbPassword hold a password, but password_file does not.
func rankOf(name string) rank {
	for len(name) >= 3 {
		// The last letter rules out most words of prose with a comparison or two.
		switch name[len(name)-1] | 0x20 {
		case 'd':
			if hasSuffixFold(name, "password") || hasSuffixFold(name, "passwd") {
				return password
			}
			if hasSuffixFold(name, "pwd") {
				return shortPassword(name, "pwd")
			}
		case 'e':
			if hasSuffixFold(name, "passphrase") || hasSuffixFold(name, "passcode") {
				return password
			}
			if hasSuffixFold(name, "base") && endsWith(name, "secretkeybase") {
				return keyName
			}
		case 'h':
			if hasSuffixFold(name, "auth") {
				return ambiguous
			}
		case 'l':
			if hasSuffixFold(name, "credential") {
				return ambiguous
			}
		case 'n':
			if hasSuffixFold(name, "token") {
				return tokenRank(name[:len(name)-len("token")])
			}
			if hasSuffixFold(name, "authorization") {
				return ambiguous
			}
		case 's':
			if hasSuffixFold(name, "pass") {
				return shortPassword(name, "pass")
			}
			if hasSuffixFold(name, "credentials") {
				return ambiguous
			}
		case 't':
			if hasSuffixFold(name, "secret") {
				return keyName
			}
		case 'y':
			if hasSuffixFold(name, "key") {
				return keyRank(name[:len(name)-len("key")])
			}
		}
		shorter := trimVariant(name)
		if len(shorter) == len(name) {
			break
		}
		name = shorter
	}
	return ordinary
}

// shortPassword ranks a name that ends in an abbreviation of "password".
func shortPassword(name, short string) rank {
	switch owner := name[:len(name)-len(short)]; {
	case endsWith(owner, "db", "mysql", "pg", "redis", "smtp", "mail", "ftp", "ssh", "admin", "root", "user", "key", "store"):
		return password
	case owner == "" || joiner.at(owner, len(owner)-1):
		return ambiguous
	}
	return ordinary // bypass, compass
}

// tokenRank ranks a name that ends in "token", given what comes before that.
func tokenRank(qualifier string) rank {
	switch {
	case endsWith(qualifier, "page", "next", "continuation", "sync", "cancellation", "idempotency"):
		return ordinary
	case endsWith(qualifier, "api", "access", "auth", "refresh", "bearer", "bot",
		"secret", "private", "session", "github", "gh", "npm", "slack"):
		return keyName
	}
	return ambiguous
}

// keyRank ranks a name that ends in "key", given what comes before that.
func keyRank(qualifier string) rank {
	switch {
	case endsWith(qualifier, "api", "access", "secret", "private", "signing", "encryption",
		"master", "account", "auth", "license", "subscription"):
		return keyName
	case endsWith(qualifier, "public", "pub", "publishable", "primary", "foreign", "cache",
		"partition", "sort", "idempotency", "dedup", "object", "storage", "gpg"):
		return ordinary
	case strings.HasSuffix(qualifier, "_") && isEnvName(qualifier):
		return ambiguous // STRIPE_KEY
	}
	return ordinary
}

// trimVariant drops an ending that tells one secret from another of its kind,
// as in API_KEY_2 and DB_PASSWORD_PROD.
func trimVariant(name string) string {
	i := len(name)
	if (digit | joiner).has(name[i-1]) {
		for (digit | joiner).at(name, i-1) {
			i--
		}
		return name[:i]
	}
	if i < len("token_v") {
		return name
	}
	for letter.at(name, i-1) {
		i--
	}
	if i > 0 && isOneOf(name[i:], "prod", "production", "staging", "dev", "test", "live", "old", "new", "value", "v") {
		return name[:i]
	}
	return name
}

// withQualifier extends word over the one before it, for names that are
// written as two, such as "API key".
func withQualifier(s string, word span) span {
	if i := word.start - 1; (blank | dot).at(s, i) {
		word.start = i
		for letter.at(s, word.start-1) {
			word.start--
		}
	}
	return word
}

func isEnvName(name string) bool { return name != "" && (upper | digit | joiner).all(name) }

// endsWith reports whether name ends with one of the lower-case endings,
// whatever its case and its punctuation.
func endsWith(name string, endings ...string) bool {
	for _, ending := range endings {
		i, j := len(name)-1, len(ending)-1
		for ; i >= 0 && j >= 0; i-- {
			if !alnum.has(name[i]) {
				continue
			}
			if name[i]|0x20 != ending[j] {
				break
			}
			j--
		}
		if j < 0 {
			return true
		}
	}
	return false
}

// isOneOf reports whether s is, in any case, one of the lower-case words.
func isOneOf(s string, words ...string) bool {
	for _, word := range words {
		if equalFold(s, word) {
			return true
		}
	}
	return false
}
