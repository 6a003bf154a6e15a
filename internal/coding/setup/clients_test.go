package setup

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestCommandsForPowerShell(t *testing.T) {
	for _, c := range []struct {
		launch Launch
		want   string
	}{
		{Launch{Command: "C:/bin/loam.exe"}, `"C:/bin/loam.exe hook"`},
		{Launch{Command: "C:/O'Neil’s $x/loam.exe"}, `"& 'C:/O''Neil’’s $x/loam.exe' hook","shell":"powershell"`},
		{Launch{Command: "C:/loam.exe", Home: "D:/a b"}, `"$env:LOAM_HOME='D:/a b'; & 'C:/loam.exe' hook","shell":"powershell"`},
	} {
		c.launch.shell = powerShell
		d := parse("a.json", `{"hooks": {"Stop": [{"hooks": [{"command": "LOAM_HOME=C:/old 'C:/a b/loam.exe' hook"}]}]}}`)
		for range 2 {
			claudeHooks.add(d, c.launch)
			if got, want := compact(d.get(path{"hooks", "Stop"})), `[{"hooks":[{"command":`+c.want+`}]}]`; got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		}
		if got := claudeHooks.find(d, "Stop")[0].program; got != c.launch.Command {
			t.Errorf("the program reads back as %q, want %q", got, c.launch.Command)
		}
	}
}

func TestPermissionsLeaveThePersonsRulesAlone(t *testing.T) {
	const before = `{"permissions": {"allow": ["Bash(ls)"], "deny": ["mcp__loam__inspect"]}}`
	d := parse("a.json", before)
	allowReading(d)
	if want := `{"permissions": {"allow": ["Bash(ls)", "mcp__loam__recall"], "deny": ["mcp__loam__inspect"]}}`; d.text != want {
		t.Errorf("got %s, want %s", d.text, want)
	}
	revokeReading(d)
	if d.text != before {
		t.Errorf("got %s, want %s", d.text, before)
	}
}

// The hash is the one that Codex 0.177 gave for this hook.
func TestCodexTrustsOnlyTheHookThatItHashed(t *testing.T) {
	const command = "loam hook --client codex"
	const trusted = "trusted_hash = 'sha256:97c4f8a0d830652138c802f95d67bf808cd60b23baa3a99b8bb454e943507d7f'\n"
	for _, c := range []struct {
		command, state string
		awaited        bool
	}{
		{command, trusted, false},
		{command, "", true},
		{command, trusted + "enabled = false", true},
		{command + " --agent a", trusted, true},
	} {
		hooks := fileWith(t, "hooks.json",
			`{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "timeout": 10, "command": "`+c.command+`"}]}]}}`)
		config := fileWith(t, "config.toml", "[hooks.state.'"+hooks+":session_start:0:0']\n"+c.state)
		client := Client{Name: "codex", folder: filepath.Dir(config), hooksFile: hooks, hooks: codexHooks}
		if got := client.AwaitedTrust(""); (got != "") != c.awaited {
			t.Errorf("%q with %q: got %q", c.command, c.state, got)
		}
	}
}

func TestGeminiTrustsByTheLongestRule(t *testing.T) {
	t.Setenv("GEMINI_CLI_TRUST_WORKSPACE", "")
	t.Setenv("GEMINI_CLI_TRUSTED_FOLDERS_PATH", "")
	rules := fileWith(t, "trustedFolders.json", `{"/a": "TRUST_FOLDER", "/a/b": "DO_NOT_TRUST", "/c/d": "TRUST_PARENT"}`)
	client := Client{Name: "gemini", folder: filepath.Dir(rules)}
	for dir, trusted := range map[string]bool{"/a": true, "/a/x": true, "/a/b/x": false, "/ab": false, "/c/e": true, "/": false} {
		if got := client.AwaitedTrust(dir); (got == "") != trusted {
			t.Errorf("%s: got %q", dir, got)
		}
	}
}

func TestThePluginTurnsOpenCodesCallbacksIntoHookEvents(t *testing.T) {
	if _, err := exec.LookPath("node"); err != nil || runtime.GOOS == "windows" {
		t.Skip("needs node and a POSIX shell")
	}
	program := fileWith(t, "it's loam", "#!/bin/sh\ncat >> \"$LOAM_HOME\"\necho >> \"$LOAM_HOME\"\necho '{\"additionalContext\": \"known\"}'\n")
	must(t, os.Chmod(program, 0o700))
	log := fileWith(t, "log", "")
	const conversation = `
const plugin = await Loam({ directory: "/api" })
const event = (type, properties) => plugin.event({ event: { type, properties } })
const say = async (sessionID, text) => {
  const parts = [{ id: "prt_1", type: "text", text }]
  await plugin["chat.message"]({ sessionID }, { message: { id: "m" }, parts })
  console.log(JSON.stringify(parts.slice(1).map((part) => part.text)))
  await plugin["experimental.text.complete"]({ sessionID }, { text: "done" })
  await event("session.idle", { sessionID })
}
await event("session.created", { info: { id: "s" } })
await say("s", "one")
await event("session.created", { info: { id: "child", parentID: "s" } })
await say("child", "a task")
await say("s", "two")
`
	run := func(command, want string) {
		t.Helper()
		text := pluginText(entry{Command: command, Env: map[string]string{"LOAM_HOME": log}})
		out, err := exec.Command("node", fileWith(t, "plugin.mjs", text+conversation)).CombinedOutput()
		if got := strings.Join(strings.Fields(string(out)), " "); err != nil || got != want {
			t.Errorf("the added parts are %s (%v), want %s", got, err, want)
		}
	}
	run(program+" is gone", `[] [] []`)
	run(program, `["known\n\nknown"] [] ["known"]`)
	holds(t, log, `{"hook_event_name":"SessionStart","session_id":"s","cwd":"/api","source":"startup"}
{"hook_event_name":"UserPromptSubmit","session_id":"s","cwd":"/api","prompt":"one"}
{"hook_event_name":"Stop","session_id":"s","cwd":"/api","last_assistant_message":"done"}
{"hook_event_name":"UserPromptSubmit","session_id":"s","cwd":"/api","prompt":"two"}
{"hook_event_name":"Stop","session_id":"s","cwd":"/api","last_assistant_message":"done"}
`)
}
