package setup

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func fileWith(t *testing.T, name, text string) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), name)
	must(t, os.WriteFile(file, []byte(text), 0o640))
	return file
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func holds(t *testing.T, file, want string) {
	t.Helper()
	got, err := contents(file)
	must(t, err)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestRegisterKeepsTheLayoutAndRemoveRestoresIt(t *testing.T) {
	for name, c := range map[string]struct{ file, before, after string }{
		"one line": {"a.json", `{"s":{"x":1}}`, `{"s":{"x":1, "loam": {"command":"/bin/loam","args":["mcp"]}}}`},
		"empty list": {
			"a.json", "{\n \"s\": {}\n}",
			"{\n \"s\": {\n  \"loam\": {\n   \"command\": \"/bin/loam\",\n   \"args\": [\n    \"mcp\"\n   ]\n  }\n }\n}",
		},
		"BOM, CRLF, tabs and a comment": {
			"a.json", "\ufeff{\r\n\t\"s\": {\r\n\t\t\"x\": 1e3 // mine \r\n\t}\r\n} // end",
			"\ufeff{\r\n\t\"s\": {\r\n\t\t\"x\": 1e3, // mine \r\n\t\t\"loam\": {\r\n\t\t\t\"command\": \"/bin/loam\",\r\n\t\t\t\"args\": [\r\n\t\t\t\t\"mcp\"\r\n\t\t\t]\r\n\t\t}\r\n\t}\r\n} // end",
		},
		"mixed line ends": {
			"a.json", "{\r\n \"s\": {\n  \"x\": 1\n }\n}",
			"{\r\n \"s\": {\n  \"x\": 1,\n  \"loam\": {\n   \"command\": \"/bin/loam\",\n   \"args\": [\n    \"mcp\"\n   ]\n  }\n }\n}",
		},
		"trailing comma": {
			"a.json", "{\"s\": {\n  \"x\": 1,\n  // \"y\": 2,\n}}",
			"{\"s\": {\n  \"x\": 1,\n  // \"y\": 2,\n  \"loam\": {\n    \"command\": \"/bin/loam\",\n    \"args\": [\n      \"mcp\"\n    ]\n  },\n}}",
		},
		"a header in a TOML string": {
			"a.toml", "a = '''\n[s.loam]\n''' # mine\n",
			"a = '''\n[s.loam]\n''' # mine\n\n[s.loam]\ncommand = \"/bin/loam\"\nargs = [\"mcp\"]\n",
		},
		"TOML with CRLF and no last newline": {
			"a.toml", "[s.x]\r\na = 1", "[s.x]\r\na = 1\r\n\r\n[s.loam]\r\ncommand = \"/bin/loam\"\r\nargs = [\"mcp\"]",
		},
	} {
		t.Run(name, func(t *testing.T) {
			client := Client{file: fileWith(t, c.file, c.before), servers: "s"}
			for range 2 {
				client.Register(Launch{Command: "/bin/loam"}, false)
				holds(t, client.file, c.after)
			}
			client.Remove(false)
			holds(t, client.file, c.before)
		})
	}
}

func TestRegisterKeepsWhatWasAddedToTheEntry(t *testing.T) {
	for _, c := range []struct{ file, before, after string }{
		{
			"a.json", `{"s": {"loam": {"command": "loam", /* mine */ "args": ["mcp", "--spec", "a"], "env": {"A": "b"}}}}`,
			`{"s": {"loam": {"command": "/bin/loam", /* mine */ "args": ["mcp", "--spec", "a"], "env": {"A": "b", "LOAM_HOME": "/h"}}}}`,
		},
		{
			"a.toml", "[s.\"loam\"]\ncommand='loam' # mine\nargs = ['mcp']\n[s.loam.env]\nA = 'b'\n",
			"[s.\"loam\"]\ncommand=\"/bin/loam\" # mine\nargs = ['mcp']\n[s.loam.env]\nLOAM_HOME = \"/h\"\nA = 'b'\n",
		},
		{
			"a.toml", "[s]\nloam = { command = 'loam', args = ['mcp'], env = { A = 'b' } } # mine\n",
			"[s]\nloam = { command = \"/bin/loam\", args = [\"mcp\"], env = { A = \"b\", LOAM_HOME = \"/h\" } } # mine\n",
		},
	} {
		client := Client{file: fileWith(t, c.file, c.before), servers: "s"}
		client.Register(Launch{Command: "/bin/loam", Home: "/h"}, false)
		holds(t, client.file, c.after)
	}
}

func TestRegisterDropsAHomeThatIsNoLongerSet(t *testing.T) {
	client := Client{file: fileWith(t, "a.toml", ""), servers: "s"}
	client.Register(Launch{Command: "loam", Home: "/h"}, false)
	client.Register(Launch{Command: "loam"}, false)
	holds(t, client.file, "[s.loam]\ncommand = \"loam\"\nargs = [\"mcp\"]\n")
}

func TestAFileThatCannotBeEditedIsLeftAlone(t *testing.T) {
	for _, c := range []struct{ file, text, want string }{
		{"a.json", `{"token": hunter2}`, "it is not valid JSON at line 1, column 11; mend that"},
		{"a.json", strings.Repeat(`["]",`, 10_001), "it is nested too deeply; mend that"},
		{"a.toml", "s.loam = { command = 'old/loam', wait = 1.0 }", "s.loam.command cannot be edited in the form that the file has; change it by hand"},
		{"a.json", `[]`, "it is not a JSON object; mend that"},
		{"a.json", `{"s": []}`, "s is not an object; mend that"},
		{"a.json", "\xff\xfe{\x00}\x00", "it is not UTF-8; save it as that"},
		{"a.json", `{"s": {"loam": {"command": "docker"}}}`, `its server "loam" does not run the loam program; to replace it, run this with --remove first`},
		{"a.toml", "token = hunter2", "it is not valid TOML at line 1, column 9; mend that"},
		{"a.toml", "s = { x = {} }", "s.loam cannot be edited in the form that the file has; change it by hand"},
	} {
		client := Client{file: fileWith(t, c.file, c.text), servers: "s"}
		if got := client.Register(Launch{Command: "loam"}, false)[0].Error; got != c.want {
			t.Errorf("%.80q: got %q, want %q", c.text, got, c.want)
		}
		holds(t, client.file, c.text)
	}
}

func TestHooksAreQuotedAndShareAFileWithOthers(t *testing.T) {
	const before = `{"hooks": {"Stop": [{"hooks": [{"command": "echo loam hook"}, {"command": "A=1 loam hook --agent b"}]}]}}`
	client := Client{file: fileWith(t, "a.json", ""), hooksFile: fileWith(t, "b.json", before), hooks: claudeHooks, servers: "s"}
	client.Register(Launch{Command: "/old/loam", Home: "/old home"}, false)
	client.Register(Launch{Command: "/it's $x/loam"}, false)
	const group = `[{"hooks":[{"type":"command","command":"'/it'\\''s $x/loam' hook","timeout":10}]}]`
	holds(t, client.hooksFile, `{"hooks": {"Stop": [{"hooks": [{"command": "echo loam hook"}, {"command": "A=1 '/it'\\''s $x/loam' hook --agent b"}]}], `+
		`"SessionStart": `+group+`, "UserPromptSubmit": `+group+`, "PostCompact": `+group+
		`, "PreToolUse": [{"matcher":"Edit|MultiEdit|Write|NotebookEdit",`+group[2:]+`}}`)
	client.Remove(false)
	holds(t, client.hooksFile, `{"hooks": {"Stop": [{"hooks": [{"command": "echo loam hook"}]}]}}`)
}

func TestWritingKeepsLinksAndModes(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no modes")
	}
	file := fileWith(t, "dotfile.json", "{}")
	client := Client{file: filepath.Join(filepath.Dir(file), "link.json"), servers: "s"}
	must(t, os.Symlink("dotfile.json", client.file))
	must(t, os.Chmod(file, 0o664))
	client.Register(Launch{Command: "loam"}, false)
	client.Remove(false)
	holds(t, file, "{\n  \"s\": {}\n}")
	if info, _ := os.Stat(file); info.Mode() != 0o664 {
		t.Errorf("the mode is %v", info.Mode())
	}
}

func TestReplaceRefusesAFileThatChangedMeanwhile(t *testing.T) {
	file := fileWith(t, "a.json", "theirs")
	if replace(file, "before", "ours", personal) == nil {
		t.Error("there was no error")
	}
	holds(t, file, "theirs")
}

func TestSaveKeepsCommentsAndHidesTheKey(t *testing.T) {
	file := fileWith(t, "config.yaml", "# mine\r\nserver: 'a #b'  # old\r\napi_key: # none yet\r\nlint:\r\n  user: x\r\n")
	change := Save(file, []Setting{{"server", "http://c", "http://c"}, {"api_key", "k", "(hidden)"}, {"user", "007", "007"}}, false)
	holds(t, file, "# mine\r\nserver: \"http://c\"  # old\r\napi_key: \"k\" # none yet\r\nlint:\r\n  user: x\r\nuser: \"007\"\r\n")
	if diff := cmp.Diff([]string{"+ server = http://c", "+ api_key = (hidden)", "+ user = 007"}, change.Edits); diff != "" {
		t.Error(diff)
	}
	if info, _ := os.Stat(file); info.Mode() != 0o600 && runtime.GOOS != "windows" {
		t.Errorf("the mode is %v", info.Mode())
	}
}

func TestAnEarlierRegistrationGainsTheHookBeforeEdits(t *testing.T) {
	const group = `[{"hooks": [{"command": "$HOME/loam hook"}]}]`
	const before = `{"hooks": {"SessionStart": ` + group + `, "UserPromptSubmit": ` + group + `, "Stop": ` + group +
		`, "PostCompact": ` + group + `}}`
	client := Client{Name: "claude-code", file: fileWith(t, "a.json", ""), hooksFile: fileWith(t, "b.json", before), hooks: claudeHooks, servers: "s"}
	for _, want := range []string{"there is no hook for PreToolUse; run 'loam setup claude-code'", ""} {
		if r, _ := client.inspectHooks(read(client.hooksFile)); r.Warning != want {
			t.Errorf("the warning is %q, want %q", r.Warning, want)
		}
		client.Register(Launch{Command: "loam"}, false)
	}
}
