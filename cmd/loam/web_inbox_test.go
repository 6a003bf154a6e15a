package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/promotion/forge/forgetest"
)

func (b tab) press(keys string) { b.do(chromedp.KeyEvent(keys)) }

// An inbox is a store in which an item of each kind waits for ana, in the scope team.
type inbox struct {
	*testing.T
	home string
}

func (in inbox) loam(args ...string) {
	run[struct{}](in.T, in.home, append(args, "--scope", "team")...)
}

func (in inbox) remember(text string, flags ...string) string {
	return run[loam.Remembered](in.T, in.home, append([]string{"remember", text, "--scope", "team"}, flags...)...).Memory.ID
}

// fill returns the id of the contested fact. The items are made in the reverse of the order in which they are listed.
func (in inbox) fill() (contested string) {
	write(in.T, in.home, "notes.md", "- The office closes at six\n- Invoices go out monthly\n")
	in.loam("import", "notes.md")
	write(in.T, in.home, "notes.md", "- Invoices go out monthly\n")
	in.loam("import", "notes.md")

	write(in.T, in.home, "chat.jsonl", `{"type":"user","uuid":"u","sessionId":"s","cwd":"/x","timestamp":"2026-01-01T12:00:00Z",`+
		`"message":{"role":"user","content":"never edit the generated files"}}`)
	in.loam("import", "chat.jsonl")
	in.loam("upkeep")

	in.remember("Support is on call from Monday", "--key", "rota")
	in.loam("remember", "Support is on call from Friday", "--key", "rota", "--store", "other.db")
	in.loam("sync", "shared", "--store", "other.db")
	in.loam("sync", "shared")

	in.remember("Prices are whole cents", "--private")
	in.remember("The prices are in whole cents", "--private")
	in.loam("upkeep")
	in.remember("The build pipeline runs on CircleCI", "--at", "2026-01-05")
	in.remember("The build pipeline moved to GitHub Actions", "--at", "2026-02-05")
	in.loam("upkeep")

	contested = in.remember("Backups run nightly")
	evidence := in.remember("The cron table has one job a week")
	in.loam("contest", contested, "--by", evidence, "--reason", "see the cron table")
	in.loam("retract", evidence, "--reason", "that was the staging host")
	return contested
}

func TestTheInboxOnAPhone(t *testing.T) {
	b, in := openTab(t), inbox{t, t.TempDir()}
	for _, fact := range []string{"Backups run nightly", "Invoices go out monthly", "The office closes at six"} {
		in.loam("contest", in.remember(fact), "--by", "https://example.com/handbook", "--reason", "it says otherwise")
	}
	n := serve(t, filepath.Join(in.home, "loam", "loam.db"))
	b.do(chromedp.EmulateViewport(360, 740), chromedp.Navigate(n.URL+"/reveiw"))
	b.shows("[role=alert]", "There is no page at this address.")
	b.until(`new Set([...document.querySelectorAll("nav a")].map(a => a.offsetTop)).size`, "1")

	b.click(`nav [href="/review"]`)
	b.shows(".item h2", "contested", "contested", "contested")
	b.until(`document.querySelector(".shortcuts").hidden`, "false")
	b.press("D")
	b.shows(".alert", "choose from 1 to 15 items first")
	b.until(`document.querySelector(".shortcuts").hidden`, "false")
	b.press("jxjxD")
	b.shows(".notice, .item h2", "Dismissed 2 items.", "contested")

	b.click(`nav [href="/overview"]`)
	b.shows(`.note [href="/promotion"]`, "Promotion")
}

func TestTheInboxInABrowser(t *testing.T) {
	b, in := openTab(t), inbox{t, t.TempDir()}
	contested := in.fill()
	n := serve(t, filepath.Join(in.home, "loam", "loam.db"))

	b.do(chromedp.Navigate(n.URL + "/review"))
	b.shows(".item h2", "contested", "likely update", "likely duplicate", "conflict from a sync",
		"an instruction that you could share", "removed from its page")
	b.shows(".fallen .text, .contest .caution", "The cron table has one job a week", "This evidence no longer stands: it was retracted.")
	b.shows(".item:nth-child(2) :is(del, ins)", "runs on CircleCI", "moved to GitHub Actions")
	b.shows(".item:nth-child(3) .pill", "private", "private")

	const focused = `document.activeElement.closest(".item")?.querySelector("h2").textContent`

	// A contest that came after the page did is not settled unseen.
	in.loam("contest", contested, "--by", "https://example.com/runbook", "--reason", "it says hourly")
	b.press("jd")
	b.shows(".alert", contested+" has been contested since you opened the page, so nothing was settled")
	b.shows(`.contest [href^="https:"]`, "https://example.com/runbook")
	b.press("jd")
	b.shows(".notice", "Dismissed 1 item.")
	b.until(focused, "likely update")
	b.press("a")
	b.shows(".notice", "Accepted 1 item.")
	b.until(focused, "likely duplicate")
	b.press("r")
	b.shows(".notice", "Kept the first fact.")

	b.fill("#inbox [name=reason]", "a tidy-up\r") // typing and Enter decide nothing
	b.click("#choose-all")
	b.press("jjx")
	b.until(`[...document.querySelectorAll("[name=item]")].map(box => box.checked)`, "true,false,true")
	b.press("A")
	b.shows(".notice, .item h2", "Accepted 2 items.", "an instruction that you could share")

	b.do(chromedp.Navigate(n.URL + "/changes"))
	b.shows(".item:first-child :is(.text, .why)", "The office closes at six", "a tidy-up")

	b.do(chromedp.Navigate(n.URL + "/profile?scope=team"))
	b.shows(".cards a.text", "Never edit the generated files")
	b.act(".correct", "text", "Never edit the generated or vendored files", "reason", "both are overwritten")
	b.shows("h1", "Never edit the generated or vendored files")
	b.do(chromedp.Navigate(n.URL + "/profile?scope=team"))
	b.shows(".cards a.text", "Never edit the generated or vendored files")

	hook := command(in.home, binary, "hook", "--scope", "team")
	hook.Stdin = strings.NewReader(fmt.Sprintf(`{"hook_event_name":"SessionStart","source":"startup","session_id":"new","cwd":%q}`, in.home))
	answer, err := hook.Output()
	var told struct {
		HookSpecificOutput struct{ AdditionalContext string }
	}
	if err := errors.Join(err, json.Unmarshal(answer, &told)); err != nil || !strings.Contains(string(answer), "vendored") {
		t.Fatalf("the hook answered %s, %v", answer, err)
	}
	b.do(chromedp.Navigate(n.URL + "/briefing?scope=team"))
	b.shows(".briefing", told.HookSpecificOutput.AdditionalContext)

	forge := forgetest.GitHub(t)
	write(t, filepath.Join(in.home, "loam"), "config.yaml", fmt.Sprintf(
		"lint: {min_hits: 1, min_agents: 1, targets: [{scope: team, docs: docs, forge: github, repository: %q, api: %q}]}",
		forge.RepoURL, forge.APIURL))
	in.loam("used", in.remember("Workers retry five times", "--importance", "5"), "--agent", "coder")
	lint := command(in.home, binary, "lint")
	lint.Env = append(lint.Env, "LOAM_FORGE_TOKEN="+forge.Token)
	if out, err := lint.CombinedOutput(); err != nil {
		t.Fatalf("loam lint: %v\n%s", err, out)
	}
	b.do(chromedp.Navigate(n.URL + "/review"))
	b.click(`[href="/promotion"]`)
	b.until(`[...document.querySelectorAll("#proposals a")].map(a => a.href)`, forge.Pulls(t)[0].URL)
}
