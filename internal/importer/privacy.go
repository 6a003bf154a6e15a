package importer

import (
	"bytes"
	"cmp"
	"io"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/loam-memory/loam/memory"
)

// A clue is a column that a memory has no field for, but which can show that a row is someone's private text.
type clue uint8

const (
	noClue clue = iota
	ownerClue
	visibilityClue
	roleClue
	typeClue
	senderClue
	timeClue
	messageFieldClue // a field that only a model API's messages have
	clueCount
)

// clues holds each clue under its names, as [foldName] spells them.
var clues = map[string]clue{
	"userid":     ownerClue,
	"visibility": visibilityClue,
	// A flattened table has a column for each item of metadata.
	"metadata.userid":     ownerClue,
	"metadata.visibility": visibilityClue,
	"role":                roleClue,
	"type":                typeClue,
	"sender":              senderClue,
	"ts":                  timeClue,

	"additionalkwargs": messageFieldClue,
	"responsemetadata": messageFieldClue,
	"toolcallid":       messageFieldClue,
}

// chatRoles are what chat clients and model APIs call the author of a message.
var chatRoles = []string{"user", "human", "assistant", "ai", "model", "gemini", "bot", "system", "tool", "function"}

// rowClues is what one row has under each clue.
type rowClues struct {
	values [clueCount]value
	used   [clueCount]bool
	// decided says that the row has a "private" of its own, which no clue overrules.
	decided bool
	// hasContent says that the row's text is named "content", as that of a model API's message is.
	hasContent bool
}

// text returns the value of a clue, or "" if it has none.
func (c *rowClues) text(which clue) string {
	v := c.values[which]
	if v.kind == jsonContainer || v.kind == jsonBool || v.placeholder() {
		return ""
	}
	return string(bytes.TrimSpace(v.data))
}

// protect makes r private if its clues show that it is one person's, or a message of a chat.
func (b *binder) protect(r *Row, c *rowClues) {
	if c.decided || r.State != nil {
		return
	}
	metadata := r.Metadata
	// Loam's own export leaves out a "private" that is false, and its metadata may say anything.
	if memory.ValidID(r.ID) && !r.RecordedAt.IsZero() {
		metadata = nil
	}
	if owner := cmp.Or(c.text(ownerClue), clueIn(metadata, ownerClue), b.owner); owner != "" {
		r.MadePrivate = true
		c.used[ownerClue] = r.User == ""
		r.User = cmp.Or(r.User, owner)
	}
	if isPrivateWord(c.values[visibilityClue].folded()) {
		r.MadePrivate = true
		c.used[visibilityClue] = true
	}
	if isPrivateWord(strings.ToLower(clueIn(metadata, visibilityClue))) {
		r.MadePrivate = true
	}
	// A row with an owner is more likely a fact drawn from a message than the message.
	if r.Kind == "" && !r.MadePrivate {
		b.protectMessage(r, c)
	}
	r.Private = r.Private || r.MadePrivate
}

// clueIn returns the value that a row's metadata has for a clue, or "" if it has none.
func clueIn(metadata map[string]string, which clue) string {
	if len(metadata) == 0 {
		return ""
	}
	for _, name := range slices.Sorted(maps.Keys(metadata)) {
		if clues[foldName(name)] != which {
			continue
		}
		if v := (value{data: []byte(metadata[name])}); !v.placeholder() {
			return strings.TrimSpace(metadata[name])
		}
	}
	return ""
}

// protectMessage makes an episode of r if it is a message of a chat.
func (b *binder) protectMessage(r *Row, c *rowClues) {
	hasTime := c.text(timeClue) != ""
	inConversation := r.Session != "" || hasTime || !r.At.IsZero()
	rowType := c.values[typeClue].folded()

	speaker := noClue
	switch {
	case slices.Contains(chatRoles, c.values[roleClue].folded()):
		speaker = roleClue
	case c.text(senderClue) != "":
		speaker = senderClue
	case inConversation && slices.Contains(chatRoles, rowType), b.typeNamesSpeaker(rowType, c):
		speaker = typeClue
	case inConversation && rowType == "message":
	case r.Session != "" && hasTime: // Codex's history of prompts
	default:
		return
	}

	b.hasMessages = true
	r.Kind = memory.Episode
	r.MadePrivate = true
	if r.Speaker == "" {
		r.Speaker = c.text(speaker)
		c.used[speaker] = true
	}
	if r.At.IsZero() && hasTime {
		if at, err := c.values[timeClue].time(b.opts.DateOrder); err == nil {
			r.At = at
			c.used[timeClue] = true
		}
	}
}

// typeNamesSpeaker reports whether a row's type says who wrote a message, as in LangChain's
// {"type": "human", "content": "…"}. In other files, a type such as "tool" is the topic of a fact.
func (b *binder) typeNamesSpeaker(rowType string, c *rowClues) bool {
	role, isClassName := strings.CutSuffix(strings.TrimSuffix(rowType, "chunk"), "message") // AIMessageChunk
	switch {
	case !slices.Contains(chatRoles, role):
		return false
	case role == "human", isClassName, b.hasMessages, c.values[messageFieldClue].filled():
		return true
	case role == "system":
		return c.hasContent && b.rowsRead == 0 // the prompt that opens a chat
	}
	return c.hasContent && (role == "user" || role == "ai" || role == "assistant")
}

// savedChatMark matches what Aider, SpecStory and Cursor write at the top of a chat that they save as Markdown.
var savedChatMark = regexp.MustCompile(`(?m)^(?:# aider chat started at |<!-- Generated by SpecStory|_Exported on .* from Cursor\b)`)

// isSavedChat reports whether a Markdown page is the log of a chat with a coding assistant.
func isSavedChat(name string, source []byte) bool {
	name = strings.ToLower(path.Base(name))
	isAiderHistory := strings.Contains("."+name, ".aider.") && strings.Contains(name, ".history")
	return isAiderHistory || savedChatMark.Match(source[:min(len(source), 512)])
}

func isPrivateWord(s string) bool { return s == "private" || s == "personal" }

// MakesPrivate reports whether any of the first [Rows] in r is [Row.MadePrivate]. It
// returns a reader to use in the place of r.
func MakesPrivate(r io.Reader, opts Options) (bool, io.Reader) {
	head, r := peek(r, chunkBytes)
	for row, err := range Read(bytes.NewReader(head), opts) {
		if err == nil && row.MadePrivate {
			return true, r
		}
	}
	return false, r
}
