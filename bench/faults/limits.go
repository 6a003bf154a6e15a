package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

const (
	// memoryCap is the resident memory past which the server is killed, as it would be in a container.
	memoryCap = 1 << 30
	// hangUpDelay is how long the other clients wait once one has had its answer. Then they hang up.
	hangUpDelay = 2 * time.Second
	// longestStall is how long the other tenant may have to wait for an answer.
	longestStall = 30 * time.Second
)

// limits sends each route, tool and page its costliest requests, from many clients of one tenant at once.
func limits(s *site) string {
	if _, err := os.Stat("/proc/self/status"); err != nil {
		skip("a process's memory is read from /proc")
	}
	if build, ok := debug.ReadBuildInfo(); ok && slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		skip("the race detector multiplies a process's memory")
	}
	s.adjust = func(cmd *exec.Cmd) { cmd.Env = append(cmd.Env, "LOAM_EMBEDDER=none") }
	greedyKey, otherKey := s.newKey("greedy"), s.newKey("other")
	n := s.serve()
	defer n.stop()
	greedy, other := tenant{n.URL, greedyKey}, tenant{n.URL, otherKey}
	requests := costlyRequests(seed(greedy, s.largest))
	requireEveryRouteAndTool(greedy, requests)
	if !s.largest {
		requests = slices.DeleteFunc(requests, func(r request) bool { return r.size == largest })
	}

	running, stop := context.WithCancel(ctx)
	defer stop()
	var faults []error
	var answered int
	var slowest time.Duration
	err := runConcurrently(
		func() {
			defer stop()
			for _, r := range requests {
				if running.Err() != nil {
					return
				}
				began := time.Now()
				statuses, err := greedy.flood(running, r, s.clients)
				faults = append(faults, err)
				if s.verbose {
					fmt.Printf("%-55s %5.1fs  peak %4d MiB  %v\n", r, time.Since(began).Seconds(), n.peakMemory()>>20, statuses)
				}
			}
		},
		func() {
			defer stop()
			answered, slowest = other.runOrdinaryLoad(running)
		},
		func() {
			defer stop()
			n.enforceCap(running)
		},
	)
	check(errors.Join(append(faults, err)...))
	return fmt.Sprintf("%d requests from %d clients each; peak RSS %d MiB; another tenant got all %d answers, the slowest in %.1f s",
		len(requests), s.clients, n.peakMemory()>>20, answered, slowest.Seconds())
}

// newKey returns an admin's key for a tenant, so that no route is closed to it.
func (s *site) newKey(tenant string) string {
	return strings.TrimSpace(s.mustRun("keys", "create", "--tenant", tenant, "--user", "ana", "--role", "admin"))
}

var peakPattern = regexp.MustCompile(`VmHWM:\s*(\d+) kB`)

// peakMemory returns the most bytes that the server has had resident.
func (n *server) peakMemory() int {
	match := peakPattern.FindSubmatch(must(os.ReadFile(fmt.Sprintf("/proc/%d/status", n.cmd.Process.Pid))))
	require(match != nil, "the server has died")
	return must(strconv.Atoi(string(match[1]))) << 10
}

// enforceCap kills the server if it passes the cap before running ends.
func (n *server) enforceCap(running context.Context) {
	for ended := false; !ended; time.Sleep(20 * time.Millisecond) {
		ended = running.Err() != nil
		if peak := n.peakMemory(); peak > memoryCap {
			_ = n.cmd.Process.Kill()
			require(false, "the server took %d MiB, and was killed", peak>>20)
		}
	}
}

// A tenant is a client of the server.
type tenant struct{ url, key string }

// send makes a request, copies the answer to w, and returns its status.
func (t tenant) send(ctx context.Context, r request, w io.Writer) (int, error) {
	method, path, _ := strings.Cut(r.route, " ")
	address := t.url + strings.Replace(path, "{id}", r.id, 1) + r.query
	req := must(http.NewRequestWithContext(ctx, method, address, strings.NewReader(r.body)))
	req.Header.Set("Loam-Session", "talk")
	if strings.HasPrefix(path, "/v1/") || path == "/mcp" {
		req.Header.Set("Authorization", "Bearer "+t.key)
		req.Header.Set("Content-Type", "application/json")
		req.Header.Set("Accept", "application/json, text/event-stream")
	} else {
		req.Header.Set("Cookie", "loam_key="+t.key+"; loam_token="+formToken)
		req.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	}
	resp, err := web.Transport.RoundTrip(req) // which follows no redirect
	if err != nil {
		return 0, err
	}
	defer resp.Body.Close()
	_, err = io.Copy(w, resp.Body)
	return resp.StatusCode, err
}

// ask makes a request that must succeed, and decodes its answer.
func (t tenant) ask(r request, answer any) {
	ctx, cancel := context.WithTimeout(ctx, hangTimeout)
	defer cancel()
	var body strings.Builder
	status := must(t.send(ctx, r, &body))
	require(status == http.StatusOK, "%s: %d %.300s", r.route, status, body.String())
	check(json.Unmarshal([]byte(body.String()), answer))
}

// flood sends a request from several clients at once, and counts the answers by status. At least
// one client must get the wanted answer. The rest may be refused or hang up, but none may get a
// server error.
func (t tenant) flood(running context.Context, r request, clients int) (map[int]int, error) {
	waiting, hangUp := context.WithTimeout(running, hangTimeout)
	defer hangUp()
	var mu sync.Mutex
	statuses := map[int]int{}
	var wanted bool
	var unwanted string
	client := func() {
		var answer prefixWriter
		status, err := t.send(waiting, r, &answer)
		if waiting.Err() != nil {
			return
		}
		require(err == nil, "%s: %v", r, err)
		require(status < http.StatusInternalServerError, "%s: %d %s", r, status, answer.text)
		mu.Lock()
		defer mu.Unlock()
		statuses[status]++
		if status == r.status && strings.Contains(answer.text, r.wantText) {
			wanted = true
			time.AfterFunc(hangUpDelay, hangUp)
		} else {
			unwanted = answer.text
		}
	}
	if err := runConcurrently(slices.Repeat([]func(){client}, clients)...); err != nil {
		first, _, _ := strings.Cut(err.Error(), "\n")
		return statuses, errors.New(first)
	}
	if !wanted && running.Err() == nil {
		return statuses, fmt.Errorf("%s: want %d %q, got %v: %.300s", r, r.status, r.wantText, statuses, unwanted)
	}
	return statuses, nil
}

// An prefixWriter keeps the start of what is written to it.
type prefixWriter struct{ text string }

func (o *prefixWriter) Write(data []byte) (int, error) {
	const kept = 4 << 10
	o.text += string(data[:min(len(data), kept-len(o.text))])
	return len(data), nil
}

// runOrdinaryLoad writes and recalls as an ordinary tenant would, until running ends. Every request must succeed.
func (t tenant) runOrdinaryLoad(running context.Context) (answered int, slowest time.Duration) {
	for running.Err() == nil {
		for _, r := range []request{
			{route: "POST /v1/memories", body: fmt.Sprintf(`{"text":"deploy number %d went well"}`, answered)},
			{route: "POST /v1/recall", body: `{"query":"deploy"}`},
		} {
			began := time.Now()
			t.ask(r, new(any))
			took := time.Since(began)
			require(took < longestStall, "the other tenant waited %s for %s", took, r.route)
			slowest = max(slowest, took)
			answered++
		}
		time.Sleep(200 * time.Millisecond)
	}
	return answered, slowest
}

// requireEveryRouteAndTool fails if the server has a route or tool that none of the requests uses.
func requireEveryRouteAndTool(t tenant, requests []request) {
	var document struct{ Paths map[string]map[string]any }
	t.ask(request{route: "GET /v1/openapi.json"}, &document)
	var list struct {
		Result struct{ Tools []struct{ Name string } }
	}
	t.ask(request{route: mcpRoute, body: `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`}, &list)
	require(len(document.Paths) > 0 && len(list.Result.Tools) > 0, "the server lists no routes, or no tools")

	missed := map[string]bool{}
	for path, methods := range document.Paths {
		for method := range methods {
			missed[strings.ToUpper(method)+" "+path] = true
		}
	}
	for _, tool := range list.Result.Tools {
		missed[tool.Name] = true
	}
	for _, r := range requests {
		delete(missed, r.route)
		delete(missed, r.tool)
	}
	require(len(missed) == 0, "costlyRequests has nothing for %v", slices.Sorted(maps.Keys(missed)))
}
