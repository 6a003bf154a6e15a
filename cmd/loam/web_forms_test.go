package main

import (
	"html"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/client"
	"github.com/loam-memory/loam/memory"
)

// A visitor uses the pages as a browser without a script does.
type visitor struct {
	*testing.T
	http *http.Client
	site string
}

// A shownPage is where a visitor ended up, after any redirect.
type shownPage struct {
	*testing.T
	status     int
	path, body string
}

func signedInVisitor(t *testing.T, site, key string) visitor {
	jar, _ := cookiejar.New(nil)
	v := visitor{t, &http.Client{Jar: jar}, site}
	v.post("/sign-in", v.get("/sign-in").filled("key", key)).says(200, "Sign out")
	return v
}

func (v visitor) get(path string) shownPage { return v.shown(v.http.Get(v.site + path)) }

func (v visitor) post(path string, form url.Values) shownPage {
	return v.shown(v.http.PostForm(v.site+path, form))
}

// submit opens a page and sends its form.
func (v visitor) submit(path string, fields ...string) shownPage {
	return v.post(path, v.get(path).filled(fields...))
}

func (v visitor) shown(resp *http.Response, err error) shownPage {
	if err != nil {
		v.Error(err)
		return shownPage{T: v.T}
	}
	defer resp.Body.Close()
	body, _ := io.ReadAll(resp.Body)
	return shownPage{v.T, resp.StatusCode, resp.Request.URL.Path, string(body)}
}

var presetInput = regexp.MustCompile(`<input type="(?:hidden|date)" name="(token|request|dispute|expires\w*)" value="([^"]*)"`)

// filled returns what the page's forms send by themselves, a reason, and some names and values.
func (p shownPage) filled(fields ...string) url.Values {
	form := url.Values{"reason": {"checked"}}
	for _, input := range presetInput.FindAllStringSubmatch(p.body, -1) {
		form.Set(input[1], input[2])
	}
	for field := range slices.Chunk(fields, 2) {
		form.Set(field[0], field[1])
	}
	return form
}

func (p shownPage) id() string { return strings.TrimPrefix(p.path, "/m/") }

func (p shownPage) says(status int, texts ...string) shownPage {
	p.Helper()
	for _, text := range texts {
		if p.status != status || !strings.Contains(html.UnescapeString(p.body), text) {
			p.Errorf("want %d and %q at %s, got %d:\n%s", status, text, p.path, p.status, p.body)
		}
	}
	return p
}

func (p shownPage) lacks(texts ...string) {
	p.Helper()
	for _, text := range texts {
		if strings.Contains(html.UnescapeString(p.body), text) {
			p.Errorf("%s has %q:\n%s", p.path, text, p.body)
		}
	}
}

// A formsFixture is a server, with ana signed in to its pages and calling its API.
type formsFixture struct {
	visitor
	api  *client.Client
	home string
}

func newFormsFixture(t *testing.T) formsFixture {
	t.Parallel()
	home := t.TempDir()
	key := newKey(t, home, "--user", "ana")
	n := serve(t, filepath.Join(home, "loam", "loam.db"))
	api, err := client.New(n.URL, client.Options{APIKey: key})
	equal(t, err, nil)
	return formsFixture{signedInVisitor(t, n.URL, key), api, home}
}

func (f formsFixture) remember(d loam.Draft) string {
	if d.Scope == "" {
		d.Scope = "team"
	}
	stored, err := f.api.Remember(f.Context(), anyone, d)
	equal(f.T, err, nil)
	return stored.Memory.ID
}

func (f formsFixture) memory(id string) memory.Memory {
	f.Helper()
	m, err := f.api.Get(f.Context(), anyone, id)
	equal(f.T, err, nil)
	return m
}

func (f formsFixture) contest(id, by string) {
	_, err := f.api.Contest(f.Context(), anyone, id, by, "")
	equal(f.T, err, nil)
}

func TestAFormThatIsSentTwiceDoesItsWorkOnce(t *testing.T) {
	f := newFormsFixture(t)
	// twice sends a form two times at once, as a double click does, and then once more.
	twice := func(path string, fields ...string) string {
		t.Helper()
		form := f.get(path).filled(fields...)
		var pages [3]shownPage
		var clicks sync.WaitGroup
		clicks.Go(func() { pages[0] = f.post(path, form) })
		clicks.Go(func() { pages[1] = f.post(path, form) })
		clicks.Wait()
		pages[2] = f.post(path, form)
		for _, p := range pages {
			equal(t, []any{p.status, p.path}, []any{200, pages[0].path})
			p.lacks("already remembered", `role="alert"`)
		}
		return pages[0].path
	}
	page := twice("/new", "text", "Orders are in MySQL", "scope", "team")
	page = twice(page, "action", "supersede", "text", "Orders are in PostgreSQL")
	twice(page, "action", "supersede", "text", "Orders are in PostgreSQL", "expires", "2099-01-01")
	for _, action := range []string{"contest", "resolve", "retract", "restore"} {
		twice(page, "action", action, "by", "adr/9")
	}
	other := f.remember(loam.Draft{Text: "Orders are in Frankfurt"})
	twice("/merge?id="+other+"&id="+strings.TrimPrefix(page, "/m/"), "text", "Orders are in PostgreSQL, in Frankfurt")

	// A form that is edited and sent again, after Back, is another request.
	opened := f.get("/new")
	first := f.post("/new", opened.filled("text", "One", "scope", "team"))
	second := f.post("/new", opened.filled("text", "Two", "scope", "team"))
	equal(t, []string{f.memory(first.id()).Text, f.memory(second.id()).Text}, []string{"One", "Two"})
}

func TestAFormSaysWhatItDid(t *testing.T) {
	f := newFormsFixture(t)
	id := f.remember(loam.Draft{Text: "Deploys are on Tuesday", Tags: []string{"old"}, Importance: 5})
	again := []string{"text", "deploys are on Tuesday.", "scope", "team"}
	f.submit("/new", again...).says(200, "already remembered", "your reason was not recorded")
	f.get("/m/" + id).lacks("already remembered")
	f.submit("/new", append(again, "tags", "ops", "reason", "heard it again")...).says(200, "already remembered", "heard it again")
	equal(t, []any{slices.Sorted(slices.Values(f.memory(id).Tags)), f.memory(id).Importance}, []any{[]string{"old", "ops"}, 5})
	f.submit("/new", append(again, "importance", "2")...)
	equal(t, f.memory(id).Importance, 2)

	secret := "ghp_" + strings.Repeat("a1B2", 9)
	const masked = "Masked 1 secret before storing: github token."
	f.submit("/new", "text", "CI uses "+secret, "scope", "team").says(200, masked).lacks(secret)
	f.submit("/m/"+id, "action", "retract", "reason", "see "+secret).says(200, masked).lacks(secret)

	f.submit("/new", again...).says(409, "restore it on its page", `href="/m/`+id).lacks("loam restore")
	f.submit("/m/"+id, "action", "supersede", "text", "Typed too late").says(409, "This was not stored", "Typed too late")
	f.post("/m/0000000000zz", f.get("/new").filled("action", "supersede", "text", "Typed in vain")).says(404, "Typed in vain")
}

func TestAFormChangesAnExpiryOnlyWhenAsked(t *testing.T) {
	f := newFormsFixture(t)
	expires := time.Date(2099, 3, 4, 15, 16, 17, 0, time.UTC)
	id := f.remember(loam.Draft{Text: "The freeze is on", ExpiresAt: expires})
	id = f.submit("/m/"+id, "action", "supersede", "text", "The code freeze is on").id()
	equal(t, f.memory(id).ExpiresAt, expires)

	other := f.submit("/new", "text", "No deploys", "scope", "team", "expires", "2098-01-02").id()
	equal(t, f.memory(other).ExpiresAt, time.Date(2098, 1, 2, 0, 0, 0, 0, time.UTC))
	id = f.submit("/merge?id="+other+"&id="+id, "text", "No deploys in the freeze").id()
	equal(t, f.memory(id).ExpiresAt, expires)

	correct := []string{"action", "supersede", "text", "No deploys in the freeze", "expires"}
	f.submit("/m/"+id, append(correct, "2001-01-01")...).says(400, "must be after today", `value="2001-01-01"`)
	equal(t, f.submit("/m/"+id, append(correct, "")...).id(), id)
	equal(t, f.memory(id).ExpiresAt, time.Time{})
}

func TestADisputeEndsOnlyInSightOfItsEvidence(t *testing.T) {
	f := newFormsFixture(t)
	id, other := f.remember(loam.Draft{Text: "The limit is 5"}), f.remember(loam.Draft{Text: "The limit is per user"})
	f.contest(id, "adr/1")
	opened := f.get("/m/" + id)
	f.contest(id, "adr/2")
	f.post("/m/"+id, opened.filled("action", "supersede", "text", "The limit is 6")).says(409, "contested since", "The limit is 6")
	refused := f.post("/m/"+id, opened.filled("action", "resolve")).says(409, "contested since", "adr/2")
	merge := "/merge?id=" + other + "&id=" + id
	f.submit(merge, "text", "The limit is 5 per user").says(409, "would end the dispute", "adr/2", "The limit is 5 per user")
	equal(t, f.memory(id).Status, memory.Contested)

	f.post("/m/"+id, refused.filled("action", "resolve"))
	equal(t, f.memory(id).Status, memory.Active)

	f.contest(id, "adr/3")
	box := regexp.MustCompile(`name="dispute" value="(\w+)" required`).FindStringSubmatch(f.get(merge).body)
	f.submit(merge, "text", "The limit is 5 per user", "dispute", box[1])
	equal(t, f.memory(id).Status, memory.Superseded)
}

func TestOnlyFormsThatCanSucceedAreOffered(t *testing.T) {
	f := newFormsFixture(t)
	above := f.remember(loam.Draft{Text: "Orders are kept in PostgreSQL"})
	beside := f.remember(loam.Draft{Text: "Orders are kept in PostgreSQL 15", Scope: "team/web"})
	id := f.remember(loam.Draft{Text: "Orders are kept in PostgreSQL 16", Scope: "team/web"})
	f.get("/m/"+id).says(200, `name="id" value="`+beside).lacks(`name="id" value="` + above)
	f.get("/merge?id="+id+"&id="+above).says(400, "cannot merge across scopes").lacks("<textarea")
	f.get("/merge?id="+id+"&id="+id).says(400, "two or more")
	f.get("/merge?id="+strings.Repeat(id+",", 21)).says(413, "at most 20")

	reader := signedInVisitor(t, f.site, newKey(t, f.home, "--user", "bo", "--role", "reader"))
	reader.get("/new").says(403, "may read memories, but not add").lacks("<textarea")
	reader.get("/merge?id="+id+"&id="+beside).says(403, "may read memories, but not add")
	reader.get("/m/"+id).says(200, "read only").lacks("<summary>Correct", `href="/new"`)

	confined := signedInVisitor(t, f.site, newKey(t, f.home, "--user", "bo", "--scope", "team/web"))
	confined.get("/m/"+id).says(200, "<summary>Correct")
	confined.get("/m/"+above).says(200, "writes only within team/web").lacks("<summary>Correct", "<summary>Retract")
	confined.submit("/new", "text", "Elsewhere", "scope", "ops").says(403, "your key is confined to team/web")

	signedInVisitor(t, f.site, newKey(t, f.home)).get("/new").says(200, "Remember it").lacks("Only for me")
}

func TestAWrongAddressIsAPageForABrowserAndJSONForAProgram(t *testing.T) {
	f := newFormsFixture(t)
	answer := func(path, accept string) string {
		req, _ := http.NewRequest(http.MethodGet, f.site+path, nil)
		req.Header.Set("Accept", accept)
		resp, err := http.DefaultClient.Do(req)
		equal(t, err, nil)
		defer resp.Body.Close()
		mediaType, _, _ := strings.Cut(resp.Header.Get("Content-Type"), ";")
		return resp.Status[:4] + mediaType
	}
	const browser = "text/html,application/xhtml+xml,*/*;q=0.8"
	equal(t, []string{answer("/reveiw", browser), answer("/sign-out", browser), answer("/sign-in", browser)},
		[]string{"404 text/html", "405 text/html", "401 text/html"})
	for _, got := range []string{answer("/reveiw", "*/*"), answer("/reveiw", "application/json"), answer("/v1/recal", browser)} {
		equal(t, got, "404 application/problem+json")
	}
	equal(t, f.get("/sign-in").path, "/")
}
