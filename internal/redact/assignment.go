package redact

import "strings"

const assigned = "assigned secret"

// assignment returns the secret that code, configuration or a command line
// gives to name.
func assignment(s string, name span, r rank) (secret span, ok bool) {
	op, start := operator(s, name)
	if op == "" {
		return span{}, false
	}
	text := name.of(s)
	if value, ok := quoted(s, start); ok {
		f := literal
		if op == "," || op == "==" || op == "|" {
			f = loose
		}
		return value, isSecret(text, r, value.of(s), f)
	}
	if op == "," || op == "==" {
		return span{}, false
	}

	start = skipAny(s, start, `"'`) // a quote that was never closed
	value := unquoted(upTo(s, start, lookahead), start)
	tight := op == "=" && start == name.end+1 // no spaces around the equals sign
	inQuery := name.start > 0 && strings.IndexByte("?&;", s[name.start-1]) >= 0
	isLongFlag := strings.HasPrefix(text, "--")
	f := loose
	switch {
	case op == ">", tight && (isEnvName(text) || inQuery || isLongFlag):
		f = literal
	case isLongFlag && r == password && endsCommand(s, value.end):
		f = literal
	case (tight || op == ":") && endsLine(s, value.end):
		f = lineEnd
	case op == "=" && !tight && r != password && isIdentifier(value.of(s)):
		return span{}, false // secret = secret2
	}
	if v := value.of(s); isReference(v) || !isSecret(text, r, v, f) {
		return span{}, false
	}
	return unquoted(s, start), true
}

// operator returns what joins name to a value, and where the value starts. The
// operator is one of "=", ":", "==", "," (between two arguments), " " (after a
// flag), "|" (between two cells) and ">" (in XML), or "" if name is given no value.
func operator(s string, name span) (op string, value int) {
	i := skipAny(s, name.end, "\\\"'`]*") // env["TOKEN"] and **Token**
	closed := i > name.end
	i = skipSpaces(s, i)
	if value, ok := afterCell(s, name, i); ok {
		return "|", value
	}
	rest := s[i:]
	switch {
	case strings.HasPrefix(rest, "=="), strings.HasPrefix(rest, "!="):
		return "==", skipAny(s, i, "!= ")
	case strings.HasPrefix(rest, ":="), strings.HasPrefix(rest, "=>"), strings.HasPrefix(rest, "?="):
		return "=", blank.skip(s, i+2)
	case strings.HasPrefix(rest, "="):
		return "=", blank.skip(s, i+1)
	case strings.HasPrefix(rest, "::"), strings.HasPrefix(rest, ":") && strings.HasSuffix(s[:name.start], ":"):
		return "", 0 // a segment of a namespace or an ARN
	case strings.HasPrefix(rest, ":** "):
		return ":", blank.skip(s, i+len(":** "))
	case strings.HasPrefix(rest, ":"):
		i = skipSpaces(s, i+1)
		if value, ok := afterType(s, i); ok {
			return "=", value
		}
		return ":", i
	case strings.HasPrefix(rest, fullWidthColon):
		return ":", skipSpaces(s, skipAny(s, i+len(fullWidthColon), "*"))
	case strings.HasPrefix(rest, fullWidthEquals):
		return "=", skipSpaces(s, i+len(fullWidthEquals))
	case strings.HasPrefix(rest, ",") && closed:
		return ",", blank.skip(s, i+1)
	case strings.HasPrefix(rest, ">") && name.start > 0 && s[name.start-1] == '<':
		if end := unquoted(upTo(s, i, lookahead), i+1).end; end-i >= lookahead || strings.HasPrefix(s[end:], "</") {
			return ">", i + 1
		}
	case strings.HasPrefix(name.of(s), "--") && !closed && !strings.HasPrefix(rest, "-"):
		return " ", i
	}
	if value, ok := afterType(s, i); ok {
		return "=", value
	}
	return "", 0
}

// afterType returns where the value starts in a declaration with its type at
// i, such as: token: str = "value".
func afterType(s string, i int) (value int, ok bool) {
	i = skipAny(s, i, "&")
	end := letter.skip(s, i)
	if !isOneOf(s[i:end], "str", "string") || !strings.HasPrefix(s[end:], " = ") {
		return 0, false
	}
	return end + len(" = "), true
}

// quoted returns the contents of the one-line string that opens at i. Its
// quotes may be escaped, as they are in JSON held in a JSON string.
func quoted(s string, i int) (contents span, ok bool) {
	if quote.at(s, i+1) && strings.IndexByte("bfr", s[i]) >= 0 { // Python's prefixes
		i++
	}
	var closer string
	switch rest := s[min(i, len(s)):]; {
	case strings.HasPrefix(rest, `\"`):
		closer = `\"`
	case quote.at(s, i):
		closer = rest[:1]
	default:
		return span{}, false
	}
	start := i + len(closer)
	for i = start; i < len(s) && !newline.has(s[i]); i++ {
		if strings.HasPrefix(s[i:], closer) {
			// A word straight after the quote shows that it opens a string, and that
			// the one before closed a string: "token=" + t + "more".
			return span{start, i}, !blank.at(s, start) && !alnum.at(s, i+len(closer))
		}
		if s[i] == '\\' {
			i++
		}
	}
	return span{}, false
}

// unquoted returns the value that starts at i, without the punctuation of the
// sentence, list or query around it.
func unquoted(s string, i int) span {
	start := i
	for ; bare.at(s, i); i++ {
		if strings.HasPrefix(s[i:], "</") {
			break
		}
		if s[i] == '&' || s[i] == ';' || s[i] == ',' {
			if next := (wordByte | dot).skip(s, i+1); next > i+1 && strings.HasPrefix(s[next:], "=") {
				break // the next pair
			}
		}
	}
	value := strings.TrimRight(s[start:i], ".,;:?)}>&|")
	if !strings.Contains(value, "[") {
		value = strings.TrimRight(value, ".,;:?)}>&|]")
	}
	return span{start, start + len(value)}
}

func endsLine(s string, i int) bool {
	i = blank.skip(s, i)
	return i == len(s) || newline.has(s[i]) || s[i] == '#'
}

// endsCommand reports whether a flag's value ends at i, rather than the first
// word of a sentence about the flag.
func endsCommand(s string, i int) bool {
	return endsLine(s, i) || strings.HasPrefix(s[i:], " -") || strings.HasPrefix(s[i:], ` \`)
}
