package cli

import "strings"

// flagHints rewords the library's advice in terms of the command line, since the library names no flags.
// It matches text, and not types of error, because an error from a server and the reason for a rejected
// row arrive as text. A test checks that the library still uses each phrase.
var flagHints = map[string]string{
	"say which key the merged one has":            "give the key for the merged one (--key)",
	"import it in the format":                     "give it to loam import --format",
	"or check the choice of format":               "or check --format",
	"or set the order of day and month":           "or pass --date-order dmy|mdy",
	"set the damage aside by repairing the store": "set the damage aside with 'loam doctor --repair'",
	"then repair the store":                       "then run 'loam doctor --repair'",
}

// withFlagHints returns a message with its advice reworded by flagHints.
func withFlagHints(message string) string {
	for advice, hint := range flagHints {
		message = strings.ReplaceAll(message, advice, hint)
	}
	return message
}
