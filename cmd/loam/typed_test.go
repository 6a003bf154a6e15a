package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/loam-memory/loam"
)

// transcript writes a session in which the user says each text, and returns its path.
func (c *coder) transcript(session string, contents ...any) string {
	var lines []byte
	for i, content := range contents {
		line, _ := json.Marshal(args{"type": "user", "uuid": strings.Repeat("u", i+1), "sessionId": session,
			"cwd": c.repo, "timestamp": "2026-03-04T12:00:00Z", "message": args{"content": content}})
		lines = append(append(lines, line...), '\n')
	}
	path := filepath.Join(c.home, session+".jsonl")
	equal(c.T, os.WriteFile(path, lines, 0o600), nil)
	return path
}

func (c *coder) imports(path string, created, duplicates int) {
	c.Helper()
	got := run[loam.Imported](c.T, c.home, "import", path)
	equal(c.T, []int{got.Created, got.Duplicates}, []int{created, duplicates})
}

func TestTypedWordsAreStoredOnceAcrossHooksAndForks(t *testing.T) {
	c := newCoder(t)
	c.exchange("s1", "yes", "Done")
	parent := c.transcript("s1", "yes", "yes", "ship it")
	c.imports(parent, 2, 1)
	c.imports(parent, 0, 3)

	c.imports(c.transcript("s2", "plan it", "go on"), 2, 0)
	c.imports(c.transcript("fork", "plan it", "go on", "try another way"), 1, 2)
}

func TestTypedWordsWithNoReplyAreStoredByTheNextSession(t *testing.T) {
	c := newCoder(t)
	refusal := []args{{"type": "tool_result", "content": "The user doesn't want to proceed. To go on, the user said:\nkeep the index"}}
	path := c.transcript("s1", "drop the table", refusal)
	c.hook("UserPromptSubmit", "s1", args{"prompt": "drop the table", "transcript_path": path})
	c.hook("SessionStart", "s2", args{"source": "startup"})
	c.hook("SessionStart", "s1", args{"source": "resume"})
	equal(t, len(c.stored("episode")), 2)
	c.imports(path, 0, 2)
}

func TestTypedChatThatWasStoredWithCitationMarksIsNotImportedAgain(t *testing.T) {
	c := newCoder(t)
	const reply = `"Rye. \ue200cite\ue202turn0search3\ue201"`
	c.raw(`{"kind":"episode","private":true,"scope":"chats/chatgpt","session":"c","ref":"a","speaker":"assistant",`+
		`"at":"2025-01-01T00:00:00Z","text":`+reply+`}`, "import", "-")
	write(t, c.home, "chat.json", `[{"id":"c","current_node":"a","mapping":{"a":{"message":{"author":{"role":"assistant"},`+
		`"create_time":1735689600,"content":{"parts":[`+reply+`]}}}}}]`)
	c.imports(filepath.Join(c.home, "chat.json"), 0, 1)
}
