package importer

import (
	"bytes"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"
)

// A Format is a kind of file. The zero Format is [Rows].
type Format string

// The formats, by the names that users give them.
const (
	Rows       Format = "rows" // Loam's own fields, as JSON or CSV
	Markdown   Format = "markdown"
	MCPMemory  Format = "mcp-memory"
	Mem0       Format = "mem0"
	Engram     Format = "engram"
	Rig        Format = "rig"
	ChatGPT    Format = "chatgpt"
	Claude     Format = "claude"
	ClaudeCode Format = "claude-code"
	Codex      Format = "codex"
	Gemini     Format = "gemini"
	Copilot    Format = "copilot"
	OpenCode   Format = "opencode" // a database, which [Read] does not take
)

// Formats lists every format.
func Formats() []Format {
	return []Format{Rows, Markdown, MCPMemory, Mem0, Engram, Rig, ChatGPT, Claude, ClaudeCode, Codex, Gemini, Copilot, OpenCode}
}

// IsChat reports whether f holds conversations.
func (f Format) IsChat() bool { return f == ChatGPT || f == Claude || f.IsTranscript() }

// IsTranscript reports whether f holds the sessions of a coding client, which took place in a folder.
func (f Format) IsTranscript() bool {
	return slices.Contains([]Format{ClaudeCode, Codex, Gemini, Copilot, OpenCode}, f)
}

var (
	opensPage = regexp.MustCompile(`\A\s*(#{1,6} |---\n|<!--|[-*+] )`)
	pageLine  = regexp.MustCompile(`(?m)^(#{1,6}|[-*+]) +\S`)
)

// Recognise returns the format of r, and a reader to use in its place. The file's
// name, if it has one, is used only to tell Markdown from other text. A file of unknown
// shape is reported as [Rows], and [Read] then refuses it.
func Recognise(r io.Reader, name string) (Format, io.Reader) {
	raw, r := peek(r, chunkBytes)
	text, _ := decode(bytes.NewReader(raw))
	head, _ := io.ReadAll(text) // it reads from memory
	head = bytes.TrimSpace(head)
	isJSON := hasAnyPrefix(head, "{") || startsList(head)
	if path.Base(name) == ".cursorrules" || !isJSON && isMarkdown(head, strings.ToLower(path.Ext(name))) {
		return Markdown, r
	}
	return recogniseJSON(head), r
}

// isPageName reports whether a file's name is that of a Markdown page or a Cursor rule.
func isPageName(name string) bool {
	return slices.Contains([]string{".md", ".markdown", ".mdc", ".cursorrules"}, strings.ToLower(path.Ext(name)))
}

// isMarkdown reports whether a file that begins with head, and has the extension ext, is a Markdown page.
func isMarkdown(head []byte, ext string) bool {
	switch ext {
	case ".md", ".markdown", ".mdc":
		return true
	case ".csv", ".tsv", ".json", ".jsonl":
		return false
	}
	marks := len(pageLine.FindAll(head, 2))
	if marks == 0 || isBinary(head) {
		return false
	}
	_, hasHeader := findHeader(head)
	hasRows := hasHeader || firstJSONLine(head) < len(head)
	// A comment or a title above rows can look like a heading, so one mark is not enough there.
	return !hasRows || marks > 1 && opensPage.Match(head)
}

// recogniseJSON returns the format of the first record in head that only one tool would write.
func recogniseJSON(head []byte) Format {
	const mostRecords = 50
	for range mostRecords {
		start := bytes.IndexByte(head, '{')
		if start < 0 || !startsRecord(head, start) {
			_, head, _ = bytes.Cut(head, []byte("\n"))
			continue
		}
		head = head[start:]
		record, err := scanJSON(head)
		if f := formatOf(record.members); f != Rows {
			return f
		}
		list := slices.IndexFunc(record.members, named("results", "memories"))
		switch {
		case list >= 0 && startsList(record.members[list].value):
			head = head[record.members[list].offset:]
		case err != nil:
			_, head, _ = bytes.Cut(head, []byte("\n"))
		default:
			head = head[record.size:]
		}
	}
	return Rows
}

// startsRecord reports whether only brackets and separators come before offset on its line.
func startsRecord(head []byte, offset int) bool {
	lineStart := bytes.LastIndexByte(head[:offset], '\n') + 1
	return len(bytes.Trim(head[lineStart:offset], " \t[],\x1e")) == 0
}

// formatOf returns the format whose records have these members, or [Rows].
func formatOf(members []member) Format {
	has := func(anyOf ...string) bool { return slices.ContainsFunc(members, named(anyOf...)) }
	hasType := func(prefixes ...string) bool {
		return slices.ContainsFunc(members, func(m member) bool { return named("type")(m) && hasAnyPrefix(m.value, prefixes...) })
	}
	switch {
	case has("text"):
		return Rows
	case hasType(`"session_meta"`, `"response_item"`, `"event_msg"`, `"turn_context"`):
		return Codex
	case has("sessionId") && has("projectHash"):
		return Gemini
	case has("data") && hasType(`"session.start"`, `"user.message"`, `"assistant.message"`):
		return Copilot
	case has("mapping") && has("title", "current_node", "conversation_id", "create_time"):
		return ChatGPT
	case has("chat_messages"):
		return Claude
	case has("type") && has("parentUuid", "leafUuid", "snapshot", "isSidechain"):
		return ClaudeCode
	case has("type") && has("sessionId") && (has("cwd", "uuid", "operation") || !has("content", "message")):
		return ClaudeCode
	case has("type") && has("entityType", "relationType"):
		return MCPMemory
	case has("memory") && has("hash", "user_id", "agent_id", "run_id", "userId", "agentId", "runId"):
		return Mem0
	case has("exported_at") && has("sessions", "observations"), slices.ContainsFunc(members, isEngramList):
		return Engram
	case has("content") && has("agent_role", "written_by_agent"):
		return Rig
	}
	return Rows
}

// isEngramList reports whether m is one of the lists of an engram sync chunk, which has no other mark.
func isEngramList(m member) bool {
	if !named("sessions", "observations", "prompts")(m) || !startsList(m.value) {
		return false
	}
	first, _ := scanJSON(bytes.TrimLeft(m.value[1:], jsonSpace)) // the list may be cut short
	has := func(anyOf ...string) bool { return slices.ContainsFunc(first.members, named(anyOf...)) }
	return has("project") && has("directory", "started_at") || has("session_id") && has("content")
}

func named(anyOf ...string) func(member) bool {
	return func(m member) bool { return slices.Contains(anyOf, string(unquote(m.name))) }
}
