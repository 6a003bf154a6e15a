package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/loam-memory/loam/bench/internal/must"
)

const (
	hookRounds = 15
	prompt     = "Why does chargeInvoice fail for large orders?"
)

// The prompt brings up all of these.
var hookFacts = []string{
	"chargeInvoice in billing/charge.go fails for large orders unless they are split",
	"For large orders, chargeInvoice leaves the rounding to `roundTotal`",
	"After a change to chargeInvoice, run `make billing-test`, which covers large orders",
}

// A user has a store of their own, and runs the binary in a repository.
type user struct{ binary, repository, home, embedder string }

func (u user) loam(input []byte, args ...string) string {
	command := exec.CommandContext(ctx, u.binary, args...)
	command.Dir = u.repository
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + u.home, "LOAM_HOME=" + u.home, "LOAM_EMBEDDER=" + u.embedder}
	command.Stdin = bytes.NewReader(input)
	return string(output(command))
}

func (u user) rememberFacts() {
	for _, text := range hookFacts {
		u.loam(nil, "remember", text)
	}
}

// ask sends the prompt in a new conversation. It returns how long the hook took, and whether it marked a fact.
func (u user) ask() (took time.Duration, marked bool) {
	event := must.Get(json.Marshal(map[string]string{
		"hook_event_name": "UserPromptSubmit", "session_id": fmt.Sprint(time.Now().UnixNano()), "cwd": u.repository, "prompt": prompt,
	}))
	began := time.Now()
	answer := u.loam(event, "hook")
	took = time.Since(began)
	for _, text := range hookFacts {
		if !strings.Contains(answer, text) {
			panic(fmt.Sprintf("the hook left out %q:\n%s", text, answer))
		}
	}
	return took, strings.Contains(answer, "stale")
}

// A comparison is two users with the same facts. One stored them before the code existed, and so has no anchors to check.
type comparison struct {
	name          string
	without, with user
}

func reportHook(scratch string, files int, model string) {
	binary := filepath.Join(scratch, "loam")
	run(".", "go", "build", "-o", binary, "github.com/loam-memory/loam/cmd/loam")
	repository := newRepository(scratch)
	run(repository, "git", "remote", "add", "origin", "https://example.com/acme/shop.git")
	compare := func(name, embedder string) comparison {
		without := user{binary, repository, newFolder(scratch), embedder}
		with := user{binary, repository, newFolder(scratch), embedder}
		return comparison{name, without, with}
	}
	comparisons := []comparison{compare("No model", "none")}
	if model != "" {
		comparisons = append(comparisons, compare("The model", must.Get(filepath.Abs(model))))
	}
	for _, c := range comparisons {
		c.without.rememberFacts()
	}
	writeProject(repository, files)
	commitAll(repository, "Add the code")
	for _, c := range comparisons {
		c.with.rememberFacts()
	}

	fmt.Println("| | Facts | Without the check, p50 | With it, p50 | Ratio | Prompts with a mark |\n|---|---|---|---|---|---|")
	report := func(situation string, beforePrompt func()) {
		for _, c := range comparisons {
			c.report(situation, beforePrompt)
		}
	}
	report("All hold", func() {})
	writeFile(repository, "billing/round.go", "package billing\n\nfunc truncateTotal() {}\n")
	commitAll(repository, "Rename a function")
	// Loam keeps a slow answer until git's index changes.
	touchIndex := func() { must.Do(os.Chtimes(filepath.Join(repository, ".git", "index"), time.Now(), time.Now())) }
	report("One is stale, first prompt after a commit", touchIndex)
	report("One is stale, later prompts", func() {})
}

// report has the two users take turns, so that other load on the machine affects both.
func (c comparison) report(situation string, beforePrompt func()) {
	times := map[user][]time.Duration{}
	marks := map[user]int{}
	order := []user{c.without, c.with}
	for range hookRounds {
		slices.Reverse(order)
		for _, u := range order {
			beforePrompt()
			took, marked := u.ask()
			times[u] = append(times[u], took)
			if marked {
				marks[u]++
			}
		}
	}
	if marks[c.without] > 0 {
		panic("a fact with no anchors was marked, so there is no hook without the check to compare with")
	}
	median := func(u user) float64 { return 1000 * slices.Sorted(slices.Values(times[u]))[hookRounds/2].Seconds() }
	without, with := median(c.without), median(c.with)
	fmt.Printf("| %s | %s | %.0f ms | %.0f ms | %.2f× | %d of %d |\n",
		c.name, situation, without, with, with/without, marks[c.with], hookRounds)
}

// writeProject writes the three files that the facts are about, and others of about 1 KB, a hundred to a folder.
func writeProject(repository string, files int) {
	writeFile(repository, "billing/charge.go", "package billing\n\nfunc chargeInvoice() {}\n")
	writeFile(repository, "billing/round.go", "package billing\n\nfunc roundTotal() {}\n")
	writeFile(repository, "Makefile", "billing-test:\n\tgo test ./billing\n")
	for i := range files - 3 {
		var text strings.Builder
		text.WriteString("package service\n")
		for j := range 20 {
			fmt.Fprintf(&text, "\nfunc handle%dStep%d() int {\n\treturn %d\n}\n", i, j, i+j)
		}
		writeFile(repository, fmt.Sprintf("services/s%d/file%d.go", i/100, i), text.String())
	}
}

func writeFile(repository, path, text string) {
	path = filepath.Join(repository, path)
	must.Do(os.MkdirAll(filepath.Dir(path), 0o700))
	must.Do(os.WriteFile(path, []byte(text), 0o600))
}
