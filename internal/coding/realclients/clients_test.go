//go:build clients

package realclients

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
)

// A client is a coding client that can run without a terminal.
type client struct {
	// name is what loam setup calls it.
	name string
	// command is followed by the prompt.
	command []string
	// transcripts is their folder, within the home.
	transcripts string
	// configure points the client at the mock model, before Loam is set up.
	configure func(*user)
	// trust grants what a user would after setup. It may be nil.
	trust func(*user)
}

var (
	claudeCode = client{
		name: "claude-code", command: []string{"claude", "--permission-mode", "acceptEdits", "-p"}, transcripts: ".claude/projects",
		configure: configureClaudeCode,
	}
	codex = client{
		name: "codex", command: []string{"codex", "exec"}, transcripts: ".codex/sessions",
		configure: configureCodex, trust: trustCodexHooks,
	}
	gemini = client{
		name: "gemini", command: []string{"gemini", "-m", "mock", "-p"}, transcripts: ".gemini/tmp",
		configure: configureGemini, trust: trustGemini,
	}
	copilot = client{
		name: "copilot", command: []string{"copilot", "-p"}, transcripts: ".copilot/session-state",
		configure: configureCopilot,
	}
	openCode = client{
		name: "opencode", command: []string{"opencode", "run"}, transcripts: ".local/share/opencode",
		configure: configureOpenCode,
	}

	clients = []client{claudeCode, codex, gemini, copilot, openCode}
)

func configureClaudeCode(u *user) {
	u.env = append(u.env, "ANTHROPIC_BASE_URL="+u.model.url, "ANTHROPIC_API_KEY=mock",
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "CLAUDE_CODE_TMPDIR="+filepath.Join(u.home, "tmp"))
}

func configureCodex(u *user) {
	u.write(".codex/config.toml", fmt.Sprintf(`model = "mock"
model_provider = "mock"

[model_providers.mock]
name = "mock"
base_url = "%s/v1"
wire_api = "responses"
`, u.model.url))
}

// trustCodexHooks saves the hash of each hook as trusted.
func trustCodexHooks(u *user) {
	config := u.read(".codex/config.toml")
	for _, hook := range listCodexHooks(u) {
		config += fmt.Sprintf("\n[hooks.state.%q]\ntrusted_hash = %q\n", hook.Key, hook.CurrentHash)
	}
	u.write(".codex/config.toml", config)
}

type codexHook struct{ Key, CurrentHash string }

// listCodexHooks asks Codex's app server which hooks it has found.
func listCodexHooks(u *user) []codexHook {
	server := u.command(clientProgram("codex"), "app-server")
	input, err := server.StdinPipe()
	u.must(err)
	output, err := server.StdoutPipe()
	u.must(err)
	u.must(server.Start())
	defer func() {
		u.must(input.Close())
		u.must(server.Wait())
	}()

	requests := json.NewEncoder(input)
	caller := object{"name": "test", "version": "1"}
	u.must(requests.Encode(object{"id": 1, "method": "initialize", "params": object{"clientInfo": caller}}))
	u.must(requests.Encode(object{"method": "initialized"}))
	u.must(requests.Encode(object{"id": 2, "method": "hooks/list", "params": object{"cwds": []string{u.repo}}}))
	for lines := bufio.NewScanner(output); lines.Scan(); {
		var answer struct {
			ID     int
			Result struct{ Data []struct{ Hooks []codexHook } }
		}
		u.must(json.Unmarshal(lines.Bytes(), &answer))
		if answer.ID != 2 {
			continue
		}
		if len(answer.Result.Data) == 0 || len(answer.Result.Data[0].Hooks) == 0 {
			u.Fatalf("Codex found no hooks: %s", lines.Text())
		}
		return answer.Result.Data[0].Hooks
	}
	u.Fatal("Codex's app server ended without listing its hooks")
	return nil
}

func configureGemini(u *user) {
	u.env = append(u.env, "GOOGLE_GEMINI_BASE_URL="+u.model.url, "GEMINI_API_KEY=mock")
	u.write(".gemini/settings.json", encode(object{
		"security": object{"auth": object{"selectedType": "gemini-api-key"}},
		"privacy":  object{"usageStatisticsEnabled": false},
	}))
}

// trustGemini trusts the folder, and Loam's server, whose tools a headless Gemini CLI would leave out.
func trustGemini(u *user) {
	var settings object
	u.must(json.Unmarshal([]byte(u.read(".gemini/settings.json")), &settings))
	settings["mcpServers"].(object)["loam"].(object)["trust"] = true
	u.write(".gemini/settings.json", encode(settings))
	u.write(".gemini/trustedFolders.json", encode(object{u.repo: "TRUST_FOLDER"}))
}

func configureCopilot(u *user) {
	u.env = append(u.env, "COPILOT_OFFLINE=true", "COPILOT_PROVIDER_BASE_URL="+u.model.url+"/v1", "COPILOT_MODEL=mock")
	u.write(".copilot/config.json", encode(object{"trustedFolders": []string{u.repo}}))
}

func configureOpenCode(u *user) {
	u.env = append(u.env, "OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_AUTOUPDATE=1")
	u.write(".config/opencode/opencode.json", encode(object{
		"model": "mock/mock",
		"provider": object{"mock": object{
			"npm":     "@ai-sdk/openai-compatible",
			"options": object{"baseURL": u.model.url + "/v1"},
			"models":  object{"mock": object{}},
		}},
	}))
	// OpenCode would download its plugin package if it did not find it here.
	for _, name := range []string{"node_modules", "package.json", "package-lock.json"} {
		u.must(os.Symlink(filepath.Join(os.Getenv("LOAM_TEST_CLIENTS"), name), filepath.Join(u.home, ".config/opencode", name)))
	}
}
