package setup

import (
	"path/filepath"
	"slices"
	"strings"
)

const hookSeconds = 10

// A hookFormat is the way in which a client's file lists hooks.
type hookFormat struct {
	// client is the value of the hook's flag --client. Claude Code's hooks have none, because other
	// clients run them too, and a bare 'loam hook' works out which one is calling.
	client   string
	events   []string
	matchers map[string]string // the tools that an event's hook runs for
	timeout  handler           // only its timeout is set, in the client's key and unit

	flat       bool // the file has a version, and an event lists handlers and not groups of them
	namesShell bool // a handler must say that it is written for PowerShell
	ownFile    bool // the file is named after Loam, and is deleted with its last hook
}

var (
	claudeHooks = hookFormat{
		events:   []string{"SessionStart", "UserPromptSubmit", "Stop", "PostCompact", "PreToolUse"},
		matchers: map[string]string{"PreToolUse": "Edit|MultiEdit|Write|NotebookEdit"},
		timeout:  handler{Timeout: hookSeconds}, namesShell: true,
	}
	codexHooks = hookFormat{
		client: "codex", events: []string{"SessionStart", "UserPromptSubmit", "Stop", "PostCompact"},
		timeout: handler{Timeout: hookSeconds},
	}
	geminiHooks = hookFormat{
		client: "gemini", events: []string{"SessionStart", "BeforeAgent", "AfterAgent"},
		timeout: handler{Timeout: hookSeconds * 1000},
	}
	cursorHooks = hookFormat{
		client: "cursor", events: []string{"sessionStart", "beforeSubmitPrompt", "afterAgentResponse"},
		timeout: handler{Timeout: hookSeconds}, flat: true,
	}
	// copilotHooks serves VS Code too. Both run every file in the same folder, and Copilot CLI keeps
	// the output of only the last hook, so they must share one.
	copilotHooks = hookFormat{
		client: "copilot", events: []string{"SessionStart", "UserPromptSubmit", "Stop"},
		timeout: handler{TimeoutSec: hookSeconds}, flat: true, ownFile: true,
	}
)

type handler struct {
	Type       string `json:"type"`
	Command    string `json:"command"`
	Shell      string `json:"shell,omitempty"`
	Timeout    int    `json:"timeout,omitempty"`
	TimeoutSec int    `json:"timeoutSec,omitempty"`
}

type handlerGroup struct {
	Matcher string    `json:"matcher,omitempty"`
	Hooks   []handler `json:"hooks"`
}

// A hook is a handler in a client's settings that runs 'loam hook'.
// It is at hooks.<event>.<group>.hooks.<index>, or in a flat file at hooks.<event>.<index>.
type hook struct {
	at path
	commandLine
}

// handlersOf returns the paths of all of an event's handlers.
func (f hookFormat) handlersOf(d *document, event string) []path {
	listed := d.itemsAt(path{"hooks", event})
	if f.flat {
		return listed
	}
	var handlers []path
	for _, group := range listed {
		handlers = append(handlers, d.itemsAt(group.to("hooks"))...)
	}
	return handlers
}

// find returns Loam's hooks for an event.
func (f hookFormat) find(d *document, event string) (found []hook) {
	self, _ := Self()
	for _, at := range f.handlersOf(d, event) {
		line, ok := parseCommandLine(entryOf(d.get(at)).Command)
		if ok && (namesLoam(line.program) || line.program == filepath.ToSlash(self)) {
			found = append(found, hook{at, line})
		}
	}
	return found
}

// add gives each event a hook, and brings those that exist up to date.
func (f hookFormat) add(d *document, l Launch) {
	if f.flat && d.get(path{"version"}) == nil {
		d.set(path{"version"}, 1)
	}
	for _, event := range f.events {
		found := f.find(d, event)
		for _, h := range found {
			f.update(d, h, l)
		}
		if len(found) > 0 {
			continue
		}
		added := f.handler(commandLine{}, l)
		end := path{"hooks", event, len(d.itemsAt(path{"hooks", event}))}
		if f.flat {
			d.set(end, added)
		} else {
			d.set(end, handlerGroup{f.matchers[event], []handler{added}})
		}
	}
}

// handler returns a handler that runs l, with the variables and flags of an old command.
func (f hookFormat) handler(old commandLine, l Launch) handler {
	if f.client != "" && !strings.Contains(old.flags, "--client") {
		old.flags = " --client " + f.client + old.flags
	}
	command, writtenFor := old.launching(l)
	h := f.timeout
	h.Type = "command"
	h.Command = command
	if f.namesShell && writtenFor == powerShell {
		h.Shell = "powershell"
	}
	return h
}

func (f hookFormat) update(d *document, h hook, l Launch) {
	want := f.handler(h.commandLine, l)
	d.edit(h.at.to("command"), want.Command, "+ "+h.at.String()+" runs "+l.Command)
	switch {
	case want.Shell != "":
		d.set(h.at.to("shell"), want.Shell)
	case f.namesShell && h.shell == powerShell:
		d.remove(h.at.to("shell"))
	}
}

// remove removes Loam's hooks, and the lists and objects that held nothing else.
func (f hookFormat) remove(d *document) {
	for _, event := range f.events {
		for _, h := range slices.Backward(f.find(d, event)) {
			d.remove(f.outermostHolder(d, h))
			if d.err != nil {
				return
			}
		}
	}
	if f.ownFile && compact(d.data) == `{"hooks":{},"version":1}` {
		d.delete()
	}
}

// outermostHolder returns the path of the largest part of the settings that holds no hook but h.
func (f hookFormat) outermostHolder(d *document, h hook) path {
	allEvents := h.at[:1]
	event := h.at[:2]
	listed := h.at[:3] // a group, or in a flat file the hook itself
	switch {
	case !f.flat && len(d.itemsAt(listed.to("hooks"))) > 1:
		return h.at
	case len(d.itemsAt(event)) > 1:
		return listed
	case f.flat || len(d.get(allEvents).(map[string]any)) > 1: // a flat file must keep its key "hooks"
		return event
	}
	return allEvents
}
