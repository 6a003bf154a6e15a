package llm

import (
	"cmp"
	"encoding/json"
	"regexp"
	"strings"
)

// This file finds the answer among whatever else a model sends.

// content is a message's text. Most services send a string. Mistral's reasoning models send a
// list of parts, some of which are thinking.
type content string

func (c *content) UnmarshalJSON(data []byte) error {
	var parts []struct{ Type, Text string }
	if json.Unmarshal(data, &parts) != nil {
		return json.Unmarshal(data, (*string)(c))
	}
	var text strings.Builder
	for _, part := range parts {
		if part.Type == "text" {
			text.WriteString(part.Text)
		}
	}
	*c = content(text.String())
	return nil
}

var thinkingTag = regexp.MustCompile(`(?i)</?think(?:ing)?>`)

// withoutThinking removes the <think> blocks from a reply. A block that is never closed runs to the
// end. One that was never opened runs from the start, since some chat templates put the opening
// tag in the prompt. If the prompt speaks of these tags, a tag within a sentence is kept as text.
func withoutThinking(reply string, promptHasTags bool) string {
	var answer strings.Builder
	thinking := false
	start := 0 // of the text that follows the last block
	for _, tag := range thinkingTag.FindAllStringIndex(reply, -1) {
		before, after := reply[:tag[0]], reply[tag[1]:]
		opens := reply[tag[0]+1] != '/'
		switch {
		case promptHasTags && !isAtEdge(opens, before, after):
		case opens && !thinking:
			answer.WriteString(before[start:])
			thinking = true
		case !opens:
			if !thinking {
				answer.Reset()
			}
			thinking = false
			start = tag[1]
		}
	}
	if !thinking {
		answer.WriteString(reply[start:])
	}
	return strings.TrimSpace(answer.String())
}

// isAtEdge reports whether a tag is where models put theirs: an opening one at the start of the
// reply, and a closing one at the start or end of a line.
func isAtEdge(opens bool, before, after string) bool {
	if opens {
		return strings.TrimSpace(before) == ""
	}
	return strings.HasSuffix(before, "\n") || strings.HasPrefix(after, "\n")
}

var fencedObject = regexp.MustCompile("(?i)```(?:json)?\\s*\\{")

// objectIn returns the JSON object in a reply, without any code fence or remarks around it.
// If there is none, it returns the reply.
func objectIn(reply string) string {
	if json.Valid([]byte(reply)) {
		return reply
	}
	start := strings.IndexByte(reply, '{')
	if start < 0 {
		return reply
	}
	object := leadingObject(reply[start:])
	// An object in a fence counts for more than one in the remarks, unless the fence is only quoted in that one.
	if fence := fencedObject.FindStringIndex(reply); fence != nil && fence[0] >= start+len(object) {
		object = leadingObject(reply[fence[1]-1:])
	}
	return cmp.Or(object, reply)
}

// leadingObject returns the JSON object that a text starts with, or "" if it is not valid.
func leadingObject(text string) string {
	var object json.RawMessage
	if json.NewDecoder(strings.NewReader(text)).Decode(&object) != nil {
		return ""
	}
	return string(object)
}
