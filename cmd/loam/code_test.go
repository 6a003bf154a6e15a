package main

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/loam-memory/loam/memory"
)

func TestAnAgentCitesRecallsByFileAndConfirms(t *testing.T) {
	c := newCoder(t)
	write(t, c.repo, "app.yaml", "name: shop\ntimeout: 30\n")
	c.git("-C", c.repo, "add", ".")
	c.git("-C", c.repo, "-c", "user.name=a", "-c", "user.email=a@localhost", "commit", "-qm", "first")
	session := connect(t, command(c.home, binary, "mcp", "--dir", c.repo), "")
	id := call(t, session, "remember", args{"text": "Requests time out quickly", "cites": []string{"app.yaml:2"}}).Memory.ID
	call(t, session, "remember", args{"text": "We deploy on Tuesdays"})
	expect := func(want []memory.Stale) {
		t.Helper()
		results := call(t, session, "recall", args{"file": "app.yaml"}).Results
		equal(t, len(results), 1)
		equal(t, []any{results[0].ID, results[0].Stale}, []any{id, want})
		equal(t, call(t, session, "inspect", args{"id": id}).Memory.Stale, want)
	}
	expect(nil)
	write(t, c.repo, "app.yaml", "name: shop\ntimeout: 20\n")
	expect([]memory.Stale{{Name: "app.yaml:2", Why: "changed"}})
	call(t, session, "revise", args{"action": "confirm", "ids": []string{id}, "reason": "that is still quick"})
	expect(nil)
}

func TestAFilesFactsAreToldOnceBeforeAnEdit(t *testing.T) {
	c := newCoder(t)
	write(t, c.repo, "vat.py", "rate = 20\n")
	write(t, c.repo, "cart.py", "items = []\n")
	id := c.remember("Prices are whole cents", "--at", "2026-01-08")
	remember := command(c.home, binary, "supersede", id, "Amounts in vat.py are whole cents")
	remember.Dir = c.repo
	equal(t, remember.Run(), nil)
	c.env = []string{"LOAM_EMBEDDER=not a model"} // any attempt to use it is an error
	vat := filepath.Join(c.repo, "vat.py")
	tells := func(session, subagent, tool string, input args) bool {
		told := c.hook("PreToolUse", session, args{"tool_name": tool, "tool_input": input, "agent_id": subagent})
		return strings.Contains(told, `About "vat.py":`) && strings.Contains(told, "are whole cents")
	}
	equal(t, tells("s", "", "Read", args{"file_path": vat}), false)
	equal(t, tells("s", "", "Edit", args{"file_path": filepath.Join(c.repo, "cart.py")}), false)
	equal(t, tells("s", "", "Edit", args{"file_path": filepath.Join(c.home, "vat.py")}), false)
	equal(t, tells("s", "helper", "Edit", args{"file_path": vat}), true)
	equal(t, tells("s", "", "Edit", args{"file_path": vat}), true)
	equal(t, tells("s", "", "Write", args{"file_path": vat}), false)

	event, _ := json.Marshal(args{
		"hook_event_name": "PreToolUse", "session_id": "other", "cwd": c.repo,
		"tool_name": "NotebookEdit", "tool_input": args{"notebook_path": vat},
	})
	var output map[string]map[string]string
	equal(t, json.Unmarshal([]byte(c.raw(string(event), "hook")), &output), nil)
	delete(output["hookSpecificOutput"], "additionalContext")
	equal(t, output, map[string]map[string]string{"hookSpecificOutput": {"hookEventName": "PreToolUse"}})
}
