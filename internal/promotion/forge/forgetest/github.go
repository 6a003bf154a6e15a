package forgetest

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

const githubToken = "loam-test-token-for-the-fake-github"

type github struct {
	site, root string

	mu       sync.Mutex // requests are served one at a time
	pulls    []*githubPull
	requests int
}

// GitHub starts a fake GitHub Enterprise over a real repository. Its pages hold
// two pull requests, and every fifth call to its API meets a rate limit.
func GitHub(t testing.TB) *Server {
	t.Helper()
	g := &github{root: t.TempDir()}
	g.createRepo(t)
	mux := http.NewServeMux()
	const pulls = " /api/v3/repos/acme/docs/pulls"
	mux.HandleFunc("/acme/docs.git/", g.smartHTTP)
	mux.Handle("GET"+pulls, g.api(g.list))
	mux.Handle("POST"+pulls, g.api(g.create))
	mux.Handle("PATCH"+pulls+"/{number}", g.api(g.withPull(g.update)))
	mux.Handle("PUT"+pulls+"/{number}/merge", g.api(g.withPull(g.merge)))
	server := httptest.NewUnstartedServer(mux)
	g.site = "http://" + server.Listener.Addr().String()
	server.Start()
	t.Cleanup(server.Close)
	return &Server{Kind: "github", RepoURL: g.site + "/acme/docs.git", APIURL: g.site + "/api/v3", Token: githubToken}
}

// createRepo makes a bare repository whose main branch has one commit.
func (g *github) createRepo(t testing.TB) {
	t.Helper()
	must(t, os.MkdirAll(g.repo(), 0o700))
	git := func(input string, args ...string) string {
		out, err := g.git(input, args...)
		must(t, err)
		return out
	}
	git("", "init", "--bare", "--initial-branch=main")
	blob := git("# docs\n", "hash-object", "-w", "--stdin")
	tree := git("100644 blob "+blob+"\tREADME.md\n", "mktree")
	commit := git("Initial commit\n", "commit-tree", tree)
	git("", "update-ref", "refs/heads/main", commit)
}

func (g *github) repo() string { return filepath.Join(g.root, "acme", "docs.git") }

func (g *github) environ() []string {
	return []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + g.root, "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=Reviewer", "GIT_AUTHOR_EMAIL=reviewer@example.com",
		"GIT_COMMITTER_NAME=Reviewer", "GIT_COMMITTER_EMAIL=reviewer@example.com",
	}
}

func (g *github) git(input string, args ...string) (string, error) {
	cmd := exec.Command("git", args...)
	cmd.Dir = g.repo()
	cmd.Env = g.environ()
	cmd.Stdin = strings.NewReader(input)
	out, err := cmd.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("git %v: %w: %s", args, err, out)
	}
	return strings.TrimSpace(string(out)), nil
}

func (g *github) tip(branch string) string {
	tip, _ := g.git("", "rev-parse", "--verify", "--quiet", "refs/heads/"+branch)
	return tip
}

func (g *github) smartHTTP(w http.ResponseWriter, r *http.Request) {
	if _, password, _ := r.BasicAuth(); password != githubToken {
		w.Header().Set("WWW-Authenticate", `Basic realm="GitHub"`)
		w.WriteHeader(http.StatusUnauthorized)
		return
	}
	body, _ := io.ReadAll(r.Body) // CGI takes no chunks
	r.Body = io.NopCloser(bytes.NewReader(body))
	r.ContentLength = int64(len(body))
	r.TransferEncoding = nil
	g.mu.Lock()
	defer g.mu.Unlock()
	git, _ := exec.LookPath("git")
	env := append(g.environ(), "GIT_PROJECT_ROOT="+g.root, "GIT_HTTP_EXPORT_ALL=1", "REMOTE_USER=acme")
	(&cgi.Handler{Path: git, Dir: g.root, Args: []string{"http-backend"}, Env: env}).ServeHTTP(w, r)
	for _, p := range g.pulls {
		if p.State == "open" && g.tip(p.Head.Ref) == "" {
			p.close()
		}
	}
}
