package main

import (
	_ "embed"
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/loam-memory/loam/bench/internal/must"
)

// A source is what a language's own parser finds in one file. Files that do not parse have none.
type source struct {
	Functions []string // functions and methods
	Others    []string // types, classes, variables and constants
}

var (
	//go:embed declared.py
	pythonParser string
	//go:embed declared.js
	javaScriptParser string
)

func parsePython(_, root string) (sources map[string]source) {
	must.Do(json.Unmarshal(run(root, "python3", "-I", "-c", pythonParser), &sources))
	return sources
}

func parseJavaScript(scratch, root string) (sources map[string]source) {
	acorn := fetchPackage(newFolder(scratch), "acorn", "8.14.0")
	must.Do(json.Unmarshal(run(scratch, "node", "-e", javaScriptParser, acorn, root), &sources))
	return sources
}

func parseGo(_, root string) map[string]source {
	sources := map[string]source{}
	for _, path := range filesUnder(root) {
		if !strings.HasSuffix(path, ".go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(root, path), nil, parser.SkipObjectResolution)
		if err == nil {
			sources[path] = declaredInGo(file)
		}
	}
	return sources
}

func declaredInGo(file *ast.File) (found source) {
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			found.Functions = append(found.Functions, node.Name.Name)
			return false
		case *ast.TypeSpec:
			found.Others = append(found.Others, node.Name.Name)
		case *ast.ValueSpec:
			for _, name := range node.Names {
				found.Others = append(found.Others, name.Name)
			}
		}
		return true
	})
	return found
}

// Rules are matched as text, because asking make for them would run the commands in a downloaded Makefile.
var (
	makeRule = regexp.MustCompile(`(?m)^([a-zA-Z][\w./-]*)[ \t]*:(?:[^=]|$)`)
	// With the rule "%: common-%", "make vet" runs the target common-vet.
	forwardingRule = regexp.MustCompile(`(?m)^%: *([\w-]+)%`)
)

// commandsOf returns the make targets and npm scripts at the top of a release, as they are typed.
func commandsOf(root string) (commands []string) {
	var makefiles []byte
	for _, path := range must.Get(filepath.Glob(filepath.Join(root, "Makefile*"))) {
		makefiles = append(makefiles, must.Get(os.ReadFile(path))...)
	}
	forwarding := forwardingRule.FindSubmatch(makefiles)
	for _, rule := range makeRule.FindAllSubmatch(makefiles, -1) {
		target := string(rule[1])
		commands = append(commands, "make "+target)
		if forwarding != nil {
			commands = append(commands, "make "+strings.TrimPrefix(target, string(forwarding[1])))
		}
	}
	content, err := os.ReadFile(filepath.Join(root, "package.json"))
	if os.IsNotExist(err) {
		return commands
	}
	must.Do(err)
	var manifest struct{ Scripts map[string]string }
	must.Do(json.Unmarshal(content, &manifest))
	for script := range manifest.Scripts {
		commands = append(commands, "npm run "+script)
	}
	return commands
}
