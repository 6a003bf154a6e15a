package importer

import (
	"regexp"
	"strings"
)

var (
	// injected matches the memories that Loam's hooks added to a message, even if the client cut them short.
	injected = regexp.MustCompile(`(?s)<loam-memories\b[^>]*>.*?</loam-memories>|(?m:^)<loam-memories\b[^>]*>\n.*`)
	// injectedEscaped matches them as Gemini CLI passes them on.
	injectedEscaped = regexp.MustCompile(`(?s)&lt;loam-memories\b.*?&gt;.*?&lt;/loam-memories&gt;|(?m:^)&lt;loam-memories\b[^\n]*&gt;\n.*`)
	// referencedFiles matches the files that Gemini CLI appends to a prompt that names them.
	referencedFiles = regexp.MustCompile(`(?s)\n--- Content from referenced files ---.*`)
	// editorContext matches what Codex's editor extension puts before a prompt.
	editorContext = regexp.MustCompile(`(?s)\A# (?:Context from my IDE setup|Files mentioned by the user):.*?\n## My request for Codex:`)
	interrupted   = regexp.MustCompile(`\A\[Request interrupted by user[^\]]*\]`)
	wrapperTag    = regexp.MustCompile(`</?(?:system-reminder|command-(?:name|message|args|contents)|local-command-[a-z]+|` +
		`bash-(?:input|stdout|stderr)|ide_[a-z_]+|task-notification|user-prompt-submit-hook|hook_context|system_notification)>`)
)

// Spoken returns a message without what a coding client and Loam's hooks put in it.
func Spoken(text string) string {
	text = editorContext.ReplaceAllString(text, "")
	text = referencedFiles.ReplaceAllString(text, "")
	if strings.Contains(text, "<") || strings.HasPrefix(text, "[") {
		text = withoutWrappers(interrupted.ReplaceAllString(injected.ReplaceAllString(text, ""), ""))
	}
	return strings.TrimSpace(injectedEscaped.ReplaceAllString(text, ""))
}

// withoutWrappers removes each wrapperTag that is closed, with what it encloses. It pairs the tags
// itself, since a pattern would search to the end of the text for each tag that is never closed.
func withoutWrappers(text string) string {
	tags := wrapperTag.FindAllStringIndex(text, -1)
	lastOffset := map[string]int{} // by tag
	for _, tag := range tags {
		lastOffset[text[tag[0]:tag[1]]] = tag[0]
	}
	var out strings.Builder
	done := 0
	for _, tag := range tags {
		start, end := tag[0], tag[1]
		closer := "</" + text[start+len("<"):end]
		if start >= done && lastOffset[closer] > start {
			out.WriteString(text[done:start])
			done = start + strings.Index(text[start:], closer) + len(closer)
		}
	}
	return out.String() + text[done:]
}
