package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/loam-memory/loam/internal/testkit/proxytest"
)

// A company is a real identity provider, and two nodes that trust it behind a load balancer.
type company struct {
	*testing.T
	home, issuer, url string
	nodes             [2]*node
	front             *http.ServeMux
}

const signInConfig = `sign_in:
  issuer: %s
  url: %s
  audience: api://loam
  oauth_scopes: [memory]
  client_id: loam-page
  client_secret: page-secret
  user_claim: email
  rules:
    - {claims: {groups: staff}, tenant: acme, role: writer}
    - {email_domain: example.com, tenant: acme, role: reader, scope: team/docs}
`

// newCompany starts the issuer and the load balancer, but no node.
func newCompany(t *testing.T) *company {
	if _, err := os.Stat("testdata/issuer/node_modules"); err != nil && os.Getenv("CI") == "" {
		t.Skip("run 'make issuer' to test sign-in")
	}
	c := &company{T: t, home: t.TempDir(), front: http.NewServeMux()}
	front := httptest.NewServer(c.front)
	t.Cleanup(front.Close)
	c.url = front.URL

	cmd := exec.Command("node", "testdata/issuer/issuer.js", c.url)
	cmd.Stderr = t.Output()
	in, err := cmd.StdinPipe()
	equal(t, err, nil)
	out, err := cmd.StdoutPipe()
	equal(t, err, nil)
	equal(t, cmd.Start(), nil)
	t.Cleanup(func() { in.Close(); _ = cmd.Wait() })
	if _, err := fmt.Fscanln(out, &c.issuer); err != nil {
		t.Fatalf("the issuer did not start; 'make issuer' installs it: %v", err)
	}
	equal(t, os.Mkdir(filepath.Join(c.home, "loam"), 0o700), nil)
	write(t, c.home, "loam/config.yaml", fmt.Sprintf(signInConfig, c.issuer, c.url))
	return c
}

// serve starts the nodes. They take turns, but a sign-in always begins on one and ends on the other.
func (c *company) serve(flags ...string) *company {
	var proxies [2]http.Handler
	for i := range c.nodes {
		n, err := launch(c.home, flags...)
		equal(c.T, err, nil)
		c.Cleanup(n.kill)
		target, _ := url.Parse(n.URL)
		c.nodes[i], proxies[i] = n, proxytest.Duplex(httputil.NewSingleHostReverseProxy(target))
	}
	var turn atomic.Int64
	c.front.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) { proxies[turn.Add(1)%2].ServeHTTP(w, r) })
	c.front.Handle("/sign-in/start", proxies[0])
	c.front.Handle("/sign-in/callback", proxies[1])
	return c
}

// control calls one of the issuer's routes for tests.
func (c *company) control(name string, claims args) string {
	body, _ := json.Marshal(claims)
	resp, err := http.Post(c.issuer+"/test/"+name, "application/json", bytes.NewReader(body))
	equal(c.T, err, nil)
	answer := replyOf(c.T, resp)
	if answer.status != http.StatusOK {
		c.Fatal(answer.body)
	}
	return answer.body
}

// claims returns those of a good token for Ana, with some changes. A nil takes a claim out.
func (c *company) claims(changes args) args {
	claims := args{
		"iss": c.issuer, "aud": c.url, "exp": time.Now().Add(time.Hour).Unix(),
		"sub": "ana", "email": "ana@example.com", "email_verified": true, "groups": []string{"staff"},
	}
	maps.Copy(claims, changes)
	maps.DeleteFunc(claims, func(_ string, value any) bool { return value == nil })
	return claims
}

func (c *company) token(changes args) string { return c.control("signed", c.claims(changes)) }

type httpReply struct {
	status          int
	challenge, body string
}

func replyOf(t *testing.T, resp *http.Response) httpReply {
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	equal(t, err, nil)
	return httpReply{resp.StatusCode, resp.Header.Get("WWW-Authenticate"), string(body)}
}

// post sends JSON to the first node, with a token unless that is empty.
func (c *company) post(token, path, body string, headers ...string) httpReply {
	req, _ := http.NewRequest(http.MethodPost, c.nodes[0].URL+path, strings.NewReader(body))
	req.Header.Set("Content-Type", "application/json")
	if token != "" {
		req.Header.Set("Authorization", "Bearer "+token)
	}
	for i := 0; i < len(headers); i += 2 {
		req.Header.Set(headers[i], headers[i+1])
	}
	resp, err := http.DefaultClient.Do(req)
	equal(c.T, err, nil)
	return replyOf(c.T, resp)
}

func (c *company) recall(token string, headers ...string) httpReply {
	return c.post(token, "/v1/recall", `{"query": "orders"}`, headers...)
}

func (r httpReply) must(t *testing.T, status int, saying string) {
	t.Helper()
	if r.status != status || !strings.Contains(r.body, saying) {
		t.Errorf("got %d %s, want %d with %q", r.status, r.body, status, saying)
	}
}
