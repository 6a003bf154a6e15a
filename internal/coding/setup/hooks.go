package setup

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var hookEvents = []string{"SessionStart", "UserPromptSubmit", "Stop", "PostCompact", "PreToolUse"}

// hookMatchers names the tools that an event's hook runs for.
var hookMatchers = map[string]string{"PreToolUse": "Edit|MultiEdit|Write|NotebookEdit"}

const (
	hookSeconds = 10
	shellPiece  = `'[^']*'|"[^"]*"|\\.`
	shellWord   = `(?:` + shellPiece + `|[^\s'"\\])+`
)

var (
	hookCommand  = regexp.MustCompile(`^(?:LOAM_HOME=` + shellWord + ` +)?((?:\w+=` + shellWord + ` +)*)(` + shellWord + `) +hook( .*)?$`)
	quotedPiece  = regexp.MustCompile(shellPiece)
	needsNoQuote = regexp.MustCompile(`^[\w/.:@+-]+$`)
)

// Quote returns a path as one word for a POSIX shell, which runs hooks on Windows too.
func Quote(path string) string {
	path = filepath.ToSlash(path)
	if needsNoQuote.MatchString(path) {
		return path
	}
	return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
}

func unquote(word string) string {
	return quotedPiece.ReplaceAllStringFunc(word, func(piece string) string {
		if piece[0] == '\\' {
			return piece[1:]
		}
		return piece[1 : len(piece)-1]
	})
}

// A hook is a command in Claude Code's settings that runs 'loam hook'.
type hook struct {
	at            path
	program       string
	before, after string // variables and flags that a person has added
}

func hooksFor(d *document, event string) (found []hook) {
	self, _ := Self()
	groups, _ := d.get(path{"hooks", event}).([]any)
	for g, group := range groups {
		list, _ := path{"hooks"}.in(group).([]any)
		for i, h := range list {
			parts := hookCommand.FindStringSubmatch(entryOf(h).Command)
			if parts == nil {
				continue
			}
			if program := unquote(parts[2]); namesLoam(program) || program == filepath.ToSlash(self) {
				found = append(found, hook{path{"hooks", event, g, "hooks", i}, program, parts[1], parts[3]})
			}
		}
	}
	return found
}

func addHooks(d *document, l Launch) {
	command := func(h hook) string {
		if l.Home != "" {
			h.before = "LOAM_HOME=" + Quote(l.Home) + " " + h.before
		}
		return h.before + Quote(l.Command) + " hook" + h.after
	}
	type handler struct {
		Type    string `json:"type"`
		Command string `json:"command"`
		Timeout int    `json:"timeout"`
	}
	type group struct {
		Matcher string    `json:"matcher,omitempty"`
		Hooks   []handler `json:"hooks"`
	}
	for _, event := range hookEvents {
		found := hooksFor(d, event)
		for _, h := range found {
			d.edit(h.at.to("command"), command(h), "+ "+h.at.String()+" runs "+l.Command)
		}
		if len(found) == 0 {
			groups, _ := d.get(path{"hooks", event}).([]any)
			d.set(path{"hooks", event, len(groups)}, group{hookMatchers[event], []handler{{"command", command(hook{}), hookSeconds}}})
		}
	}
}

// removeHooks removes Loam's hooks, and the lists and objects that held nothing else.
func removeHooks(d *document) {
	for _, event := range hookEvents {
		for _, h := range slices.Backward(hooksFor(d, event)) {
			d.remove(outermostHolder(d, h))
			if d.err != nil {
				return
			}
		}
	}
}

// outermostHolder returns the path of the largest part of the settings that holds no hook but h.
func outermostHolder(d *document, h hook) path {
	// A hook is at hooks.<event>.<group>.hooks.<index>.
	allEvents := h.at[:1]
	event := h.at[:2]
	group := h.at[:3]
	switch {
	case len(d.get(group.to("hooks")).([]any)) > 1:
		return h.at
	case len(d.get(event).([]any)) > 1:
		return group
	case len(d.get(allEvents).(map[string]any)) > 1:
		return event
	}
	return allEvents
}
