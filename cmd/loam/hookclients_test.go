package main

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"fmt"
	"html"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/loam-memory/loam"
)

// A hookClient is how one client speaks to a hook.
type hookClient struct {
	name               string
	start, prompt, end string
	// marks are the fields, and env the variables, by which the client is recognised.
	marks args
	env   []string
	// replyField is empty if the reply is only in the transcript.
	replyField string
	// contextPath leads to the text that the model gets.
	contextPath []string
}

var (
	nestedContext = []string{"hookSpecificOutput", "additionalContext"}
	timestamped   = args{"timestamp": "2026-01-08T10:00:00Z"}
	hookClients   = []hookClient{
		{"claude-code", "SessionStart", "UserPromptSubmit", "Stop", args{"transcript_path": "/none/s.jsonl"},
			[]string{"COPILOT_CLI=1"}, "last_assistant_message", nestedContext}, // it was started by Copilot CLI
		{"codex", "SessionStart", "UserPromptSubmit", "Stop", args{"transcript_path": "/none/rollout-1.jsonl"},
			nil, "last_assistant_message", nestedContext},
		{"gemini", "SessionStart", "BeforeAgent", "AfterAgent", timestamped, []string{"GEMINI_SESSION_ID=s"}, "prompt_response", nestedContext},
		{"copilot", "SessionStart", "UserPromptSubmit", "Stop", timestamped, []string{"COPILOT_CLI=1"}, "", []string{"additionalContext"}},
		{"vscode", "SessionStart", "UserPromptSubmit", "Stop", timestamped, nil, "", nestedContext},
		{"cursor", "sessionStart", "beforeSubmitPrompt", "afterAgentResponse", args{"cursor_version": "3.20.17"},
			nil, "text", []string{"additional_context"}},
		{"opencode", "SessionStart", "UserPromptSubmit", "Stop", nil, nil, "last_assistant_message", []string{"additionalContext"}},
	}
)

// send runs the hook as the client does, and returns what its model is told.
func (client hookClient) send(c *coder, name string, event args, flags ...string) string {
	c.Helper()
	maps.Copy(event, client.marks)
	event["hook_event_name"] = name
	if client.name == "cursor" {
		maps.Copy(event, args{"conversation_id": "s", "workspace_roots": []string{c.repo}})
	} else {
		maps.Copy(event, args{"session_id": "s", "cwd": c.repo})
	}
	input, _ := json.Marshal(event)
	c.env = client.env
	out := c.raw(string(input), append([]string{"hook"}, flags...)...)
	equal(c.T, c.troubles(), "")
	if out == "" {
		return ""
	}
	var answer any
	equal(c.T, json.Unmarshal([]byte(out), &answer), nil)
	if client.name == "codex" { // it rejects any other key
		equal(c.T, len(answer.(map[string]any)), 1)
	}
	for _, key := range client.contextPath {
		answer = answer.(map[string]any)[key]
	}
	return answer.(string)
}

// reply returns the fields of the event that ends a turn.
func (client hookClient) reply(c *coder, text string) args {
	if client.replyField != "" {
		return args{client.replyField: text}
	}
	const line = `{"type": %q, "data": {"content": %q}}` + "\n"
	lines := fmt.Sprintf(line+line+line, "user.message", "A question", "assistant.message", "Looking", "assistant.message", text)
	path := filepath.Join(c.home, "events.jsonl")
	equal(c.T, os.WriteFile(path, []byte(lines), 0o600), nil)
	return args{"transcript_path": path}
}

func (c *coder) turnsIn(scope string) (turns []string) {
	for _, m := range slices.Backward(run[loam.Page](c.T, c.home, "list", "--scope", scope, "--kind", "episode").Memories) {
		turns = append(turns, m.Agent+": "+m.Text)
	}
	return turns
}

func TestEachClientIsServedOnceByItsOwnHookAndABareOne(t *testing.T) {
	for _, client := range hookClients {
		t.Run(client.name, func(t *testing.T) {
			c := newCoder(t)
			named := []string{"--client", client.name}
			second := []string{}
			if client.name == "opencode" { // it runs no other client's hooks
				second = named
			}
			first := c.remember("The mascot is an otter")
			equal(t, strings.Contains(client.send(c, client.start, args{"source": "clear"}, second...), first), true)
			equal(t, client.send(c, client.start, args{"source": "clear"}, named...), "")

			later := c.remember("We deploy on Tuesdays")
			told := client.send(c, client.prompt, args{"prompt": "how do we deploy?"}, named...)
			equal(t, strings.Contains(told, later), true)
			again := ""
			if client.name == "copilot" { // its model gets only the last hook's answer
				again = told
			}
			equal(t, client.send(c, client.prompt, args{"prompt": "how do we deploy?"}, second...), again)

			client.send(c, client.end, client.reply(c, "On Tuesdays."+html.EscapeString(told)), second...)
			client.send(c, client.end, client.reply(c, "On Tuesdays."+html.EscapeString(told)), named...)
			equal(t, c.turnsIn("repo/shop"), []string{client.name + ": how do we deploy?", client.name + ": On Tuesdays."})
		})
	}
}

func TestGeminiOutsideARepositoryKeepsOnlyWhatWasTyped(t *testing.T) {
	c := newCoder(t)
	c.repo = t.TempDir()
	gemini := hookClients[2]
	const context = "<hook_context>&lt;loam-memories&gt;\nAn otter\n&lt;/loam-memories&gt;\nA note</hook_context>\n\n"
	gemini.send(c, gemini.prompt, args{"prompt": context + "name a river"})
	gemini.send(c, gemini.end, gemini.reply(c, "The Nile"))
	equal(t, c.turnsIn("chats/gemini"), []string{"gemini: name a river", "gemini: The Nile"})
}

func TestImportingACapturedTurnAddsNothing(t *testing.T) {
	for _, client := range hookClients[1:4] {
		t.Run(client.name, func(t *testing.T) {
			c := newCoder(t)
			c.repo = t.TempDir()
			recorded, err := os.ReadFile("../../internal/importer/testdata/" + client.name + ".jsonl")
			equal(t, err, nil)
			session := regexp.MustCompile(`"session(?:Id|_id)":"([^"]+)"`).FindSubmatch(recorded)[1]
			transcript := filepath.Join(c.home, "recorded.jsonl")
			equal(t, os.WriteFile(transcript, bytes.ReplaceAll(recorded, session, []byte("s")), 0o600), nil)

			client.marks = args{"transcript_path": transcript}
			client.send(c, client.prompt, args{"prompt": "From now on, write the test first."}, "--client", client.name)
			client.send(c, client.end, args{}, "--client", client.name)
			captured := c.turnsIn("chats/" + client.name)
			equal(t, len(captured), 2)
			run[args](t, c.home, "import", transcript)
			equal(t, c.turnsIn("chats/"+client.name), captured)
		})
	}
}

func TestImportingACapturedOpenCodeTurnAddsNothing(t *testing.T) {
	c := newCoder(t)
	c.repo = t.TempDir()
	recorded, err := os.ReadFile("../../internal/cli/testdata/opencode.sql")
	equal(t, err, nil)
	database := filepath.Join(c.home, "opencode.db")
	db, err := sql.Open("sqlite", database)
	equal(t, err, nil)
	_, err = db.Exec(strings.ReplaceAll(string(recorded), "ses_d3d7a6be9ffewMTliz1qwUqjRr", "s"))
	equal(t, err, nil)
	equal(t, db.Close(), nil)

	// The database has the prompt in the quotes that 'opencode run' adds. The plugin sends it without them.
	opencode := hookClients[6]
	opencode.send(c, opencode.prompt, args{"prompt": "From now on, write the test first."}, "--client", "opencode")
	opencode.send(c, opencode.end, opencode.reply(c, "I will write the test first."), "--client", "opencode")
	want := []string{"opencode: From now on, write the test first.", "opencode: I will write the test first."}
	equal(t, c.turnsIn("chats/opencode"), want)
	run[args](t, c.home, "import", database)
	equal(t, c.turnsIn("chats/opencode"), want)
}

func TestAWaitingPromptKeepsItsClient(t *testing.T) {
	c := newCoder(t)
	hookClients[1].send(c, "UserPromptSubmit", args{"prompt": "name a river"})
	c.hook("SessionStart", "another", args{"source": "startup"})
	equal(t, c.turnsIn("repo/shop"), []string{"codex: name a river"})
}

func TestAnUnknownClientIsLogged(t *testing.T) {
	c := newCoder(t)
	equal(t, c.raw("{}", "hook", "--client", "emacs"), "")
	equal(t, strings.Contains(c.troubles(), `there is no client "emacs"`), true)
}

func TestTheBriefingAfterCompactionIsNotRepeated(t *testing.T) {
	c := newCoder(t)
	id := c.remember("We deploy on Tuesdays")
	c.hook("SessionStart", "s", args{"source": "startup"})
	equal(t, strings.Contains(c.hook("SessionStart", "s", args{"source": "compact"}), id), true)
	c.hook("PostCompact", "s", args{"compact_summary": "<analysis>Hm</analysis>\n<summary>\nRivers were named.\n</summary>"})
	equal(t, c.hook("UserPromptSubmit", "s", args{"prompt": "how do we deploy?"}), "")
	equal(t, c.stored("summary"), []string{"Rivers were named."})
}

func TestAForkIsNotToldWhatItsParentWas(t *testing.T) {
	c := newCoder(t)
	id := c.remember("We deploy on Tuesdays")
	line, _ := json.Marshal(args{"type": "attachment", "content": c.hook("SessionStart", "parent", args{"source": "startup"})})
	c.exchange("parent", "Rewrite the basket page in the new style", "The basket page is rewritten.")
	transcript := filepath.Join(c.home, "fork.jsonl")
	equal(t, os.WriteFile(transcript, line, 0o600), nil)
	equal(t, c.hook("SessionStart", "fork", args{"source": "fork", "transcript_path": transcript}), "")

	told := c.hook("SessionStart", "fork with no transcript", args{"source": "fork"})
	equal(t, []bool{strings.Contains(told, id), strings.Contains(told, "basket")}, []bool{true, false})
}

func TestAFinishedBackgroundTaskIsNoPrompt(t *testing.T) {
	c := newCoder(t)
	c.remember("We deploy on Tuesdays")
	c.env = []string{"LOAM_CAPTURE=off"}
	c.exchange("s", "off the record", "Started")
	c.env = nil
	equal(t, c.exchange("s", "<task-notification>how do we deploy?</task-notification>", "The private task is done"), "")
	equal(t, len(c.stored("episode")), 0)
}

func TestAPromptBeforeTheStartLeavesTheBriefingWhole(t *testing.T) {
	c := newCoder(t)
	reminded := c.remember("We deploy on Tuesdays")
	other := c.remember("The mascot is an otter")
	equal(t, strings.Contains(c.hook("UserPromptSubmit", "s", args{"prompt": "how do we deploy?"}), reminded), true)
	equal(t, strings.Contains(c.hook("SessionStart", "s", args{"source": "new"}), other), true)
}
