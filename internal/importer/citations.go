package importer

import (
	"encoding/json"
	"regexp"
	"strings"
)

var (
	// chatGPTMark matches what ChatGPT shows as a citation, link or widget: a kind and its arguments,
	// between private-use characters. Older replies cite as 【3†source】.
	chatGPTMark = regexp.MustCompile(` ?(?:\x{e200}[^\x{e200}\x{e201}]*\x{e201}|\x{e200}\w*\x{e202}\S*|【[\d:]+†[^【】]*】)`)
	// citedSpan removes the characters that enclose the words that a citation supports.
	citedSpan = strings.NewReplacer("\ue203", "", "\ue204", "", "\ue206", "")
)

// WithoutCitations returns a ChatGPT reply without its marks. A mark that stands for a name or a link leaves its words.
func WithoutCitations(text string) string {
	if !strings.ContainsAny(text, "\ue200\ue203\ue204\ue206【") {
		return text
	}
	text = chatGPTMark.ReplaceAllStringFunc(text, func(mark string) string {
		space, body, _ := strings.Cut(strings.TrimSuffix(mark, "\ue201"), "\ue200")
		if words := shownWords(strings.Split(body, "\ue202")); words != "" {
			return space + words
		}
		return ""
	})
	return strings.TrimSpace(citedSpan.Replace(text))
}

// shownWords returns the words of the sentence that a mark stands for, given its kind and arguments.
func shownWords(parts []string) string {
	if len(parts) < 2 {
		return ""
	}
	switch parts[0] {
	case "url", "link_title", "video":
		return parts[1]
	case "entity", "product_entity":
		var fields []any // a category, the name, and perhaps more
		if json.Unmarshal([]byte(parts[1]), &fields) != nil {
			return parts[1]
		}
		if len(fields) > 1 {
			name, _ := fields[1].(string)
			return name
		}
	}
	return ""
}
