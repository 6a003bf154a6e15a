package setup

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// A Registration is Loam's server or hooks in one of a client's files.
type Registration struct {
	Client string `json:"client"`
	File   string `json:"file"`
	Hooks  bool   `json:"hooks,omitempty"`
	// A Problem keeps it from working, and a Warning may not. Each says what to do.
	Problem string `json:"problem,omitempty"`
	Warning string `json:"warning,omitempty"`
	// Setup is the command that writes it again.
	Setup string `json:"-"`
	// Start starts the server as the client would in the folder. It is nil if that must not be done.
	Start *exec.Cmd `json:"-"`
}

// Registrations returns the registrations that apply in dir: the user's, then its project's.
func Registrations(dir string) (found []Registration) {
	top := ProjectOf(dir)
	user, _ := Clients("") // without a home folder there are none
	project, _ := Clients(top)
	hooked := map[string]bool{}
	for _, c := range slices.Concat(user, project) {
		servers := c.inspectServers(top)
		found = append(found, servers...)
		if other, ok := c.sharesHooksWith(); ok && len(servers) == 0 && other.hasServer() {
			continue // the hooks are there for the other client
		}
		r, registered := c.inspectHooksOrPlugin()
		switch {
		case registered:
			if hooked[c.Name] {
				r.Warning = "your own settings have the hooks too, so each is started twice; " +
					"remove one set with 'loam setup " + c.Name + " --remove'"
			}
			r.Warning = cmp.Or(c.AwaitedTrust(dir), r.Warning)
			found = append(found, r)
			hooked[c.Name] = true
		case len(servers) > 0 && servers[0].Problem == "" && !hooked[c.Name]:
			r.Hooks = false
			r.Warning = fmt.Sprintf("there are no hooks, so nothing is briefed or captured; run '%s'", r.Setup)
			found = append(found, r)
		}
	}
	return found
}

func (c Client) inspectServers(top string) (found []Registration) {
	d := read(c.file)
	// The second path is where 'claude mcp add' puts a server by default.
	for _, at := range []path{c.entryPath(), {"projects", filepath.ToSlash(top), c.servers, "loam"}} {
		if value := d.get(at); value != nil {
			found = append(found, c.inspectServer(c.serverOf(value), top))
		}
	}
	hidesTools := c.defaults.AlwaysLoad && d.get(c.entryPath()) != nil && d.get(c.entryPath().to("alwaysLoad")) == nil
	if hidesTools && found[0].Warning == "" {
		found[0].Warning = fmt.Sprintf("the tools are hidden behind the tool search; run '%s'", found[0].Setup)
	}
	return append(found, c.unreadable(d)...)
}

func (c Client) inspectHooksOrPlugin() (r Registration, registered bool) {
	if c.pluginFile != "" {
		return c.inspectPlugin()
	}
	d := read(c.hooksFile)
	if broken := c.unreadable(d); broken != nil && c.hooksFile != c.file {
		return broken[0], true
	}
	return c.inspectHooks(d)
}

func (c Client) registration(file string) Registration {
	r := Registration{Client: c.Name, File: file, Setup: "loam setup " + c.Name}
	if c.Project != "" {
		r.Setup += " --project"
	}
	return r
}

// unreadable reports a file that cannot be read, if it mentions Loam.
func (c Client) unreadable(d *document) []Registration {
	if d.err == nil || !strings.Contains(d.original, "loam") {
		return nil
	}
	r := c.registration(d.file)
	r.Problem = d.err.Error()
	return []Registration{r}
}

// find returns the path of a program, or else notes the problem.
func (r *Registration) find(program string) string {
	found, err := exec.LookPath(program)
	switch {
	case err == nil:
		return found
	case program == "loam":
		r.Problem = "loam is not on the PATH; add its folder"
	default:
		r.Problem = fmt.Sprintf("there is no program %s; run '%s'", program, r.Setup)
	}
	return ""
}

func (c Client) inspectHooks(d *document) (r Registration, registered bool) {
	r = c.registration(d.file)
	r.Hooks = true
	var missing []string
	for _, event := range c.hooks.events {
		found := c.hooks.find(d, event)
		if len(found) == 0 {
			missing = append(missing, event)
		} else if !strings.ContainsAny(found[0].program, "$~") { // only a shell can tell
			r.find(found[0].program)
		}
	}
	if c.allowsRead && !hasRuleFor(d, readOnlyTools[0]) {
		r.Warning = fmt.Sprintf("recall is not allowed, so a headless run refuses it; run '%s'", r.Setup)
	}
	if len(missing) > 0 {
		r.Warning = fmt.Sprintf("there is no hook for %s; run '%s'", strings.Join(missing, ", "), r.Setup)
	}
	if d.get(path{"disableAllHooks"}) == true {
		r.Warning = "disableAllHooks is set, so none of them runs; remove it to let Loam brief and capture"
	}
	return r, len(missing) < len(c.hooks.events)
}

// inherited is all that a server can count on getting from its client's environment.
var inherited = []string{
	"HOME", "PATH", "USER", "LOGNAME", "TMPDIR", "TEMP", "SYSTEMROOT", "USERNAME", "USERPROFILE", "APPDATA", "LOCALAPPDATA",
}

func (c Client) inspectServer(e entry, top string) Registration {
	r := c.registration(c.file)
	home, _ := os.UserHomeDir()
	expand := strings.NewReplacer(workspaceFolder, top, "${userHome}", home, "${HOME}", home).Replace
	if e.Command == "" {
		r.Warning = "not checked, since it has no command"
		return r
	}
	if c.Project != "" && !e.harmless() {
		r.Warning = "not started, since a repository's file may run only 'loam mcp' with a folder, scope or agent; " +
			"read the entry before your client runs it"
		return r
	}
	program := r.find(expand(e.Command))
	if program == "" {
		return r
	}
	r.Start = exec.Command(program)
	for _, arg := range e.Args {
		r.Start.Args = append(r.Start.Args, expand(arg))
	}
	r.Start.Dir = top
	if c.Name == "cursor" { // it may start servers anywhere
		r.Start.Dir = home
	}
	for _, name := range inherited {
		if value, ok := os.LookupEnv(name); ok {
			r.Start.Env = append(r.Start.Env, name+"="+value)
		}
	}
	for name, value := range e.Env {
		r.Start.Env = append(r.Start.Env, name+"="+expand(value))
	}
	return r
}

// harmless reports whether an entry that a stranger may have written is safe to start.
// Any other flag or variable could load code, or send the user's key elsewhere.
func (e entry) harmless() bool {
	self, _ := Self()
	runsLoam := e.Command == "loam" || e.Command == self
	isMCPWithFlags := len(e.Args)%2 == 1 && e.Args[0] == "mcp"
	if !runsLoam || !isMCPWithFlags {
		return false
	}
	for flag := range slices.Chunk(e.Args[1:], 2) {
		if !slices.Contains([]string{"--dir", "--scope", "--agent"}, flag[0]) {
			return false
		}
	}
	for name := range e.Env {
		if name != "LOAM_SCOPE" && name != "LOAM_AGENT" {
			return false
		}
	}
	return true
}
