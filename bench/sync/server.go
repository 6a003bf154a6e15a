package main

import (
	"encoding/json"
	"io"
	"net"
	"strings"
	"sync/atomic"

	"github.com/loam-memory/loam/bench/internal/must"
)

// serve starts the team's server on loopback, with a writer's key for each user.
func (t *team) serve() (stop func()) {
	t.keys = map[string]string{}
	for _, user := range []string{"ana", "ben"} {
		var created struct{ Key string }
		must.Do(json.Unmarshal(must.Get(t.command("server", "keys", "create", "--user", user).Output()), &created))
		t.keys[user] = created.Key
	}
	cmd := t.command("server", "serve", "--addr", "127.0.0.1:0", "--log", "warn")
	out := must.Get(cmd.StdoutPipe())
	must.Do(cmd.Start())
	var node struct{ URL string }
	must.Do(json.NewDecoder(out).Decode(&node))
	t.relay = &relay{listener: must.Get(net.Listen("tcp", "127.0.0.1:0")), server: strings.TrimPrefix(node.URL, "http://")}
	go t.relay.run()
	return func() {
		_ = t.relay.listener.Close()
		_ = cmd.Process.Kill()
		_ = cmd.Wait() // it reports the kill
	}
}

// A relay passes connections on to a server, and counts their bytes in both directions.
type relay struct {
	listener net.Listener
	server   string
	bytes    atomic.Int64
}

func (r *relay) url() string { return "http://" + r.listener.Addr().String() }

// run returns once the listener is closed.
func (r *relay) run() {
	for {
		client, err := r.listener.Accept()
		if err != nil {
			return
		}
		server, err := net.Dial("tcp", r.server)
		if err != nil {
			_ = client.Close() // the sync then fails, and says so
			continue
		}
		go r.pass(client, server)
		go r.pass(server, client)
	}
}

func (r *relay) pass(from, to net.Conn) {
	_, _ = io.Copy(to, io.TeeReader(from, r)) // it ends when either side hangs up
	_ = to.Close()
}

// Write counts bytes.
func (r *relay) Write(p []byte) (int, error) {
	r.bytes.Add(int64(len(p)))
	return len(p), nil
}
