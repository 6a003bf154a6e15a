package hook

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"strings"
)

// A Client is the name of a coding client that runs Loam's hooks.
type Client string

// The clients that have an adapter.
const (
	ClaudeCode Client = "claude-code"
	Codex      Client = "codex"
	Gemini     Client = "gemini"
	Copilot    Client = "copilot"
	Cursor     Client = "cursor"
	VSCode     Client = "vscode"
	OpenCode   Client = "opencode"
)

// ClientNames lists the clients, for help and error messages.
const ClientNames = "claude-code, codex, gemini, copilot, cursor, vscode or opencode"

// input has every field that some client writes to a hook. The embedded ones are spelled as in Claude Code.
type input struct {
	Event

	// These only show which client is speaking.
	PromptID      string          `json:"prompt_id"`
	TurnID        string          `json:"turn_id"`
	CursorVersion string          `json:"cursor_version"`
	Timestamp     json.RawMessage `json:"timestamp"`

	// Gemini CLI's reply.
	PromptResponse string `json:"prompt_response"`

	// Cursor's session, folders and reply.
	ConversationID string   `json:"conversation_id"`
	WorkspaceRoots []string `json:"workspace_roots"`
	Text           string   `json:"text"`

	// Earlier versions of VS Code spell these two in camel case.
	CamelName    string `json:"hookEventName"`
	CamelSession string `json:"sessionId"`
}

// Read reads what a client writes to a hook, and returns it as a neutral event. named is the client
// for which the hook was registered, or empty. getenv reads the environment that the client gave the hook.
func Read(r io.Reader, named Client, getenv func(string) string) (Event, error) {
	if _, isKnown := adapters[named]; !isKnown && named != "" {
		return Event{}, fmt.Errorf("there is no client %q; use %s", named, ClientNames)
	}
	var in input
	if err := json.NewDecoder(r).Decode(&in); err != nil {
		return Event{}, fmt.Errorf("standard input is no hook event: %w", err)
	}
	in.Name = cmp.Or(in.Name, in.CamelName)
	in.Session = cmp.Or(in.ConversationID, in.Session, in.CamelSession)
	in.Client = in.sender(named, getenv)

	adapter := adapters[in.Client]
	if adapter.namesProject {
		in.Project = getenv("CLAUDE_PROJECT_DIR")
	}
	if in.Name != "" {
		in.Name = cmp.Or(adapter.events[in.Name], Ignored)
	}
	if adapter.translate != nil {
		adapter.translate(&in)
	}
	return in.Event, nil
}

// sender returns the client that wrote the input. That need not be the one that the hook was registered for:
// several clients run Claude Code's hook files, and Copilot CLI and VS Code share a folder of them.
func (in *input) sender(named Client, getenv func(string) string) Client {
	switch named {
	case "", ClaudeCode:
		return in.recognise(getenv)
	case Copilot, VSCode:
		if getenv("COPILOT_CLI") != "" {
			return Copilot
		}
		if getenv("VSCODE_PID") != "" || filepath.Base(filepath.Dir(in.Transcript)) == "transcripts" {
			return VSCode
		}
	}
	return named
}

// recognise tells the client from its input. The environment counts last, since a client
// that is started by another inherits that one's variables.
func (in *input) recognise(getenv func(string) string) Client {
	hasTimestamp := len(in.Timestamp) > 0
	switch {
	case in.CursorVersion != "":
		return Cursor
	case in.Name == "BeforeAgent" || in.Name == "AfterAgent":
		return Gemini
	case in.TurnID != "" || strings.HasPrefix(filepath.Base(in.Transcript), "rollout-"):
		return Codex
	case in.PromptID != "" || in.Transcript != "" && !hasTimestamp:
		return ClaudeCode
	case getenv("COPILOT_CLI") != "":
		return Copilot
	case getenv("GEMINI_SESSION_ID") != "":
		return Gemini
	case hasTimestamp:
		return VSCode
	}
	return ClaudeCode
}

// Answer returns the JSON object that makes the event's client pass a text to its model.
func (e Event) Answer(text string) map[string]any { return adapters[e.Client].answer(e.Name, text) }
