package setup

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"
)

// rest prints what is not at any of the paths.
func rest(data any, paths []path) string {
	for _, at := range paths {
		data = without(data, at)
	}
	return fmt.Sprintf("%#v", data)
}

// edited checks that edit, unless it refuses, changes only what lies at the paths, and
// that it has nothing to do a second time. It returns nil if edit refuses.
func edited(t *testing.T, name, text string, edit func(*document), paths ...path) *document {
	t.Helper()
	d := parse(name, text)
	before := rest(d.data, paths)
	if edit(d); d.err != nil {
		return nil
	}
	again := parse(name, d.bom+d.text)
	if after := rest(again.data, paths); after != before || utf8.ValidString(text) && !utf8.ValidString(d.text) {
		t.Fatalf("%q became %q\n%s\n%s", text, d.text, before, after)
	}
	if edit(again); again.err != nil || len(again.edits) > 0 {
		t.Fatalf("%q became %q, and then needs %q, %v", text, d.text, again.edits, again.err)
	}
	return again
}

func fuzzServer(f *testing.F, name string, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed, "/it's a \"home\"")
		f.Add(seed, "")
	}
	c := Client{servers: "s", defaults: entry{Type: "stdio"}}
	f.Fuzz(func(t *testing.T, text, home string) {
		remove := func(d *document) { d.remove(c.entryPath()) }
		edited(t, name, text, remove, c.entryPath())

		// Of an entry that is there, only these are Loam's to change.
		own := []path{{"s", "loam", "command"}, {"s", "loam", "args"}, {"s", "loam", "type"}, {"s", "loam", "env", "LOAM_HOME"}}
		d := edited(t, name, text, func(d *document) { c.addServer(d, Launch{Command: "/bin/loam", Home: home}) }, own...)
		if d == nil {
			return
		}
		if got := d.get(own[0]); got != "/bin/loam" {
			t.Fatalf("%q runs %v", d.text, got)
		}
		if json.Valid([]byte(text)) && name == "a.json" && !json.Valid([]byte(d.text)) {
			t.Fatalf("%q is no longer strict JSON", d.text)
		}
		if d = edited(t, name, d.text, remove, c.entryPath()); d != nil && parse(name, text).get(c.entryPath()) == nil && !strings.Contains(text, "loam") {
			if got, want := len(comment.FindAllString(d.text, -1)), len(comment.FindAllString(text, -1)); got < want {
				t.Fatalf("%q lost a comment: %q", text, d.text)
			}
		}
	})
}

var comment = regexp.MustCompile(`//|/\*|#`)

func FuzzJSONServer(f *testing.F) {
	fuzzServer(f, "a.json", "", `{"s": null}`, "\ufeff{\r\n\t\"s\": {\r\n\t\t\"x\": 1e3, // mine \r\n\t},\r\n} // end",
		`{"a": [1], "s": {"loam": {"command": "loam", /* mine */ "args": ["mcp", "-x"], "env": {"LOAM_HOME": "b", "N": 1}}, "z": {}}}`)
}

func FuzzTOMLServer(f *testing.F) {
	fuzzServer(f, "a.toml", "", "a = '''\n[s.loam]\n''' # mine\r\n[[b]]\nc = 1979-05-27",
		"[s.\"loam\"]\ncommand='loam' # mine\nargs = [\n'mcp',\n]\n[s.loam.env]\nA = 'b'\n[s.x]\ny.z = 1",
		"[s]\nloam = { command = 'loam', wait = 1.0, on = 1979-05-27, env = { A = 'b' } } # mine\n", "s.loam.command = 'loam'\ns.x = 1")
}

func FuzzHooks(f *testing.F) {
	f.Add(`{"a": 1, "hooks": {"Stop": [{"hooks": [{"command": "echo loam hook"}, {"command": "A=1 loam hook --agent b"}]}], "Other": []}}`, "/it's $x")
	f.Add("{\n  \"hooks\": {\n    \"Stop\": [{\"matcher\": \"\", \"hooks\": [{\"command\": \"loam hook\"},]}], // mine\n  }\n}", "")
	var own []path
	for _, event := range claudeHooks.events {
		own = append(own, path{"hooks", event})
	}
	others := func(d *document) (found []string) {
		for _, event := range claudeHooks.events {
			ours := map[string]bool{}
			for _, h := range claudeHooks.find(d, event) {
				ours[h.at.String()] = true
			}
			groups, _ := d.get(path{"hooks", event}).([]any)
			for g, group := range groups {
				list, _ := path{"hooks"}.in(group).([]any)
				for i, h := range list {
					if !ours[path{"hooks", event, g, "hooks", i}.String()] {
						found = append(found, compact(h))
					}
				}
			}
		}
		return found
	}
	f.Fuzz(func(t *testing.T, text, home string) {
		want := fmt.Sprint(others(parse("a.json", text)))
		for _, edit := range []func(*document){claudeHooks.remove, func(d *document) { claudeHooks.add(d, Launch{Command: home + "/loam", Home: home}) }} {
			if d := edited(t, "a.json", text, edit, own...); d != nil && fmt.Sprint(others(d)) != want {
				t.Fatalf("%q became %q", text, d.text)
			}
		}
	})
}

func FuzzYAMLSetting(f *testing.F) {
	for _, seed := range []string{"", "# mine\r\nserver: 'a #b'  # old\r\nlint:\r\n  server: x\r\n", "a: |\n  b", "server: &a b\nc: *a\n", "---\n{a: b}\n...\n"} {
		f.Add(seed, "http://c")
	}
	f.Fuzz(func(t *testing.T, text, value string) {
		at := path{"server"}
		d := edited(t, "config.yaml", text, func(d *document) { d.set(at, value) }, at)
		if d != nil && utf8.ValidString(value) && d.get(at) != value {
			t.Fatalf("%q has %q", d.text, d.get(at))
		}
	})
}
