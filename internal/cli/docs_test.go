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
				if name, _, _ = strings.Cut(name, "="); isFlag && cmd.Flag(name) == nil {
					t.Errorf("%s: '%s' has no flag %s", file, cmd.CommandPath(), word)
				}
			}
		}
	}
}

func TestTheDocsLinksLeadSomewhere(t *testing.T) {
	all := pages(t)
	link, heading, unlinkable := regexp.MustCompile(`\]\(([^):#]*)#?([^):]*)\)`), regexp.MustCompile(`(?m)^#+ (.*)`), regexp.MustCompile(`[^\w -]`)
	for file, text := range all {
		for _, found := range link.FindAllStringSubmatch(text, -1) {
			target := file
			if found[1] != "" {
				target = filepath.Join(filepath.Dir(file), found[1])
			}
			_, err := os.Stat(target)
			if err != nil || found[2] != "" && !slices.ContainsFunc(heading.FindAllStringSubmatch(all[target], -1), func(h []string) bool {
				return strings.ReplaceAll(unlinkable.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-") == found[2]
			}) {
				t.Errorf("%s: the link %s leads nowhere", file, found[0])
			}
		}
	}
}
