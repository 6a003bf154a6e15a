// Package setup registers Loam in the settings files of coding agents, and reads
// the registrations back. It changes only the bytes of Loam's own entries.
package setup

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// workspaceFolder is what Cursor and VS Code replace with the folder that is open.
const workspaceFolder = "${workspaceFolder}"

// Names are the names of the clients that [Clients] returns.
var Names = []string{"claude-code", "cursor", "codex", "gemini", "vscode"}

// A Client is a coding agent's settings, for either the user or one project.
type Client struct {
	Name string
	// Project is the folder whose settings these are, or "" for the user's.
	Project string
	// Transcripts is the folder of past conversations, if Loam can import them.
	Transcripts string

	program, folder string // if either exists, the client is installed
	file, hooksFile string
	servers         string // the key under which file lists the MCP servers
	typed           bool   // an entry says "type": "stdio"
	passesFolder    bool   // it expands workspaceFolder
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

	clients := []Client{
		{
			Name: "claude-code", program: "claude", folder: claude, servers: "mcpServers", typed: true,
			file:        userOrProject(join(cmp.Or(claudeDir, home), ".claude.json"), ".mcp.json"),
			hooksFile:   userOrProject(join(claude, "settings.json"), ".claude/settings.json"),
			Transcripts: join(claude, "projects"),
		},
		{
			Name: "cursor", program: "cursor", folder: cursor, servers: "mcpServers", passesFolder: true,
			file: userOrProject(join(cursor, "mcp.json"), ".cursor/mcp.json"),
		},
		{
			Name: "codex", program: "codex", folder: codex, servers: "mcp_servers",
			file: userOrProject(join(codex, "config.toml"), ".codex/config.toml"),
		},
		{
			Name: "gemini", program: "gemini", folder: gemini, servers: "mcpServers",
			file: userOrProject(join(gemini, "settings.json"), ".gemini/settings.json"),
		},
		{
			Name: "vscode", program: "code", folder: code, servers: "servers", typed: true,
			file: userOrProject(join(code, "mcp.json"), ".vscode/mcp.json"),
			// A user's entry must also start in a window with no folder, so it relies on MCP roots.
			passesFolder: project != "",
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
	_, noFolder := os.Stat(c.folder)
	return noProgram == nil || noFolder == nil
}

// HasHooks reports whether registering the client also registers hooks.
func (c Client) HasHooks() bool { return c.hooksFile != "" }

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
