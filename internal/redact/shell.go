package redact

import "strings"

// isCommandEnd reports whether the byte at i ends a command, or the sentence that holds one.
func isCommandEnd(s string, i int) bool {
	isEscaped := strings.HasSuffix(strings.TrimSuffix(s[:i], "\r"), `\`)
	switch s[i] {
	case '|', ';', '&', '\n':
		return !isEscaped
	case '`':
		return true
	case '.', ',':
		return blank.at(s, i+1) && !blank.at(s, i-1)
	}
	return false
}

// quotedArgumentEnd returns the offset after the closing quote, if a quoted argument opens at i.
// The quotes may be escaped, as they are when the command is itself in a string.
func quotedArgumentEnd(s string, i int) (end int, ok bool) {
	var mark string
	switch {
	case s[i] == '\'' || s[i] == '"':
		mark = s[i : i+1]
	case strings.HasPrefix(s[i:], `\"`):
		mark = `\"`
	default:
		return 0, false
	}
	start := i + len(mark)
	// Any other quote is an apostrophe, or closes a string that holds the whole command.
	touchesFlag := i >= 2 && s[i-2] == '-' && alnum.at(s, start) // -e"select 1"
	opens := blank.at(s, i-1) || strings.HasSuffix(s[:i], "=") || touchesFlag
	if !opens || strings.HasPrefix(s[start:], "-") { // a flag in quotes is still a flag
		return 0, false
	}
	s = upTo(s, start, maxQuotedBytes)
	for end = start; end < len(s); end++ {
		if strings.HasPrefix(s[end:], mark) {
			return end + len(mark), true
		}
		if s[end] == '\\' && mark == `"` {
			end++
		}
	}
	return 0, false
}

// startsArgument reports whether i is the start of an argument, or follows the quote that opens one.
func startsArgument(s string, i int) bool {
	return blank.at(s, i-1) || quote.at(s, i-1) && blank.at(s, i-2)
}

// followsFlag reports whether i lies in what may be a flag's value, as the name does
// in "--name mongo", "--name=mongo" and "-e DB=mongo".
func followsFlag(s string, i int) bool {
	before := s[max(0, i-lookahead/2):i]
	if quote.at(s, i-1) { // sh -c "mysql …"
		return false
	}
	start := strings.LastIndexAny(before, " \t\n") + 1
	previous := strings.TrimRight(before[:start], " \t")
	previous = previous[strings.LastIndexAny(previous, " \t\n")+1:]
	return isFlag(before[start:]) || isFlag(previous) && !strings.Contains(previous, "=")
}

func isFlag(argument string) bool {
	return strings.HasPrefix(argument, "-") && letter.any(argument)
}

// argumentAt returns the flag's value that starts at i, without its quotes. The span is empty if there is none.
func argumentAt(s string, i int) (value span, isQuoted bool) {
	if strings.HasPrefix(s[i:], "-") {
		return span{}, false
	}
	// In a shell, a word may follow the closing quote, which quoted does not allow.
	value, _ = quoted(upTo(s, i, 2*lookahead), i)
	if value.end > value.start {
		if blank.at(s, value.start) || s[value.start] == '+' {
			return span{}, false // the quote ends a string of code: "mysql -p" + password + " orders"
		}
		return value, true
	}
	start := skipAny(s, i, "=")
	end := bare.skip(upTo(s, start, 2*lookahead), start)
	return span{start, start + len(strings.TrimRight(s[start:end], ".,;)"))}, false
}
