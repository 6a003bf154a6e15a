package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// readme returns the README's block of code in a language.
func readme(t *testing.T, language string) string {
	data, err := os.ReadFile("../../README.md")
	equal(t, err, nil)
	_, block, found := strings.Cut(string(data), "```"+language+"\n")
	block, _, _ = strings.Cut(block, "```")
	equal(t, found, true)
	return block
}

func TestTheReadmesTranscriptIsWhatHappens(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("the transcript needs sh")
	}
	ids, times := regexp.MustCompile(`\b[0-9a-hjkmnp-tv-z]{12}\b`), regexp.MustCompile(`\d{4}-\d\d-\d\d( \d\d:\d\d:\d\d)?`)
	home, now := t.TempDir(), map[string]string{}
	const makeRepository = `git init -q && git remote add origin https://example.com/acme/api.git &&
		mkdir jobs && echo 'RETRIES = 3' >jobs/retry.py && git add jobs &&
		git -c user.name=ana -c user.email=ana@example.com commit -qm 'Add retries'`
	equal(t, command(home, "sh", "-c", makeRepository).Run(), nil)
	for _, step := range strings.Split("\n"+strings.TrimSpace(readme(t, "console")), "\n$ ")[1:] {
		line, want, _ := strings.Cut(step, "\n")
		got, err := command(home, "sh", "-c", ids.ReplaceAllStringFunc(line, func(id string) string { return now[id] })).CombinedOutput()
		equal(t, err, nil)
		made := append(ids.FindAllString(string(got), 1), "")[0]
		want = ids.ReplaceAllStringFunc(want, func(id string) string {
			if now[id] == "" {
				now[id] = made
			}
			return now[id]
		})
		equal(t, times.ReplaceAllString(strings.TrimSpace(string(got)), "TIME"), times.ReplaceAllString(strings.TrimSpace(want), "TIME"))
	}
}

func TestTheReadmesProgramRuns(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	write(t, dir, "main.go", readme(t, "go"))
	out, err := exec.Command("go", "build", "-o", dir, filepath.Join(dir, "main.go")).CombinedOutput()
	equal(t, []any{string(out), err}, []any{"", nil})
	out, err = command(dir, filepath.Join(dir, "main")).CombinedOutput()
	equal(t, []any{string(out), err}, []any{"Orders are in PostgreSQL\n", nil})
}
