package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/testkit/llmtest"
	"github.com/loam-memory/loam/internal/testkit/pgtest"
	"github.com/loam-memory/loam/promote"
)

// serveHome serves the store that c's configuration names.
func (c *coder) serveHome() string {
	n, err := launch(c.home)
	if err != nil {
		c.Fatal(err)
	}
	c.Cleanup(n.kill)
	return n.URL
}

// tell stores a fact in the scope "team", and returns its id.
func (c *coder) tell(text string, flags ...string) string {
	return run[loam.Remembered](c.T, c.home, append([]string{"remember", text, "--scope", "team"}, flags...)...).Memory.ID
}

// prints requires a command's output to hold some texts, whatever its spacing.
func (c *coder) prints(args []string, texts ...string) {
	c.Helper()
	out := strings.Join(strings.Fields(c.raw("", args...)), " ")
	for _, text := range texts {
		if !strings.Contains(out, text) {
			c.Errorf("loam %q does not print %q: %s", args, text, out)
		}
	}
}

func TestThePageCountsAndExplainsOnPostgreSQL(t *testing.T) {
	c := newCoder(t)
	c.configure("store: " + pgtest.URL(t) + "\n")
	change := func(args ...string) { run[struct{}](t, c.home, args...) }
	change("supersede", c.tell("Orders are in MySQL", "--at", "2026-01-08", "--tag", "ops"), "They are kept in PostgreSQL", "--at", "2026-03-02")
	change("retract", c.tell("The office is in Atlantis", "--at", "2026-01-01"), "--reason", "a joke")
	change("contest", c.tell("Lunch is at noon"), "--by", "the canteen's sign")
	change("supersede", c.tell("The plan costs 10"), "The plan costs 12", "--at", "2131-01-01") // both are current
	change("remember", "I like tabs", "--private", "--scope", "/")
	b, url := openTab(t), c.serveHome()

	b.do(chromedp.Navigate(url))
	b.until(`document.querySelectorAll("#results li").length`, "5")
	b.do(chromedp.Navigate(url + "/overview"))
	b.until(`document.querySelector("#current").textContent`, "5 current memories, 1 private, 1 contested")
	b.shows("#retired a", "1 superseded", "1 retracted")
	b.shows("#sizes :is(a, span)", "team", "4", "/ (private to you)", "1")
	c.prints([]string{"stats"}, "5 current memories (1 private)", "superseded 1", "/ (private to you) 1 team 4")

	const labels = `[...document.querySelectorAll(".signals span")].map(e => e.textContent.replace(/\d+/, "N"))`
	b.do(chromedp.Navigate(url + "/?q=mysql"))
	b.shows("#results a.text, .source a", "They are kept in PostgreSQL", "an earlier version")
	b.until(labels, "earlier wording N%,salience N%")
	b.fill(".query", "lunch")
	b.until(labels, "words N%,salience N%,contested -N%")
	b.shows(".legend dt", "words", "salience", "contested")
	c.prints([]string{"recall", "mysql lunch", "--scope", "team", "--explain"}, ": earlier wording ", ", contested -", "It is disputed")

	const today = ". Each memory is marked with the status that it has today."
	for query, want := range map[string][]string{
		"2026-02-01&status=all":       {"This is what was true at the end of 2026-02-01" + today, "Orders are in MySQL"},
		"2026-02-01&status=active":    {"This is what was true at the end of 2026-02-01, leaving out what is contested" + today, "Orders are in MySQL"},
		"2026-02-01&status=retracted": {"These were said to hold at the end of 2026-02-01, but were retracted: they were never true.", "The office is in Atlantis"},
		"2026-02-30":                  {"the date must be a day of the calendar, written YYYY-MM-DD"},
	} {
		b.do(chromedp.Navigate(url + "/?as_of=" + query))
		b.shows("#results :is(.alert, .note, a.text)", want...)
	}

	b.do(chromedp.Navigate(url))
	b.fill("[name=tag]", "#ops")
	b.shows("#results a.text", "They are kept in PostgreSQL")
	b.do(chromedp.Navigate(url + "/?q=%23ops"))
	b.shows("#results a.text", "They are kept in PostgreSQL")
	c.prints([]string{"list", "--scope", "team", "--tag", "#ops"}, "They are kept in PostgreSQL")
	b.click("[name=scope]")
	b.until(`[...document.querySelector("[name=scope]").list.options].map(o => o.value)`, "team,/")
}

func TestThePageShowsWhereResultsCameFromAndTurnsBack(t *testing.T) {
	c := newCoder(t)
	write(t, c.repo, "tax.go", "package shop\n")
	c.git("-C", c.repo, "add", ".")
	cite := command(c.home, binary, "remember", "VAT is worked out in one place", "--cite", "tax.go")
	cite.Dir = c.repo
	equal(t, cite.Run(), nil)
	c.movePort()
	c.raw("", "conversation", "add", "--learn", "--session", "s", "--scope", "team", "--json", "I prefer tabs over spaces.", "Noted.")
	var rows strings.Builder
	for i := range 45 {
		fmt.Fprintf(&rows, `{"text":"Note %d","kind":"episode","at":"2020-01-01T00:%02d:00Z"}`+"\n", i, i)
	}
	write(t, c.home, "notes.jsonl", rows.String())
	run[loam.Imported](t, c.home, "import", "notes.jsonl", "--scope", "notes")
	run[struct{}](t, c.home, "upkeep")
	b, url := openTab(t), c.serveHome()

	b.do(chromedp.Navigate(url + "/?q=VAT"))
	b.shows(".source code", "tax.go")
	b.fill(".query", "billing port")
	b.click(".pill.doubt")
	b.shows("h1", "The billing service now listens on port 9090")
	b.do(chromedp.Navigate(url + "/?q=tabs&kind=fact"))
	b.shows(".source q", "I prefer tabs over spaces.")

	b.do(chromedp.Navigate(url + "/?scope=notes&kind=episode"))
	const firstRow = "#results li:first-child a.text, .pager a"
	for _, step := range [][]string{
		{"next", "Note 24", "Previous", "Next"}, {"next", "Note 4", "Previous"},
		{"prev", "Note 24", "Previous", "Next"}, {"prev", "Note 44", "Next"},
	} {
		b.click("[rel=" + step[0] + "]")
		b.shows(firstRow, step[1:]...)
	}
}

func TestThePageShowsPromotionsAndFailingSummaries(t *testing.T) {
	c := newCoder(t)
	id := c.tell("Releases go out through the Argo pipeline", "--importance", "5")
	run[struct{}](t, c.home, "used", id)
	git := func(args ...string) {
		c.git(append([]string{"-C", c.repo, "-c", "user.name=ana", "-c", "user.email=ana@localhost"}, args...)...)
	}
	equal(t, os.Mkdir(filepath.Join(c.repo, "docs"), 0o700), nil)
	write(t, c.repo, "docs/index.md", "# Notes\n")
	git("add", ".")
	git("commit", "-m", "docs")
	lint := []string{"lint", "--docs", "shop/docs", "--scope", "team", "--min-hits", "1", "--min-agents", "1"}
	git("merge", run[promote.Report](t, c.home, lint...).Proposals[0].Branch)
	run[promote.Report](t, c.home, lint...)

	c.useLLM(llmtest.Down, "")
	for _, said := range []string{"We chose Go in March.", "Thanks."} {
		run[struct{}](t, c.home, "conversation", "add", said, "Noted.", "--scope", "team", "--session", "trip", "--recent", "1")
	}
	b := openTab(t)
	b.do(chromedp.Navigate(c.serveHome() + "/overview"))
	b.shows("figure:nth-child(2) figcaption", "Promoted 1")
	b.until(`[...document.querySelectorAll("figure rect.meaning")].map(bar => bar.getBBox().height)`, "100")
	b.shows("#waits span", "Half within", "0.0 days", "Nine in ten within", "0.0 days")
	b.until(`[...document.querySelectorAll("#waits rect")].map(bar => bar.getBBox().width)`, "100,100")
	b.shows("#unhealthy :is(.text, .pill + span)", "trip", "ana")
	b.until(`/^(retry|degraded)$/.test(document.querySelector("#unhealthy .pill").textContent)`, "true")
}

func TestThePageSaysThatItWaitsForAnEmbedderThatHangs(t *testing.T) {
	c := newCoder(t)
	c.tell("Releases go out on Tuesdays")
	embedder := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body) // until then, the server does not notice the client leave
		<-r.Context().Done()
	}))
	t.Cleanup(embedder.Close)
	c.configure("embedder: " + embedder.URL + "/v1\nembedder_model: small\n")
	b := openTab(t)

	b.do(chromedp.Navigate(c.serveHome()))
	b.fill(".query", "releases")
	const state = `[document.querySelector("#searching").textContent, document.querySelector("#results").ariaBusy]`
	b.until(state, "Searching…,true")
	b.shows("#results > .note, #results mark", "Searched by words alone: the embedder did not answer within 5s", "Releases")
	b.until(state, ",")
}
