package main

import (
	"context"
	"fmt"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/modelcontextprotocol/go-sdk/auth"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"github.com/loam-memory/loam"
)

// mcpRedirect is never called: the test reads the code from the redirect itself.
const mcpRedirect = "http://127.0.0.1/mcp-client"

// signInAs answers the issuer's question as a person would in a browser.
func signInAs(login string) auth.AuthorizationCodeFetcher {
	return func(_ context.Context, request *auth.AuthorizationArgs) (*auth.AuthorizationResult, error) {
		jar, _ := cookiejar.New(nil)
		browser := &http.Client{Jar: jar, CheckRedirect: func(r *http.Request, _ []*http.Request) error {
			if strings.HasPrefix(r.URL.String(), mcpRedirect) {
				return http.ErrUseLastResponse
			}
			r.URL.RawQuery = url.Values{"login": {login}}.Encode()
			return nil
		}}
		resp, err := browser.Get(request.URL)
		if err != nil {
			return nil, err
		}
		defer resp.Body.Close()
		back, err := resp.Location()
		if err != nil {
			return nil, fmt.Errorf("the issuer answered %s: %w", resp.Status, err)
		}
		return &auth.AuthorizationResult{Code: back.Query().Get("code"), State: back.Query().Get("state"), Iss: back.Query().Get("iss")}, nil
	}
}

// connectAs gives the official client nothing but the server's address.
func (c *company) connectAs(login string) (*sdk.ClientSession, error) {
	handler, err := auth.NewAuthorizationCodeHandler(&auth.AuthorizationCodeHandlerConfig{
		DynamicClientRegistrationConfig: &auth.DynamicClientRegistrationConfig{
			Metadata: &oauthex.ClientRegistrationMetadata{RedirectURIs: []string{mcpRedirect}, TokenEndpointAuthMethod: "none"},
		},
		AuthorizationCodeFetcher: signInAs(login),
	})
	equal(c.T, err, nil)
	transport := &sdk.StreamableClientTransport{Endpoint: c.url + "/mcp", OAuthHandler: handler}
	return sdk.NewClient(&sdk.Implementation{Name: "test-client"}, nil).Connect(c.Context(), transport, nil)
}

func TestAnMCPClientWithNoKeySignsIn(t *testing.T) {
	t.Parallel()
	c := newCompany(t).serve()
	session, err := c.connectAs("ana")
	equal(t, err, nil)
	defer session.Close()
	call(t, session, "remember", args{"text": "Orders are in MySQL", "scope": "team"})
	call(t, session, "remember", args{"text": "Orders bore me", "private": true})
	equal(t, len(call(t, session, "recall", args{"query": "orders", "scope": "team"}).Results), 2)
	for user, want := range map[string]int{"ana@example.com": 2, "bo@example.com": 1} {
		found := run[loam.Recalled](t, c.home, "recall", "orders", "--tenant", "acme", "--scope", "team", "--user", user)
		equal(t, len(found.Results), want)
	}

	if _, err := c.connectAs("stranger"); err == nil || !strings.Contains(err.Error(), "Forbidden") {
		t.Errorf("a person who matches no rule got %v", err)
	}
}

func TestOnlyTheIssuersAccessTokensForThisServerAreTaken(t *testing.T) {
	t.Parallel()
	c := newCompany(t).serve()

	// No key has been made, and the server is on loopback.
	challenge := `Bearer resource_metadata="` + c.url + `/.well-known/oauth-protected-resource%s", scope="memory"`
	c.recall("").must(t, 401, "needs an access token")
	equal(t, c.recall("").challenge, fmt.Sprintf(challenge, ""))
	equal(t, c.post("", "/mcp", "{}").challenge, fmt.Sprintf(challenge, "/mcp"))
	equal(t, c.post("stale", "/mcp", "{}").challenge, fmt.Sprintf(challenge, "/mcp")+`, error="invalid_token"`)

	for name, test := range map[string]struct {
		token  string
		status int
		saying string
	}{
		"good":               {c.token(nil), 200, "results"},
		"for the set name":   {c.token(args{"aud": []string{"other", "api://loam"}}), 200, "results"},
		"expired":            {c.token(args{"exp": time.Now().Unix() - 5}), 401, "has expired"},
		"never expiring":     {c.token(args{"exp": nil}), 401, "has expired"},
		"not yet valid":      {c.token(args{"nbf": time.Now().Unix() + 3000}), 401, "not before"},
		"unsigned":           {c.control("unsigned", c.claims(nil)), 401, "unexpected signature algorithm"},
		"signed by another":  {c.control("signed-by-another", c.claims(nil)), 401, "none of the issuer's keys"},
		"of another issuer":  {c.token(args{"iss": "https://other.example"}), 401, "different provider"},
		"another audience":   {c.token(args{"aud": c.url + "0"}), 401, "its audience is"},
		"no audience":        {c.token(args{"aud": nil}), 401, "its audience is"},
		"page's ID token":    {c.token(args{"aud": "loam-page"}), 401, "an ID token"},
		"wide ID token":      {c.token(args{"aud": []string{"loam-page", c.url}}), 401, "an ID token"},
		"another's ID token": {c.token(args{"aud": []string{"app", c.url}, "at_hash": "x"}), 401, "an ID token"},
		"bound to a key":     {c.token(args{"cnf": args{"jkt": "x"}}), 401, "only bearer tokens"},
		"no subject":         {c.token(args{"sub": nil}), 401, "no subject"},
		"opaque":             {"opaque", 401, "neither an API key nor"},
		"unverified email":   {c.token(args{"email_verified": false}), 403, "no verified email"},
		"no rule":            {c.token(args{"groups": nil, "email": "ana@notexample.com"}), 403, "no rule matches"},
	} {
		t.Run(name, func(t *testing.T) {
			c.recall(test.token).must(t, test.status, test.saying)
			if test.status != http.StatusOK {
				c.post(test.token, "/mcp", "{}").must(t, test.status, test.saying)
			}
		})
	}

	reader := c.token(args{"groups": nil})
	c.post(reader, "/v1/memories", `{"text": "x", "scope": "team/docs"}`).must(t, 403, "reader")
	c.recall(reader, "Loam-Within", "sales").must(t, 403, "confined to team/docs")
	c.recall(reader, "Loam-User", "bo@example.com").must(t, 403, "is for ana@example.com")
	c.recall(reader, "Loam-Tenant", "default").must(t, 403, "tenant acme")
}

func TestAServerOutlivesItsIssuerAndFollowsItsKeys(t *testing.T) {
	t.Parallel()
	c := newCompany(t)
	doctor := func() string {
		out, err := command(c.home, binary, "doctor").CombinedOutput()
		return fmt.Sprintf("%s%v", out, err)
	}
	key, old := newKey(t, c.home), c.token(nil)
	c.control("down", nil)
	c.serve()
	c.recall(old).must(t, 503, "cannot reach the identity provider")
	c.recall(key).must(t, 200, "results")
	if out := doctor(); !strings.Contains(out, "cannot read the issuer's metadata") || !strings.HasSuffix(out, "exit status 1") {
		t.Error(out)
	}

	c.control("up", nil)
	c.recall(old).must(t, 200, "results")
	if out := doctor(); !strings.Contains(out, "with 2 rules\n  it answers") || !strings.HasSuffix(out, "<nil>") {
		t.Error(out)
	}

	c.control("down", nil)
	c.control("rotate", nil)
	c.recall(old).must(t, 200, "results")
	c.recall(c.token(nil)).must(t, 503, "cannot reach the identity provider")
	c.control("up", nil)
	c.recall(c.token(nil)).must(t, 200, "results")
	c.recall(old).must(t, 401, "none of the issuer's keys")
}

func TestAllOfAPersonsTokensShareOneRate(t *testing.T) {
	t.Parallel()
	c := newCompany(t).serve("--rate", "0.001")
	c.recall(c.token(args{"jti": "first"})).must(t, 200, "results")
	c.recall(c.token(args{"jti": "second", "client_id": "another"})).must(t, 429, "over its limit")
	c.recall(c.token(args{"sub": "bo", "email": "bo@example.com"})).must(t, 200, "results")
}

func TestThePageSignsInThroughTheIssuer(t *testing.T) {
	t.Parallel()
	c := newCompany(t).serve()
	b := openTab(t)
	expired := c.token(args{"exp": 1})
	c.front.HandleFunc("/test/expire", func(w http.ResponseWriter, r *http.Request) {
		_, port, _ := strings.Cut(r.Host, ":")
		http.SetCookie(w, &http.Cookie{Name: "loam_key_" + port, Value: expired, Path: "/", HttpOnly: true})
		http.SetCookie(w, &http.Cookie{Name: "loam_key2_" + port, Path: "/", MaxAge: -1})
		http.SetCookie(w, &http.Cookie{Name: "loam_key3_" + port, Path: "/", MaxAge: -1})
	})
	expire := func() {
		b.do(chromedp.Evaluate[chromedp.Void](`{
			const request = new XMLHttpRequest();
			request.open("GET", "/test/expire", false);
			request.send();
		}`))
	}
	signIn := func(login string) {
		b.click("#issuer")
		b.shows("h1", "Who are you?")
		b.fill("[name=login]", login+"\r")
	}
	alerts := func(saying string) {
		b.Helper()
		b.until(fmt.Sprintf(`document.querySelector("[role=alert]").textContent.match(%q)`, saying), saying)
	}

	b.do(chromedp.Navigate(c.url + "/sign-in/callback?state=UNKNOWN&code=x"))
	alerts("did not begin in this browser")
	b.do(chromedp.Navigate(c.url + "/new"))
	signIn("nobody")
	alerts("access_denied")
	signIn("ana")
	b.shows("h1", "Add a memory")
	b.shows(".caller b, .caller span", "ana@example.com", "acme")
	b.until(`document.cookie.includes("loam_key")`, "false")

	// A form that is sent with an expired token waits in its tab, while another tab signs in.
	expire()
	b.fill("[name=text]", "Orders are in MySQL")
	b.fill("[name=scope]", "team")
	b.fill("[name=reason]", "heard it\r")
	alerts("has expired")
	b.click("[name=continue]")
	alerts("not signed in yet")
	b.click("#issuer")
	b.until(`(() => {
		const request = new XMLHttpRequest();
		request.open("GET", "/scopes", false);
		request.send();
		return request.status;
	})()`, "200")
	b.do(chromedp.Evaluate[chromedp.Void](`document.querySelector("[name=continue]").click()`))
	b.shows("h1", "Send it again?")
	b.do(chromedp.Evaluate[chromedp.Void](`document.querySelector("main button").click()`))
	b.shows("h1", "Orders are in MySQL")

	// Any other page gets a new token without a click.
	expire()
	b.do(chromedp.Evaluate[chromedp.Void](`location.href = "/?q=orders"`))
	b.shows("#results a.text", "Orders are in MySQL")

	b.do(chromedp.Evaluate[chromedp.Void](`document.querySelector("[action='/sign-out'] button").click()`))
	b.shows("h1", "Sign in")
	b.do(chromedp.Evaluate[chromedp.Void](fmt.Sprintf(`{
		const key = document.querySelector("[name=key]");
		key.value = %q;
		key.form.submit();
	}`, newKey(t, c.home, "--user", "cy"))))
	b.shows(".caller b", "cy")
}

func TestThePageSaysWhyAPersonCannotSignIn(t *testing.T) {
	t.Parallel()
	c := newCompany(t).serve()
	signIn := func(login string) httpReply {
		jar, _ := cookiejar.New(nil)
		browser := &http.Client{Jar: jar}
		resp, err := browser.Get(c.url + "/sign-in/start?next=//elsewhere.example")
		equal(t, err, nil)
		if page := replyOf(t, resp); page.status != http.StatusOK {
			return page
		}
		browser.CheckRedirect = func(r *http.Request, _ []*http.Request) error {
			if address := r.URL.String(); !strings.HasPrefix(address, c.url+"/") && !strings.HasPrefix(address, c.issuer+"/") {
				return fmt.Errorf("sent on to %s", address)
			}
			return nil
		}
		resp, err = browser.Get(resp.Request.URL.String() + "?login=" + login)
		equal(t, err, nil)
		return replyOf(t, resp)
	}
	c.control("down", nil)
	signIn("bo").must(t, 503, "cannot reach the identity provider")
	c.control("up", nil)
	signIn("bo").must(t, 200, "acme · team/docs · read only")
	signIn("stranger").must(t, 403, "no rule matches stranger@elsewhere.example")
	signIn("crowded").must(t, 401, "cookies hold 16000")
}
