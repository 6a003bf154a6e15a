package setup

import (
	_ "embed"
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// pluginSource is OpenCode's plugin, which calls 'loam hook'. OpenCode has no hooks that run commands.
//
//go:embed plugin.js
var pluginSource string

const pluginHeading = "// Loam's plugin for OpenCode."

// pluginLaunch matches the line that says how the plugin starts Loam.
var pluginLaunch = regexp.MustCompile(`(?m)^const launch = (\{.*\})`)

func pluginText(e entry) string {
	launch := map[string]any{"command": e.Command, "env": e.Env}
	return pluginLaunch.ReplaceAllLiteralString(pluginSource, "const launch = "+compact(launch))
}

// readPlugin returns a document that has only text, and is replaced whole.
func readPlugin(file string) *document {
	text, err := contents(file)
	lines := strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n")
	return &document{file: file, original: text, text: lines, err: err}
}

func isPlugin(d *document) bool { return strings.HasPrefix(d.text, pluginHeading) }

func addPlugin(d *document, l Launch) {
	want := pluginText(entry{Command: l.Command, Env: l.variables()})
	switch {
	case d.err != nil || d.text == want:
	case d.text != "" && !isPlugin(d):
		d.err = errors.New("it is not the plugin that setup writes; rename it")
	default:
		d.text = want
		d.edits = append(d.edits, "+ a plugin that runs "+l.Command+" hook --client opencode")
	}
}

func removePlugin(d *document) {
	if isPlugin(d) {
		d.delete()
	}
}

func (c Client) inspectPlugin() (r Registration, registered bool) {
	d := readPlugin(c.pluginFile)
	r = c.registration(d.file)
	r.Hooks = true
	var e entry
	if line := pluginLaunch.FindStringSubmatch(d.text); line != nil {
		e = entryOf(parse("launch.json", line[1]).data)
	}
	if d.text == pluginText(e) {
		r.find(e.Command)
	} else {
		r.Warning = fmt.Sprintf("the plugin is not the one that this version writes; run '%s'", r.Setup)
	}
	return r, isPlugin(d)
}
