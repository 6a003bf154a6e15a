package setup

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
)

// A Launch says how clients start Loam.
type Launch struct {
	Command string
	// Home is the LOAM_HOME that they must set, if any.
	Home string
}

// An entry is a server in a client's settings.
type entry struct {
	Type    string            `json:"type,omitempty"`
	Command string            `json:"command"`
	Args    []string          `json:"args"`
	Env     map[string]string `json:"env,omitempty"`
}

func entryOf(value any) (e entry) {
	_ = json.Unmarshal([]byte(compact(value)), &e) // a field of another type stays empty
	return e
}

func (c Client) entryPath() path { return path{c.servers, "loam"} }

// Register adds Loam to the client's files, or brings it up to date there. It keeps the
// arguments and variables that a person has added to the entry.
func (c Client) Register(l Launch, dryRun bool) []Change {
	if c.Project != "" { // the file is shared with other machines
		l = Launch{Command: "loam"}
	}
	return c.change(dryRun, func(d *document) { c.addServer(d, l) }, func(d *document) { addHooks(d, l) })
}

// Remove takes Loam out of the client's files.
func (c Client) Remove(dryRun bool) []Change {
	return c.change(dryRun, func(d *document) { d.remove(c.entryPath()) }, removeHooks)
}

func (c Client) change(dryRun bool, server, hooks func(*document)) []Change {
	mode := personal
	if c.Project != "" {
		mode = shared
	}
	apply := func(file string, edit func(*document)) Change {
		d := read(file)
		edit(d)
		return d.save(c.Name, mode, dryRun)
	}
	changes := []Change{apply(c.file, server)}
	if c.HasHooks() {
		changes = append(changes, apply(c.hooksFile, hooks))
	}
	return changes
}

func (c Client) addServer(d *document, l Launch) {
	at, want := c.entryPath(), entry{Command: l.Command, Args: []string{"mcp"}}
	if c.typed {
		want.Type = "stdio"
	}
	if c.passesFolder {
		want.Args = append(want.Args, "--dir", workspaceFolder)
	}
	if l.Home != "" {
		want.Env = map[string]string{"LOAM_HOME": l.Home}
	}
	if d.get(at) == nil {
		d.set(at, want)
		return
	}
	old := entryOf(d.get(at))
	if old.Command != l.Command && !namesLoam(old.Command) {
		d.err = errors.New(`its server "loam" does not run the loam program; to replace it, run this with --remove first`)
		return
	}
	d.set(at.to("command"), want.Command)
	if !slices.Contains(old.Args, "mcp") || len(old.Args) == 1 {
		d.set(at.to("args"), want.Args)
	}
	home := at.to("env", "LOAM_HOME")
	switch {
	case l.Home != "":
		d.set(home, l.Home)
	case c.Project != "" || d.get(home) == nil: // there is nothing of ours to remove
	case len(old.Env) == 1:
		d.remove(at.to("env"))
	default:
		d.remove(home)
	}
}

// namesLoam reports whether a command runs Loam. It accepts names such as loam.exe and loam-linux-amd64 too.
func namesLoam(command string) bool {
	return strings.HasPrefix(command[strings.LastIndexAny(command, `/\`)+1:], "loam")
}
