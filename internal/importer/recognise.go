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
)

// Formats lists every format.
func Formats() []Format {
	return []Format{Rows, Markdown, MCPMemory, Mem0, Engram, Rig, ChatGPT, Claude, ClaudeCode}
}

// IsChat reports whether f holds conversations.
func (f Format) IsChat() bool { return f == ChatGPT || f == Claude || f == ClaudeCode }

var (
	opensPage = regexp.MustCompile(`\A\s*(#{1,6} |---\n|<!--|[-*+] )`)
	pageLine  = regexp.MustCompile(`(?m)^(#{1,6}|[-*+]) +\S`)
)

// Recognise returns the format of r, and a reader to use in its place. The file's
// name, if it has one, only tells Markdown from other text. A file of unknown shape
// is [Rows], as which [Read] refuses it.
func Recognise(r io.Reader, name string) (Format, io.Reader) {
	raw, r := peek(r, chunkBytes)
	text, _ := decode(bytes.NewReader(raw))
	head, _ := io.ReadAll(text) // it reads from memory
	head = bytes.TrimSpace(head)
	ext := strings.ToLower(path.Ext(name))
	isData := bytes.HasPrefix(head, []byte("{")) || startsList(head)
	if !isData && (ext == ".md" || ext == ".markdown") {
		return Markdown, r
	}
	// A comment or title above rows can look like a heading, so one is not enough.
	if marks := len(pageLine.FindAll(head, 2)); !isData && !slices.Contains([]string{".csv", ".tsv", ".json", ".jsonl"}, ext) {
		_, hasHeader := findHeader(head)
		if hasRows := hasHeader || firstJSONLine(head) < len(head); !isBinary(head) && (marks > 0 && !hasRows || marks > 1 && opensPage.Match(head)) {
			return Markdown, r
		}
	}
	return recogniseJSON(head), r
}

// recogniseJSON goes by the first record that only one tool would write.
func recogniseJSON(head []byte) Format {
	const mostRecords = 50
	for range mostRecords {
		start := bytes.IndexByte(head, '{')
		if start < 0 || len(bytes.Trim(head[bytes.LastIndexByte(head[:start], '\n')+1:start], " \t[],\x1e")) > 0 {
			_, head, _ = bytes.Cut(head, []byte("\n"))
			continue
		}
		var members []member
		s := jsonScanner{data: head, pos: start}
		err := s.container(&members)
		if f := writerOf(members); f != Rows {
			return f
		}
		if list := slices.IndexFunc(members, named("results", "memories")); list >= 0 && startsList(members[list].value) {
			head = head[members[list].offset:]
		} else if err != nil {
			_, head, _ = bytes.Cut(head[start:], []byte("\n"))
		} else {
			head = head[s.pos:]
		}
	}
	return Rows
}

func writerOf(members []member) Format {
	has := func(anyOf ...string) bool { return slices.ContainsFunc(members, named(anyOf...)) }
	switch {
	case has("text"):
	case has("mapping") && has("title", "current_node", "conversation_id", "create_time"):
		return ChatGPT
	case has("chat_messages"):
		return Claude
	case has("type") && (has("parentUuid", "leafUuid", "snapshot", "isSidechain") || has("sessionId") && (has("cwd", "uuid", "operation") || !has("content", "message"))):
		return ClaudeCode
	case has("type") && has("entityType", "relationType"):
		return MCPMemory
	case has("memory") && has("hash", "user_id", "agent_id", "run_id", "userId", "agentId", "runId"):
		return Mem0
	case has("exported_at") && has("sessions", "observations"):
		return Engram
	case has("content") && has("agent_role", "written_by_agent"):
		return Rig
	}
	return Rows
}

func named(anyOf ...string) func(member) bool {
	return func(m member) bool { return slices.Contains(anyOf, string(unquote(m.name))) }
}
