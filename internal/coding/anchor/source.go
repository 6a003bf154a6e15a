package anchor

import (
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// This file reads source text, by a few rules that hold for most languages.

// A presence is how a file has a name.
type presence int

const (
	lacking presence = iota
	used
	defined
)

var definitions = sync.OnceValue(func() (p struct{ before, declares, after *regexp.Regexp }) {
	p.before = regexp.MustCompile(`\b(?:func|function\*?|def|fn|fun|sub|class|struct|interface|enum|trait|type|module|object|record|` +
		`const|let|var|val|static|define)\s+(?:\([^)]*\)\s*|self\.|mut\s+)?$`)
	p.declares = regexp.MustCompile(`^\s*(?:(?:public|private|protected|static|async|export|override|get|void|int|bool)\s[^=(]*|exports\.)?$`)
	p.after = regexp.MustCompile(`^\s*(?::?=[^=]|:[^=\n]+=[^=]|\([^)]*\)\s*(?::[^{]+|throws[^{]+)?\{)`)
	return p
})

// presenceIn reports how a file's text has a name, outside lines that are comments.
func presenceIn(text, name string) presence {
	best := lacking
	for from := 0; name != ""; {
		i := strings.Index(text[from:], name)
		if i < 0 {
			break
		}
		start, end := from+i, from+i+len(name)
		from = end
		if start > 0 && isWordByte(text[start-1]) || end < len(text) && isWordByte(text[end]) {
			continue
		}
		const nearby = 200 // a minified file is one line
		before := text[max(0, start-nearby):start]
		before = before[strings.LastIndexByte(before, '\n')+1:]
		after, _, _ := strings.Cut(text[end:min(len(text), end+nearby)], "\n")
		if isComment(before) {
			continue
		}
		p := definitions()
		isImported := strings.Contains(after, "require(")
		if !isImported && (p.before.MatchString(before) || p.declares.MatchString(before) && p.after.MatchString(after+"\n")) {
			return defined
		}
		best = used
	}
	return best
}

func isWordByte(b byte) bool {
	return b == '_' || '0' <= b && b <= '9' || 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z'
}

// isComment reports whether the start of a line shows that what follows is in a comment.
func isComment(start string) bool {
	start = strings.TrimLeft(start, " \t")
	opens := func(mark string) bool { return strings.HasPrefix(start, mark) }
	isDirective := opens("#define") || opens("#[")
	return slices.ContainsFunc([]string{"//", "/*", "* ", "-- ", ";;", "<!--"}, opens) || opens("#") && !isDirective ||
		strings.Contains(start, " // ") || strings.Contains(start, " # ")
}

// isProse reports whether a file is documentation or a log of changes, whose mentions keep no name alive.
func isProse(file string) bool {
	base := strings.ToLower(path.Base(file))
	stem, _, _ := strings.Cut(base, ".")
	extension := path.Ext(base)
	return slices.Contains([]string{".md", ".mdx", ".mdc", ".markdown", ".rst", ".adoc", ".org", ".map", ".patch", ".diff"}, extension) ||
		extension == ".txt" && stem != "cmakelists" || strings.HasPrefix(file, ".loam/") ||
		extension == "" && slices.Contains([]string{"changelog", "changes", "history", "news", "readme"}, stem)
}

// runnerOf returns which of make, just and npm a file has scripts for, or "".
func runnerOf(file string) string {
	switch base := strings.ToLower(path.Base(file)); {
	case base == "makefile", base == "gnumakefile", path.Ext(base) == ".mk":
		return "make"
	case strings.HasPrefix(path.Base(file), "Makefile.") && !isProse(file): // such as Makefile.common, but not makefile.go
		return "make"
	case base == "justfile", base == ".justfile":
		return "just"
	case base == "package.json":
		return "npm"
	}
	return ""
}

// splitScript returns the runner and the target of a command such as "pnpm run lint".
func splitScript(command string) (runner, target string) {
	runner, _, _ = strings.Cut(command, " ")
	if runner != "make" && runner != "just" {
		runner = "npm"
	}
	return runner, command[strings.LastIndexByte(command, ' ')+1:]
}

// hasScript reports whether a file defines the target of a command.
func hasScript(text, command string) (bool, error) {
	runner, target := splitScript(command)
	if runner == "npm" {
		var manifest struct{ Scripts map[string]json.RawMessage }
		if json.Unmarshal([]byte(strings.TrimPrefix(text, "\ufeff")), &manifest) != nil {
			return false, errUnknown // as in the middle of a merge
		}
		return manifest.Scripts[target] != nil, nil
	}
	for line := range strings.Lines(text) {
		names, rest, isRule := strings.Cut(line, ":")
		if !isRule || strings.ContainsAny(line[:1], " \t#") || strings.HasPrefix(rest, "=") {
			continue
		}
		targets := strings.Fields(strings.TrimPrefix(names, "@"))
		if runner == "just" { // the other words are parameters
			targets = targets[:min(len(targets), 1)]
		}
		if slices.Contains(targets, target) {
			return true, nil
		}
	}
	return false, nil
}
