// Package setup registers Loam in the settings files of coding agents, and reads
// the registrations back. It changes only the bytes of Loam's own entries.
package setup

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

// workspaceFolder is what Cursor and VS Code replace with the folder that is open.
const workspaceFolder = "${workspaceFolder}"

// Names are the names of the clients that [Clients] returns.
var Names = []string{"claude-code", "cursor", "codex", "gemini", "copilot", "vscode", "opencode"}

// A Client is a coding agent's settings, for either the user or one project.
type Client struct {
	Name string
	// Title is the name that its makers use.
	Title string
	// Project is the folder whose settings these are, or "" for the user's.
	Project string
	// Transcripts is the folder or database of past conversations, if Loam can import them.
	Transcripts string

	program, folder string // if either exists, the client is installed
	conversations   string // the pattern of a conversation's file within Transcripts, or "" for a database

	file         string
	servers      string // the key under which file lists the MCP servers
	defaults     entry  // what the server's entry has besides its command
	passesFolder bool   // it expands workspaceFolder
	listsCommand bool   // an entry has the program and its arguments in one list

	hooksFile  string // may be the same as file
	hooks      hookFormat
	allowsRead bool   // hooksFile also holds the permissions for tools
	pluginFile string // in place of hooksFile
}

// Clients returns every client's settings for a project, or the user's if project is "".
func Clients(project string) ([]Client, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return nil, fmt.Errorf("cannot find the clients' settings (%w); set HOME", err)
	}
	if project != "" && sameFile(project, home) {
		return nil, fmt.Errorf("%s is your home folder, not a project; run this in a project's folder", project)
	}
	join := filepath.Join
	userOrProject := func(user, inProject string) string {
		if project == "" {
			return user
		}
		return join(project, inProject)
	}
	apps, _ := os.UserConfigDir()
	claudeDir := os.Getenv("CLAUDE_CONFIG_DIR")
	claude := cmp.Or(claudeDir, join(home, ".claude"))
	cursor := join(home, ".cursor")
	codex := cmp.Or(os.Getenv("CODEX_HOME"), join(home, ".codex"))
	gemini := join(cmp.Or(os.Getenv("GEMINI_CLI_HOME"), home), ".gemini")
	code := join(cmp.Or(apps, join(home, ".config")), "Code", "User")
	copilot := cmp.Or(os.Getenv("COPILOT_HOME"), join(home, ".copilot"))
	opencode := join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), join(home, ".config")), "opencode")
	opencodeData := join(cmp.Or(os.Getenv("XDG_DATA_HOME"), join(home, ".local", "share")), "opencode")
	opencodeFile := userOrProject(join(opencode, "opencode.json"), "opencode.json")
	if withComments := opencodeFile + "c"; exists(withComments) && read(opencodeFile).get(path{"mcp", "loam"}) == nil {
		opencodeFile = withComments
	}
	geminiFile := userOrProject(join(gemini, "settings.json"), ".gemini/settings.json")

	clients := []Client{
		{
			Name: "claude-code", Title: "Claude Code", program: "claude", folder: claude,
			file:    userOrProject(join(cmp.Or(claudeDir, home), ".claude.json"), ".mcp.json"),
			servers: "mcpServers", defaults: entry{Type: "stdio", AlwaysLoad: true},
			hooksFile: userOrProject(join(claude, "settings.json"), ".claude/settings.json"),
			hooks:     claudeHooks, allowsRead: true,
			Transcripts: join(claude, "projects"), conversations: "*/*.jsonl",
		},
		{
			Name: "cursor", Title: "Cursor", program: "cursor", folder: cursor,
			file: userOrProject(join(cursor, "mcp.json"), ".cursor/mcp.json"), servers: "mcpServers", passesFolder: true,
			hooksFile: userOrProject(join(cursor, "hooks.json"), ".cursor/hooks.json"), hooks: cursorHooks,
		},
		{
			Name: "codex", Title: "Codex", program: "codex", folder: codex,
			file: userOrProject(join(codex, "config.toml"), ".codex/config.toml"), servers: "mcp_servers",
			hooksFile: userOrProject(join(codex, "hooks.json"), ".codex/hooks.json"), hooks: codexHooks,
			Transcripts: join(codex, "sessions"), conversations: "*/*/*/rollout-*.jsonl",
		},
		{
			Name: "gemini", Title: "Gemini CLI", program: "gemini", folder: gemini,
			file: geminiFile, servers: "mcpServers",
			hooksFile: geminiFile, hooks: geminiHooks,
			Transcripts: join(gemini, "tmp"), conversations: "*/chats/session-*.jsonl",
		},
		{
			Name: "copilot", Title: "Copilot CLI", program: "copilot", folder: copilot,
			file:    userOrProject(join(copilot, "mcp-config.json"), ".github/mcp.json"),
			servers: "mcpServers", defaults: entry{Type: "local", Tools: []string{"*"}},
			hooksFile: userOrProject(join(copilot, "hooks", "loam.json"), ".github/hooks/loam.json"), hooks: copilotHooks,
			Transcripts: join(copilot, "session-state"), conversations: "*/events.jsonl",
		},
		{
			Name: "vscode", Title: "VS Code", program: "code", folder: code,
			file: userOrProject(join(code, "mcp.json"), ".vscode/mcp.json"), servers: "servers", defaults: entry{Type: "stdio"},
			// A user's entry must also start in a window with no folder, so it relies on MCP roots.
			passesFolder: project != "",
			hooksFile:    userOrProject(join(home, ".copilot", "hooks", "loam.json"), ".github/hooks/loam.json"),
			hooks:        copilotHooks,
		},
		{
			Name: "opencode", Title: "OpenCode", program: "opencode", folder: opencode,
			file: opencodeFile, servers: "mcp", defaults: entry{Type: "local"}, listsCommand: true,
			pluginFile:  userOrProject(join(opencode, "plugins", "loam.js"), ".opencode/plugins/loam.js"),
			Transcripts: join(opencodeData, "opencode.db"),
		},
	}
	for i := range clients {
		clients[i].Project = project
	}
	return clients, nil
}

// Installed reports whether the client's program is on the PATH, or the user has its folder.
func (c Client) Installed() bool {
	_, noProgram := exec.LookPath(c.program)
	if noProgram == nil {
		return true
	}
	if c.Name == "copilot" { // setting up VS Code makes the folder too, for its hooks
		entries, _ := os.ReadDir(c.folder)
		return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() != "hooks" })
	}
	return exists(c.folder)
}

// PastConversations reports whether there are transcripts to import, and how many. For a database, the number is 0.
func (c Client) PastConversations() (count int, found bool) {
	if c.conversations == "" {
		return 0, exists(c.Transcripts)
	}
	files, _ := fs.Glob(os.DirFS(c.Transcripts), c.conversations)
	return len(files), len(files) > 0
}

func exists(file string) bool {
	_, err := os.Stat(file)
	return err == nil
}

// ProjectOf returns the top of the repository that holds dir, or else dir.
func ProjectOf(dir string) string {
	home, _ := os.UserHomeDir()
	for top, last := dir, ""; top != last && top != home; top, last = filepath.Dir(top), top {
		if _, err := os.Stat(filepath.Join(top, ".git")); err == nil {
			return top
		}
	}
	return dir
}

// Self returns the absolute path of this program. It prefers the one on the PATH,
// where a package manager keeps a link that outlives upgrades.
func Self() (string, error) {
	self, err := os.Executable()
	if linked, _ := exec.LookPath("loam"); filepath.IsAbs(linked) && sameFile(linked, self) {
		return linked, nil
	}
	return self, err
}

func sameFile(a, b string) bool {
	x, errX := os.Stat(a)
	y, errY := os.Stat(b)
	return errX == nil && errY == nil && os.SameFile(x, y)
}
