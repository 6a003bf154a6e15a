// Package forge opens and follows pull requests on GitHub, Gitea and Forgejo.
//
// A refused token is [memory.ErrForbidden], an unknown repository or pull request
// [memory.ErrNotFound], a refused request [memory.ErrInvalid], and any other failure
// [memory.ErrUnavailable]. The token goes only to the API's host, and is in no error.
package forge

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/loam-memory/loam/memory"
)

// A Client works on one repository. It is safe for concurrent use.
type Client struct {
	github      bool
	owner, name string
	pulls       *url.URL
	token       string
	http        http.Client
	firstPause  time.Duration
}

// New returns a client of the repository that git knows as repoURL, on a forge of kind
// "github", "gitea" or "forgejo". An empty apiURL is derived from repoURL. New makes no request.
func New(kind, repoURL, apiURL, token string) (*Client, error) {
	if kind != "github" && kind != "gitea" && kind != "forgejo" {
		return nil, memory.Errorf(memory.ErrInvalid, "%q is not a known forge; choose github, gitea or forgejo", kind)
	}
	site, owner, name, ok := splitRepo(repoURL)
	if !ok {
		return nil, memory.Errorf(memory.ErrInvalid,
			"the repository's address names no repository on a forge; the form is https://host/owner/name")
	}
	c := &Client{github: kind == "github", owner: owner, name: name, token: strings.TrimSpace(token), firstPause: time.Second}
	if strings.ContainsFunc(c.token, unicode.IsControl) {
		return nil, memory.Errorf(memory.ErrInvalid, "the forge's token has a line break or another control character")
	}
	api, err := url.Parse(cmp.Or(apiURL, c.apiOf(site)))
	if err != nil || api.Scheme != "http" && api.Scheme != "https" || api.Host == "" || api.User != nil {
		return nil, memory.Errorf(memory.ErrInvalid,
			"the forge's API address is not valid; the form is https://host/api/v1, with no credentials")
	}
	c.pulls = api.JoinPath("repos", url.PathEscape(owner), url.PathEscape(name), "pulls")
	c.http.Timeout = time.Minute
	// A redirect would turn a POST into a GET, or take the token elsewhere.
	c.http.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return c, nil
}

// splitRepo parses a git remote. The site is the forge's home page.
func splitRepo(address string) (site *url.URL, owner, name string, ok bool) {
	// Git takes user@host:path as short for an ssh URL.
	if host, path, ok := strings.Cut(address, ":"); ok && !strings.HasPrefix(path, "//") && !strings.Contains(host, "/") {
		address = "ssh://" + host + "/" + path
	}
	u, err := url.Parse(address)
	if err != nil || u.Hostname() == "" || !slices.Contains([]string{"https", "http", "ssh"}, u.Scheme) {
		return nil, "", "", false
	}
	parts := strings.Split(strings.TrimSuffix(strings.Trim(u.Path, "/"), ".git"), "/")
	isBadPart := func(part string) bool { return strings.Trim(part, ".") == "" || strings.Contains(part, "@") }
	ownerAt := len(parts) - 2
	if ownerAt < 0 || slices.ContainsFunc(parts, isBadPart) {
		return nil, "", "", false
	}
	site = &url.URL{Scheme: u.Scheme, Host: strings.ToLower(u.Host), Path: "/" + strings.Join(parts[:ownerAt], "/")}
	if u.Scheme == "ssh" {
		site.Scheme = "https"
		site.Host = strings.TrimSuffix(site.Host, ":"+u.Port())
	}
	return site, parts[ownerAt], parts[ownerAt+1], true
}

// apiOf returns the usual address of the API of the forge whose home page is site.
func (c *Client) apiOf(site *url.URL) string {
	switch host := site.Hostname(); {
	case !c.github:
		return site.JoinPath("api/v1").String()
	case host == "github.com" || host == "www.github.com" || host == "ssh.github.com":
		return "https://api.github.com"
	case strings.HasSuffix(host, ".ghe.com"):
		return "https://api." + host
	}
	return site.JoinPath("api/v3").String()
}
