package hook

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"
	"time"

	"github.com/loam-memory/loam/internal/importer"
)

// An adapter has what is particular to one client.
type adapter struct {
	// events maps the client's names of events to the neutral ones. Any other event is ignored.
	events map[string]string
	// translate fills in what the client says in its own way. The event has its neutral name by then.
	translate func(*input)
	// answer wraps a text for the model, in reply to a neutral event.
	answer func(event, text string) map[string]any
	// transcripts is the format of the client's transcripts, if Loam reads them.
	transcripts importer.Format
	// namesProject says that the client sets CLAUDE_PROJECT_DIR. Any other client can only have inherited it.
	namesProject bool
	// keepsLastAnswer says that if several hooks answer a prompt, the model gets only the last answer.
	keepsLastAnswer bool
}

var commonEvents = map[string]string{"SessionStart": Started, "UserPromptSubmit": Prompted, "Stop": Replied, "PostCompact": Compacted}

var adapters = map[Client]adapter{
	ClaudeCode: {
		events: map[string]string{
			"SessionStart": Started, "UserPromptSubmit": Prompted, "PreToolUse": BeforeTool, "Stop": Replied, "PostCompact": Compacted,
		},
		translate: fromClaudeCode, answer: nestedAnswer, transcripts: importer.ClaudeCode, namesProject: true,
	},
	Codex: {events: commonEvents, answer: nestedAnswer, transcripts: importer.Codex},
	Gemini: {
		events:    map[string]string{"SessionStart": Started, "BeforeAgent": Prompted, "AfterAgent": Replied},
		translate: fromGemini, answer: geminiAnswer, transcripts: importer.Gemini, namesProject: true,
	},
	Copilot: {
		events: commonEvents, translate: fromCopilot, answer: copilotAnswer, transcripts: importer.Copilot,
		namesProject: true, keepsLastAnswer: true,
	},
	VSCode: {events: commonEvents, translate: fromCopilot, answer: nestedAnswer, transcripts: importer.Copilot},
	Cursor: {
		events: map[string]string{
			"sessionStart": Started, "beforeSubmitPrompt": Prompted, "afterAgentResponse": Replied,
			// A hook that Cursor takes from Claude Code's files may get either spelling, and gets no reply.
			"SessionStart": Started, "UserPromptSubmit": Prompted, "Stop": Replied, "stop": Replied,
		},
		translate: fromCursor, answer: cursorAnswer,
	},
	OpenCode: {events: commonEvents, answer: topLevelAnswer},
}

func nestedAnswer(event, text string) map[string]any {
	return map[string]any{"hookSpecificOutput": map[string]string{"hookEventName": event, "additionalContext": text}}
}

func topLevelAnswer(_, text string) map[string]any { return map[string]any{"additionalContext": text} }

// summaryElement matches the part of the model's raw answer that is the summary.
var summaryElement = regexp.MustCompile(`(?s)\A\s*(?:<analysis>.*?</analysis>\s*)?<summary>(.*)</summary>\s*\z`)

func fromClaudeCode(in *input) {
	isFinishedTask := strings.Contains(in.Prompt, "<task-notification>") && importer.Spoken(in.Prompt) == ""
	if in.Name == Prompted && isFinishedTask {
		in.Name = Ignored
	}
	if match := summaryElement.FindStringSubmatch(in.Summary); match != nil {
		in.Summary = match[1]
	}
}

func fromGemini(in *input) { in.Reply = in.PromptResponse }

func geminiAnswer(event, text string) map[string]any {
	if event == Prompted {
		event = "BeforeAgent"
	}
	return nestedAnswer(event, text)
}

// Copilot CLI writes its transcript in the background, so the reply may not be there yet when the hook starts.
const (
	transcriptPatience = time.Second
	transcriptPoll     = 20 * time.Millisecond
)

// fromCopilot serves VS Code too. Neither gives the reply, and their transcripts have the same types of line.
func fromCopilot(in *input) {
	if in.Name != Replied || in.Reply != "" || in.Transcript == "" {
		return
	}
	deadline := time.Now().Add(transcriptPatience)
	for !endsWithFreshReply(in.transcriptTail()) && time.Now().Before(deadline) {
		time.Sleep(transcriptPoll)
	}
	recent := recentMessages(in.transcriptTail(), importer.Copilot)
	if last := len(recent) - 1; last >= 0 && recent[last].Speaker == "assistant" {
		in.Reply = recent[last].Text
	}
}

// endsWithFreshReply reports whether the last message in Copilot's transcript is the assistant's, calls no tool,
// and belongs to a turn whose stop hooks have not yet ended.
func endsWithFreshReply(transcript []byte) (isFresh bool) {
	for data := range bytes.Lines(transcript) {
		var line struct {
			Type string
			Data struct {
				ToolRequests []json.RawMessage
				HookType     string
			}
		}
		if json.Unmarshal(data, &line) != nil {
			continue
		}
		switch {
		case line.Type == "assistant.message":
			isFresh = len(line.Data.ToolRequests) == 0
		case line.Type == "user.message", line.Type == "hook.end" && line.Data.HookType == "agentStop":
			isFresh = false
		}
	}
	return isFresh
}

// copilotAnswer has the nested form as well, in case VS Code ran the hook and was not recognised.
func copilotAnswer(event, text string) map[string]any {
	answer := nestedAnswer(event, text)
	answer["additionalContext"] = text
	return answer
}

func fromCursor(in *input) {
	in.Reply = in.Text
	if len(in.WorkspaceRoots) > 0 {
		in.Dir = in.WorkspaceRoots[0]
	}
}

func cursorAnswer(event, text string) map[string]any {
	answer := map[string]any{"additional_context": text}
	if event == Prompted {
		answer["continue"] = true
	}
	return answer
}
