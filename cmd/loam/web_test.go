package main

import (
	"context"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/memory"
)

// A tab is a page in a real Chromium.
type tab struct {
	*testing.T
	ctx context.Context
}

func openTab(t *testing.T) tab { return openTabIn(t, "UTC") }

func openTabIn(t *testing.T, zone string) tab {
	path, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("CI") == "" {
		t.Skip("install chromium to test the web page")
	}
	opts := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.Env("TZ="+zone),
		chromedp.IgnoreCertErrors, // the tests' servers sign their own
		chromedp.Flag("disable-component-update", true), chromedp.WSURLReadTimeout(2*time.Minute))
	ctx, stop := context.WithTimeout(context.Background(), 4*time.Minute)
	ctx, quit := chromedp.NewExecAllocator(ctx, opts...)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(func() { closeTab(); quit(); stop() })
	return tab{t, ctx}
}

func (b tab) do(actions ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	if err := chromedp.Do(b.ctx, actions...); err != nil {
		b.Fatal(err)
	}
}

// until waits for an expression to have a value, through any navigation.
func (b tab) until(expression string, want string) {
	b.Helper()
	var got string
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		var err error
		got, err = chromedp.Run(b.ctx, chromedp.Evaluate[string](`document.readyState == "complete" ? String(`+expression+`) : "loading"`))
		if err == nil && got == want {
			return
		}
	}
	b.Fatalf("%s is %q, want %q", expression, got, want)
}

func (b tab) shows(selector string, texts ...string) {
	b.Helper()
	b.until("[...document.querySelectorAll(`"+selector+"`)].map(e => e.textContent).join('|')", strings.Join(texts, "|"))
}

func (b tab) fill(selector, text string) {
	b.do(chromedp.Evaluate[chromedp.Void]("document.querySelector(`"+selector+"`).value = ''"),
		chromedp.SendKeys(chromedp.CSS(selector), text))
}

func (b tab) click(selector string) { b.do(chromedp.Click(chromedp.CSS(selector))) }

// act uses one of the forms on a memory's page.
func (b tab) act(form string, fields ...string) {
	b.click(form + " summary")
	for i := 0; i < len(fields); i += 2 {
		b.fill(form+" [name="+fields[i]+"]", fields[i+1])
	}
	b.click(form + " button")
}

func newKey(t *testing.T, home string, flags ...string) string {
	return run[struct{ Key string }](t, home, append([]string{"keys", "create", "--agent", "browser"}, flags...)...).Key
}

func TestThePageInABrowser(t *testing.T) {
	b, home := openTab(t), t.TempDir()
	const markup = `<img src=x onerror="window.hit=1"><script>window.hit=1</script></textarea>"> {{.Token}} marker`
	run[loam.Remembered](t, home, "remember", "Orders are in MySQL 8", "--scope", "team", "--at", "2026-01-08")
	run[loam.Remembered](t, home, "remember", markup, "--scope", "team", "--tag", "<b>x", "--ref", "javascript:hit=1", "--key", "<i>")
	key, n := newKey(t, home, "--user", "ana"), serve(t, filepath.Join(home, "loam", "loam.db"))

	b.do(chromedp.Navigate(n.URL + "/?q=nothing"))
	b.fill("[name=key]", key+"\r")
	b.shows(".empty h2", "Nothing bears on that")
	b.until("document.cookie", "")

	b.fill(".query", "order")
	b.shows("#results mark", "Orders")
	b.until(`location.search + " " + document.querySelector(".signals rect").getAttribute("class")`, "?q=order words")
	b.click("#results a.text")
	b.shows("h1", "Orders are in MySQL 8")
	b.act("#correct", "text", "Orders are in PostgreSQL 8", "reason", "we moved")
	b.shows(".timeline del, .timeline ins, .timeline .why", "MySQL", "PostgreSQL", "we moved")
	b.shows(".lineage a", "Orders are in MySQL 8", "Orders are in PostgreSQL 8")

	b.act("#contest", "by", "adr/9", "reason", "unsure")
	b.shows("article .pill", "contested")
	b.click(`nav [href="/review"]`)
	b.shows(".pair .text", "Orders are in PostgreSQL 8", "adr/9")
	b.click(".pair a.text")
	b.shows("article .pill", "contested")
	for _, step := range [][2]string{{"#resolve", ""}, {"#retract", "retracted"}, {"#restore", ""}} {
		b.act(step[0], "reason", "checked")
		b.shows("article .pill", step[1])
	}

	b.do(chromedp.Navigate(n.URL + "/?q=orders"))
	b.shows("#results a.text", "Orders are in PostgreSQL 8")
	b.do(chromedp.Evaluate[chromedp.Void](`{
		const day = document.querySelector("[name=as_of]");
		day.value = "2026-01-08";
		day.dispatchEvent(new Event("input", {bubbles: true}));
	}`))
	b.shows("#results a.text", "Orders are in MySQL 8")

	b.do(chromedp.Navigate(n.URL))
	b.fill(".query", "marker")
	b.shows("#results a.text", markup)
	b.click("#results a.text")
	b.shows("h1, #correct textarea", markup, markup)
	b.until(`[window.hit, document.querySelectorAll("main :is(img, script, i, [href^=javascript])").length]`, ",0")

	b.click(`[href="/new"]`)
	b.shows("h1", "Add a memory")
	b.fill("[name=text]", "Orders are in PostgreSQL 8, in Frankfurt")
	b.fill("[name=scope]", "team")
	b.fill("[name=reason]", "heard it\r")
	b.shows(".timeline .why", "heard it")
	b.click("#merge summary")
	b.click("#merge [type=checkbox]")
	b.click("#merge button")
	b.shows("h1", "Merge 2 memories into one")
	b.fill("[name=reason]", "one fact\r")
	b.until(`document.querySelectorAll(".lineage circle").length + " " + document.querySelectorAll(".lineage path").length`, "4 3")
	b.click(`nav [href="/overview"]`)
	b.shows("figcaption b", "5", "0", "0")
}

func TestThePageShowsTheBrowsersDays(t *testing.T) {
	b, home := openTabIn(t, "America/Los_Angeles"), t.TempDir()
	run[loam.Remembered](t, home, "remember", "Fed the cat", "--scope", "team", "--at", "2026-03-04T18:00-08:00")
	write(t, home, "freeze.jsonl", `{"text":"Code freeze is on","at":"2025-12-01","until":"2025-12-20"}`)
	run[loam.Imported](t, home, "import", "freeze.jsonl", "--scope", "team")
	n := serve(t, filepath.Join(home, "loam", "loam.db"))

	b.do(chromedp.Navigate(n.URL + "/"))
	b.shows("#results .about span", "4 Mar 2026", "team", "ended", "1 Dec 2025 to 20 Dec 2025", "team")
	b.fill(".query", "4 March 2026")
	b.shows("#results a.text", "Fed the cat")
	b.shows("#results time", "4 Mar 2026")
}

func TestThePageObeysTheKeyAndRefusesForgedForms(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	remember := func(text string, flags ...string) string {
		return run[loam.Remembered](t, home,
			append([]string{"remember", text, "--scope", "team", "--importance", "5"}, flags...)...).Memory.ID
	}
	private, shared := remember("hush", "--private"), remember("open")
	run[struct{}](t, home, "used", shared, private)
	remember("Before it", "--kind", "episode", "--session", "s")
	turn := remember("The turn", "--kind", "episode", "--session", "s")
	keys := map[string]string{
		"bo":       newKey(t, home, "--user", "bo"),
		"reader":   newKey(t, home, "--user", "bo", "--role", "reader"),
		"confined": newKey(t, home, "--user", "ana", "--scope", "web"),
		"rival":    newKey(t, home, "--user", "ana", "--tenant", "rival"),
		"nobody":   "",
	}
	n := serve(t, filepath.Join(home, "loam", "loam.db"))
	send := func(key, path string, form url.Values, headers ...string) (*http.Response, string) {
		method := http.MethodPost
		if form == nil {
			method = http.MethodGet
		}
		req, _ := http.NewRequest(method, n.URL+path, strings.NewReader(form.Encode()))
		req.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		req.Header.Set("Cookie", "loam_token=t; loam_key="+key)
		for i := 0; i < len(headers); i += 2 {
			req.Header.Set(headers[i], headers[i+1])
		}
		resp, err := http.DefaultTransport.RoundTrip(req)
		if err != nil {
			t.Fatal(err)
		}
		defer resp.Body.Close()
		body, _ := io.ReadAll(resp.Body)
		return resp, string(body)
	}
	for who, key := range keys {
		merge := "/merge?id=" + private + "&id=" + shared
		for _, path := range []string{
			"/", "/?status=all", "/review", "/promotion", "/changes", "/profile?scope=team", "/briefing?scope=team", "/overview", "/scopes",
			"/m/" + private, "/m/" + shared, merge,
		} {
			resp, body := send(key, path, nil)
			mayRead := who == "bo" || who == "reader"
			leaks := strings.Contains(body, "hush") || !mayRead && strings.Contains(body, ">open<")
			hasPolicy := strings.Contains(resp.Header.Get("Content-Security-Policy"), "default-src 'none'")
			if leaks || resp.StatusCode >= 500 || !hasPolicy {
				t.Errorf("%s got %s at %s:\n%s", who, resp.Status, path, body)
			}
		}
	}
	_, body := send(keys["reader"], "/m/"+turn, nil)
	_, review := send(keys["reader"], "/promotion", nil)
	equal(t, []bool{strings.Contains(body, "Before it"), strings.Contains(review, "1 of 5 hits")}, []bool{true, true})

	status := func(key, token, reason string, headers ...string) int {
		resp, _ := send(key, "/m/"+shared, url.Values{"action": {"retract"}, "reason": {reason}, "token": {token}}, headers...)
		return resp.StatusCode
	}
	equal(t, []int{status(keys["bo"], "", "x"), status(keys["bo"], "t", "x", "Origin", "https://elsewhere.example"),
		status(keys["reader"], "t", "x"), status("", "t", "x"), status(keys["bo"], "t", "")},
		[]int{403, 403, 403, 401, 400})
	equal(t, []any{run[struct{ Memory memory.Memory }](t, home, "show", shared).Memory.Status, status(keys["bo"], "t", "x")},
		[]any{memory.Active, 303})

	resp, _ := send("", "/sign-in", url.Values{"key": {keys["bo"]}, "token": {"t"}, "next": {"//elsewhere.example"}})
	equal(t, []any{resp.Header.Get("Location"), resp.Cookies()[0].HttpOnly, resp.Cookies()[0].SameSite},
		[]any{"/", true, http.SameSiteLaxMode})
}

func TestAFormWritesOnlyWhereItSaid(t *testing.T) {
	b, home := openTab(t), t.TempDir()
	confined := newKey(t, home, "--user", "ana", "--scope", "web")
	rival := newKey(t, home, "--user", "ana", "--tenant", "rival")
	n := serve(t, filepath.Join(home, "loam", "loam.db"))
	b.do(chromedp.Navigate(n.URL + "/new"))
	b.fill("[name=key]", confined+"\r")
	b.shows("h1", "Add a memory")

	// The form is refused once, for a blank reason, and must come back with the scope still clear.
	b.fill("[name=text]", "I am looking for another job")
	b.fill("[name=scope]", " ")
	b.fill("[name=reason]", " \r")
	b.shows(".alert", "give a reason, for whoever reads the history")
	b.fill("[name=reason]", "a note to myself\r")
	b.shows("article .pill", "private")

	b.do(chromedp.Navigate(n.URL + "/new"))
	b.shows("h1", "Add a memory")
	b.fill("[name=text]", "Meant for the first tenant")
	// Another tab signs in as another tenant.
	b.do(chromedp.Evaluate[chromedp.Void](`void fetch("/sign-in", {
		method: "POST", body: new URLSearchParams({key: "` + rival + `", token: document.querySelector("[name=token]").value}),
	}).then(answer => { window.signedIn = answer.ok })`))
	b.until("window.signedIn", "true")
	b.fill("[name=reason]", "too late\r")
	b.until(`document.querySelector("main").textContent.includes("out of date")`, "true")
	equal(t, run[loam.Stats](t, home, "stats", "--tenant", "rival").Memories, 0)
}
