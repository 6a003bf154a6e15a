package cli

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// notLibrary is the folders that hold no part of the Go library, and so may name flags.
var notLibrary = []string{"bench", "clients", "cmd", "examples", "internal/cli", "internal/coding", "internal/serve/server", "internal/testkit"}

// libraryStrings returns the string literals in the library's source, by file.
func libraryStrings(t *testing.T) map[string][]string {
	const root = "../.."
	literals := map[string][]string{}
	err := fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		isHidden := path != "." && strings.HasPrefix(entry.Name(), ".")
		if entry.IsDir() && (isHidden || entry.Name() == "testdata" || slices.Contains(notLibrary, path)) {
			return fs.SkipDir
		}
		if !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(root, path), nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			if literal, ok := node.(*ast.BasicLit); ok && literal.Kind == token.STRING {
				literals[path] = append(literals[path], literal.Value)
			}
		}
		return nil
	})
	if err != nil || len(literals) == 0 {
		t.Fatal("cannot read the library's source: ", err)
	}
	return literals
}

func TestTheLibraryNamesNoFlags(t *testing.T) {
	flagInProse := regexp.MustCompile(`[ (]--[a-z]`) // an argument for git starts its string
	for file, literals := range libraryStrings(t) {
		for _, literal := range literals {
			if flagInProse.MatchString(literal) {
				t.Errorf("%s names a flag in %s; say it in words, and add the flag to flagHints", file, literal)
			}
		}
	}
}

func TestEveryHintMatchesAdviceInTheLibrary(t *testing.T) {
	var all []string
	for _, literals := range libraryStrings(t) {
		all = append(all, literals...)
	}
	for advice := range flagHints {
		if !slices.ContainsFunc(all, func(literal string) bool { return strings.Contains(literal, advice) }) {
			t.Errorf("the library no longer says %q; update flagHints", advice)
		}
	}
}
