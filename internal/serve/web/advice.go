package web

import "regexp"

// rewordings turn advice that was written for a command or a program into advice for someone at the page.
// Each matches only the end of an error, where the advice is, so a reason or a key that the error quotes stays as it is.
var rewordings = []struct {
	advice *regexp.Regexp
	onPage string
}{
	{regexp.MustCompile(`'loam restore \w+' brings it back$`), "restore it on its page"},
	{regexp.MustCompile(`revise (the version that waits), which 'loam history \w+' shows$`), "correct $1, which its lineage shows"},
	{regexp.MustCompile(`: the caller (is confined to .+)$`), ": your key $1"},
	{regexp.MustCompile(`a private memory needs a user$`), "your key names no user, so it can have no private memories; give a scope"},
	{regexp.MustCompile(`(?:revise|supersede) ((?:it|that one|or retract that one|the current version, \w+,)(?: instead)?)$`), "correct $1"},
	{regexp.MustCompile(`remember (a new fact instead|a fact instead, or erase it)$`), "add $1"},
}

func inPageTerms(message string) string {
	for _, r := range rewordings {
		message = r.advice.ReplaceAllString(message, r.onPage)
	}
	return message
}
