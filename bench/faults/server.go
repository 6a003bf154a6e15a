package main

import (
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/client"
	"github.com/loam-memory/loam/conversation"
)

// A server is loam serve, on loopback.
type server struct {
	target
	URL string
	cmd *exec.Cmd
	log strings.Builder // to be read once it has stopped
}

var web = &http.Client{Timeout: hangTimeout, Transport: &http.Transport{MaxIdleConnsPerHost: 16}}

// serve starts a server, and keeps the writers to the ops that a client can send.
func (s *site) serve() *server {
	n := &server{cmd: s.command("server", "serve", "--addr", "127.0.0.1:0", "--json")}
	n.cmd.Env = append(n.cmd.Env, "LOAM_LOG=warn")
	n.cmd.Stderr = &n.log
	must(n.cmd.StdinPipe())
	out := must(n.cmd.StdoutPipe())
	check(n.cmd.Start())
	if err := json.NewDecoder(out).Decode(&struct{ URL *string }{&n.URL}); err != nil {
		require(false, "the server did not start: %s", n.stop())
	}
	c := must(client.New(n.URL, client.Options{RetryFor: -1, HTTPClient: web}))
	n.target = target{c, c.Conversations(conversation.Window{Scope: scope})}
	for _, l := range s.ledgers {
		l.kinds = kindsExcept("retain", "embed", "updates", "scrubbing")
	}
	return n
}

// stop asks the server to stop, and returns its log once it has. It may be called twice.
func (n *server) stop() string {
	kill := func() { _ = n.cmd.Process.Kill() }
	defer time.AfterFunc(hangTimeout, kill).Stop()
	web.CloseIdleConnections()
	if n.cmd.Process.Signal(os.Interrupt) != nil {
		kill()
	}
	_ = n.cmd.Wait()
	return n.log.String()
}

// fetch gets a path, or posts JSON to it, and returns the answer, which must be a success.
func (n *server) fetch(path, body string) string {
	r := must(http.NewRequest(http.MethodGet, n.URL+path, strings.NewReader(body)))
	if body != "" {
		r.Method = http.MethodPost
		r.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
	}
	resp := must(web.Do(r))
	defer resp.Body.Close()
	answer := string(must(io.ReadAll(resp.Body)))
	require(resp.StatusCode == http.StatusOK, "%s: %s %.300s", path, resp.Status, answer)
	return answer
}

func (n *server) export() string {
	var out strings.Builder
	check(n.Export(ctx, admin, &out, loam.Selection{}))
	return out.String()
}
