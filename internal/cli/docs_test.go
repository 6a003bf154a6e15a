package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// pages returns the manual's text, by file.
func pages(t *testing.T) map[string]string {
	top, _ := filepath.Glob("../../*.md")
	docs, _ := filepath.Glob("../../docs/*.md")
	all := map[string]string{}
	for _, file := range slices.Concat(top, docs) {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		all[file] = string(data)
	}
	if len(docs) == 0 {
		t.Fatal("there are no docs")
	}
	return all
}

func TestTheDocsNameRealCommandsAndFlags(t *testing.T) {
	root := newTestRoot()
	root.InitDefaultCompletionCmd()
	mention := regexp.MustCompile("(?m)(?:^ *|\\$ |`|\\| |&& )loam ([a-z][^`|&#\n]*)")
	for file, text := range pages(t) {
		for _, found := range mention.FindAllStringSubmatch(text, -1) {
			words := strings.Fields(found[1])
			cmd, _, err := root.Find(words)
			if err != nil || cmd == root {
				t.Errorf("%s: there is no command 'loam %s'", file, found[1])
				continue
			}
			cmd.InitDefaultHelpFlag()
			for _, word := range words {
				name, isFlag := strings.CutPrefix(word, "--")
				name, _, _ = strings.Cut(name, "=")
				if isFlag && cmd.Flag(name) == nil {
					t.Errorf("%s: '%s' has no flag %s", file, cmd.CommandPath(), word)
				}
			}
		}
	}
}

// anchors returns the fragments that link to a page's headings.
func anchors(page string) []string {
	heading := regexp.MustCompile(`(?m)^#+ (.*)`)
	punctuation := regexp.MustCompile(`[^\w -]`)
	var all []string
	for _, found := range heading.FindAllStringSubmatch(page, -1) {
		words := punctuation.ReplaceAllString(strings.ToLower(found[1]), "")
		all = append(all, strings.ReplaceAll(words, " ", "-"))
	}
	return all
}

func TestTheDocsLinksLeadSomewhere(t *testing.T) {
	all := pages(t)
	link := regexp.MustCompile(`\]\(([^):#]*)#?([^):]*)\)`)
	for file, text := range all {
		for _, found := range link.FindAllStringSubmatch(text, -1) {
			path, fragment := found[1], found[2]
			target := file
			if path != "" {
				target = filepath.Join(filepath.Dir(file), path)
			}
			_, err := os.Stat(target)
			if err != nil || fragment != "" && !slices.Contains(anchors(all[target]), fragment) {
				t.Errorf("%s: the link %s leads nowhere", file, found[0])
			}
		}
	}
}
