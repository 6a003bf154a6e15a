package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/memory"
)

// pageTimeline writes the page's timeline as 'loam history' does, oldest version first and without the times of entries.
const pageTimeline = `[...document.querySelectorAll(".timeline > li")].reverse().flatMap(version => [
	version.querySelector("code").textContent + " " + version.querySelector(".about .pill:nth-last-child(2)").textContent,
	[...version.querySelector(".text").childNodes].map(n =>
		n.nodeName == "DEL" ? "[-" + n.textContent + "-]" : n.nodeName == "INS" ? "{+" + n.textContent + "+}" : n.textContent).join(""),
	...[...version.querySelectorAll(".what")].map(e => e.textContent),
]).join("\n")`

// printedTimeline returns what 'loam history' prints, in the form of pageTimeline.
func printedTimeline(t *testing.T, home, id string) string {
	out, err := command(home, binary, "history", id).Output()
	equal(t, err, nil)
	printed := regexp.MustCompile(`(?m)^(\w{12})  (\w+), .*`).ReplaceAllString(string(out), "$1 $2")
	printed = regexp.MustCompile(`(?m)^ +(\d{4}-\S+ \S+ \S+  )?`).ReplaceAllString(printed, "")
	return strings.TrimSpace(strings.ReplaceAll(printed, "\n\n", "\n"))
}

func TestAMemorysPageTellsItsHistory(t *testing.T) {
	b, home := openTab(t), t.TempDir()
	do := func(args ...string) string { return run[loam.Remembered](t, home, args...).Memory.ID }
	remember := func(text string, flags ...string) string {
		return do(append([]string{"remember", text, "--scope", "team"}, flags...)...)
	}
	remember("The service runs on port 80")
	n := serve(t, filepath.Join(home, "loam", "loam.db"))
	open := func(id string) { b.do(chromedp.Navigate(n.URL + "/m/" + id)) }
	agrees := func(id string, lines ...string) {
		t.Helper()
		want := strings.Join(lines, "\n")
		equal(t, strings.ReplaceAll(printedTimeline(t, home, id), " (cli)", ""), want)
		open(id)
		b.until(pageTimeline, printedTimeline(t, home, id))
	}

	// A value that is stored later, with an earlier date, was corrected by nobody.
	march := remember("Orders are in PostgreSQL", "--key", "db", "--at", "2026-03-01")
	january := remember("Orders are in MySQL", "--key", "db", "--at", "2026-01-01", "--user", "bo")
	agrees(march,
		january+" superseded", "Orders are in MySQL", "remembered by bo", "superseded with "+march+" by bo",
		march+" active", "Orders are in PostgreSQL", "remembered by ana")

	// What happens to a fork is shown under the fork, and evidence outlasts its dispute.
	const evidence = "https://example.com/adr/9"
	original := remember("Calls time out after 30 seconds")
	fork := do("fork", original, "Calls time out after 2 seconds")
	do("contest", fork, "--by", evidence, "--reason", "unsure")
	do("resolve", fork, "--reason", "checked")
	do("retract", fork, "--reason", "a slip")
	agrees(original,
		original+" active", "Calls time out after 30 seconds", "remembered by ana", "forked into "+fork+" by ana",
		fork+" retracted", "Calls time out after [-30-]{+2+} seconds", "written as a variant of "+original+" by ana",
		"contested with "+evidence+" by ana: unsure", "resolved by ana: checked", "retracted by ana: a slip")
	b.until(`[...document.querySelectorAll(".what a")].map(a => a.getAttribute("href"))`, "/m/"+original+","+evidence+",/m/"+fork)

	// A change at the end of a long text is in sight, and the rest is folded.
	opening := strings.Repeat("The runbook has many steps. ", 207)
	open(do("supersede", remember(opening+"Then page Ana."), opening+"Then page Bo."))
	b.shows(".timeline del, .timeline ins", "Ana", "Bo")
	b.until(`document.querySelector(".diff").innerText.length < 200`, "true")

	// A conversation is in order of time, whoever wrote it and however it was imported.
	var lines []string
	for minute := range 15 {
		lines = append(lines, fmt.Sprintf(`{"id":"turn000000%02d","kind":"episode","session":"s","user":"u%d","text":"Turn %[1]d",`+
			`"at":"2026-02-01T10:%02[1]d:00Z","private":%[3]t}`, minute, minute%2, minute == 3))
	}
	slices.Reverse(lines)
	anchors, _ := json.Marshal(memory.Anchors{Repository: "r", Items: []memory.Anchor{{Kind: "name", Name: "roundVAT", Path: "tax/vat.py"}}})
	lines = append(lines, `{"id":"fact00000001","text":"Use roundVAT","links":[{"type":"derived_from","to":"turn00000002"}],`+
		`"anchors":`+string(anchors)+`}`)
	write(t, home, "chat.jsonl", strings.Join(lines, "\n"))
	equal(t, run[loam.Imported](t, home, "import", "chat.jsonl", "--scope", "team").Created, 16)
	open("turn00000001")
	b.shows(".turns .text", "Turn 0", "Turn 1", "Turn 2", "Turn 4", "Turn 5", "Turn 6", "Turn 7", "Turn 8")
	b.shows(".turns [aria-current] b, .turns + .note a", "u1", "6 later turns")
	b.until(`document.querySelector(".turns [aria-current] time").dateTime`, "2026-02-01T10:01:00Z")

	longName := strings.Repeat("maximiliana.", 6)
	run[struct{}](t, home, "used", "fact00000001", "--user", longName)
	open("fact00000001")
	b.shows(".evidence .text, .anchors code", "Turn 2", "roundVAT, in tax/vat.py")
	b.until(`document.querySelector(".users small").offsetHeight < 50`, "true")

	old := remember("Staging listens on port 8080", "--at", "2026-02-01")
	remember("Staging moved to port 8443")
	run[struct{}](t, home, "upkeep")
	open(old)
	b.shows(".against h2", "Probably replaced")
}

func TestAMemorysPageShowsTheConflictThatItLost(t *testing.T) {
	t.Parallel()
	here, there, folder := t.TempDir(), t.TempDir(), t.TempDir()
	loser := run[loam.Remembered](t, here, "remember", "The limit is 10", "--scope", "team", "--key", "limit").Memory.ID
	run[loam.Remembered](t, there, "remember", "The limit is 20", "--scope", "team", "--key", "limit")
	for _, home := range []string{there, here} {
		run[struct{}](t, home, "sync", folder, "--scope", "team", "--yes")
	}
	page := pageAt(t, serve(t, filepath.Join(here, "loam", "loam.db")).URL+"/m/"+loser)
	for _, want := range []string{"Lost a conflict in a sync", "<del>10</del><ins>20</ins>", "its key was given two values apart"} {
		if !strings.Contains(page, want) {
			t.Errorf("the page lacks %q:\n%s", want, page)
		}
	}
}

func pageAt(t *testing.T, address string) string {
	resp, err := http.Get(address)
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	equal(t, err, nil)
	return string(body)
}
