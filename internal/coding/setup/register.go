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

	shell shell // of the hooks' commands
}

func (l Launch) variables() map[string]string {
	if l.Home == "" {
		return nil
	}
	return map[string]string{"LOAM_HOME": l.Home}
}

// An entry is a server in a client's settings.
type entry struct {
	Type    string            `json:"type,omitempty"`
	Command string            `json:"command"`
	Args    []string          `json:"args"`
	Env     map[string]string `json:"env,omitempty"`
	// AlwaysLoad keeps Claude Code from hiding the tools behind its tool search.
	AlwaysLoad bool `json:"alwaysLoad,omitempty"`
	// Tools are those that Copilot CLI shows to the model.
	Tools []string `json:"tools,omitempty"`
}

// A listedEntry is an entry in OpenCode's form.
type listedEntry struct {
	Type    string            `json:"type"`
	Command []string          `json:"command"`
	Env     map[string]string `json:"environment,omitempty"`
}

// serverOf reads an entry in the client's form.
func (c Client) serverOf(value any) entry {
	if !c.listsCommand {
		return entryOf(value)
	}
	var listed listedEntry
	_ = json.Unmarshal([]byte(compact(value)), &listed) // a field of another type stays empty
	if len(listed.Command) == 0 {
		return entry{}
	}
	return entry{Command: listed.Command[0], Args: listed.Command[1:], Env: listed.Env}
}

func entryOf(value any) (e entry) {
	_ = json.Unmarshal([]byte(compact(value)), &e) // a field of another type stays empty
	return e
}

func (c Client) entryPath() path { return path{c.servers, "loam"} }

// Register adds Loam to the client's files, or brings it up to date there. It keeps the
// arguments and variables that a person has added to the entry.
func (c Client) Register(l Launch, dryRun bool) []Change {
	l.shell = systemShell()
	if c.Project != "" { // the file is shared with other machines
		l = Launch{Command: "loam"}
	}
	return c.change(dryRun, fileEdits{
		server: func(d *document) { c.addServer(d, l) },
		plugin: func(d *document) { addPlugin(d, l) },
		hooks: func(d *document) {
			c.hooks.add(d, l)
			if c.allowsRead {
				allowReading(d)
			}
		},
	})
}

// Remove takes Loam out of the client's files. A file of hooks that another client shares
// stays if that client is set up, unless it is among those that are also being removed.
func (c Client) Remove(dryRun bool, alsoRemoved ...Client) []Change {
	if other, ok := c.sharesHooksWith(); ok && other.hasServer() {
		if !slices.ContainsFunc(alsoRemoved, func(r Client) bool { return r.Name == other.Name }) {
			c.hooksFile = ""
		}
	}
	return c.change(dryRun, fileEdits{
		server: func(d *document) { d.remove(c.entryPath()) },
		plugin: removePlugin,
		hooks: func(d *document) {
			c.hooks.remove(d)
			if c.allowsRead {
				revokeReading(d)
			}
		},
	})
}

// sharesHooksWith returns the other client that runs the hooks in c's file, if there is one.
func (c Client) sharesHooksWith() (Client, bool) {
	all, _ := Clients(c.Project)
	for _, other := range all {
		if other.Name != c.Name && c.hooksFile != "" && other.hooksFile == c.hooksFile {
			return other, true
		}
	}
	return Client{}, false
}

func (c Client) hasServer() bool { return read(c.file).get(c.entryPath()) != nil }

// fileEdits has an edit for each kind of file that a client may have.
type fileEdits struct{ server, hooks, plugin func(*document) }

func (c Client) change(dryRun bool, edit fileEdits) []Change {
	mode := personal
	if c.Project != "" {
		mode = shared
	}
	settings := read(c.file)
	edit.server(settings)
	documents := []*document{settings}
	switch {
	case c.hooksFile == c.file:
		edit.hooks(settings)
	case c.hooksFile != "":
		hooks := read(c.hooksFile)
		edit.hooks(hooks)
		documents = append(documents, hooks)
	case c.pluginFile != "":
		plugin := readPlugin(c.pluginFile)
		edit.plugin(plugin)
		documents = append(documents, plugin)
	}
	var changes []Change
	for _, d := range documents {
		changes = append(changes, d.save(c.Name, mode, dryRun))
	}
	return changes
}

func (c Client) addServer(d *document, l Launch) {
	want := c.defaults
	want.Command = l.Command
	want.Args = []string{"mcp"}
	want.Env = l.variables()
	if c.passesFolder {
		want.Args = append(want.Args, "--dir", workspaceFolder)
	}
	switch at := c.entryPath(); {
	case d.get(at) != nil:
		c.updateServer(d, want, l)
	case c.listsCommand:
		d.set(at, listedEntry{want.Type, append([]string{want.Command}, want.Args...), want.Env})
	default:
		d.set(at, want)
	}
}

func (c Client) updateServer(d *document, want entry, l Launch) {
	at := c.entryPath()
	old := c.serverOf(d.get(at))
	if old.Command != l.Command && !namesLoam(old.Command) {
		d.err = errors.New(`its server "loam" does not run the loam program; to replace it, run this with --remove first`)
		return
	}
	hasOwnArgs := slices.Contains(old.Args, "mcp") && len(old.Args) > 1
	variables := at.to("env")
	switch {
	case c.listsCommand && hasOwnArgs:
		variables = at.to("environment")
		d.set(at.to("command", 0), want.Command)
	case c.listsCommand:
		variables = at.to("environment")
		d.set(at.to("command"), append([]string{want.Command}, want.Args...))
	case hasOwnArgs:
		d.set(at.to("command"), want.Command)
	default:
		d.set(at.to("command"), want.Command)
		d.set(at.to("args"), want.Args)
	}
	if want.AlwaysLoad && d.get(at.to("alwaysLoad")) == nil {
		d.set(at.to("alwaysLoad"), true)
	}
	home := variables.to("LOAM_HOME")
	switch {
	case l.Home != "":
		d.set(home, l.Home)
	case c.Project != "" || d.get(home) == nil: // there is nothing of ours to remove
	case len(old.Env) == 1:
		d.remove(variables)
	default:
		d.remove(home)
	}
}

// namesLoam reports whether a command runs Loam. It accepts names such as loam.exe and loam-linux-amd64 too.
func namesLoam(command string) bool {
	return strings.HasPrefix(command[strings.LastIndexAny(command, `/\`)+1:], "loam")
}
