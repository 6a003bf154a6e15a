package redact

import "strings"

// sqlPassword returns the password that an SQL statement gives after word, which is
// IDENTIFIED or PASSWORD in any case.
func sqlPassword(s string, word span) (secret span, ok bool) {
	s = upTo(s, word.end, 2*lookahead)
	isIdentified := equalFold(word.of(s), "identified")
	var start int
	if isIdentified {
		start, ok = afterIdentified(s, word.end)
	} else {
		start, ok = afterPasswordKeyword(s, word.end)
	}
	if !ok {
		return span{}, false
	}

	secret, ok = sqlString(s, start)
	if !ok && isIdentified { // Oracle needs no quotes
		secret = unquoted(s, start)
		ok = looksChosen(secret.of(s)) || strings.HasPrefix(s[secret.end:], ";")
	}
	if !ok || !isGivenPassword(secret.of(s)) || isSQLParameter(secret.of(s)) {
		return span{}, false
	}
	// English has these words too: "users are identified by 'email'".
	isSQL := word.of(s) == "IDENTIFIED" || word.of(s) == "PASSWORD" || followsAccountStatement(s, word.start)
	return secret, isSQL
}

// afterIdentified returns where the password starts, given the end of IDENTIFIED. It reads
// "BY", "WITH plugin BY", "WITH plugin AS" and "VIA plugin USING".
func afterIdentified(s string, i int) (start int, ok bool) {
	word := nextSQLWord(s, i)
	if isOneOf(word.of(s), "with", "via") {
		plugin := nextWord(s, word.end)
		word = nextSQLWord(s, skipAny(s, plugin.end, "'\"`"))
		ok = isOneOf(word.of(s), "as", "using")
	}
	return (blank | newline).skip(s, word.end), ok || equalFold(word.of(s), "by")
}

// afterPasswordKeyword returns where the password starts, given the end of PASSWORD. It reads
// PASSWORD 'x', PASSWORD('x') and PASSWORD FOR account = 'x'.
func afterPasswordKeyword(s string, i int) (start int, ok bool) {
	if word := nextSQLWord(s, i); equalFold(word.of(s), "for") {
		account, _, found := strings.Cut(s[word.end:], "=")
		return blank.skip(s, word.end+len(account)+1), found && !blank.any(strings.TrimSpace(account))
	}
	start = skipAny(s, i, " \t(")
	return start, start > i
}

// nextSQLWord returns the letters that follow the white space at i.
func nextSQLWord(s string, i int) span {
	start := (blank | newline).skip(s, i)
	return span{start, letter.skip(s, start)}
}

// sqlString returns the contents of the string that opens at i, in which two quotes stand for one.
func sqlString(s string, i int) (contents span, ok bool) {
	contents, ok = quoted(s, i)
	for contents.end > 0 && strings.HasPrefix(s[contents.end:], "''") {
		rest, _ := quoted(s, contents.end+1)
		if rest.end == 0 {
			break
		}
		contents.end = rest.end
	}
	if !ok || s[i] == '`' { // a backtick marks code in prose
		return span{}, false
	}
	// The quotes may belong to two different strings, with code or more SQL between them.
	liesBetweenStrings := quote.at(s, contents.start) || s[contents.start] == '+' || blank.at(s, contents.end-1)
	return contents, !liesBetweenStrings
}

// isSQLParameter reports whether v stands for a value that is bound later, such as ? or :name.
func isSQLParameter(v string) bool {
	return v == "?" || strings.IndexByte(":@&", v[0]) >= 0 && (letter|joiner).all(v[1:])
}

// followsAccountStatement reports whether the statement that reaches i manages an account.
func followsAccountStatement(s string, i int) bool {
	s = s[max(0, i-2*lookahead):i]
	s = s[strings.LastIndexByte(s, ';')+1:]
	previous := ""
	for word := nextWord(s, 0); word.start < len(s); word = nextWord(s, word.end) {
		text := word.of(s)
		changesAccount := isOneOf(previous, "create", "alter", "replace") && isOneOf(text, "user", "role", "login")
		grants := equalFold(previous, "grant") && isOneOf(text, "all", "select", "insert", "update", "usage", "replication")
		if changesAccount || grants {
			return true
		}
		previous = text
	}
	return equalFold(previous, "set")
}
