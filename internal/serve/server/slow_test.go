package server

import (
	"bytes"
	"fmt"
	"io"
	"net"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/loam-memory/loam/internal/serve/keys"
	"github.com/loam-memory/loam/memory"
)

// awaitSpools returns once so many spools have files.
func (n node) awaitSpools(count int) {
	n.Helper()
	disk := n.capacity.disk
	for deadline := time.Now().Add(20 * time.Second); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		disk.mu.Lock()
		spools := len(disk.order)
		disk.mu.Unlock()
		if spools == count {
			return
		}
	}
	n.Fatalf("there were never %d spools", count)
}

// stallMidway sends a request's headers and the first MiB of its body.
func (n node) stallMidway(token, route string, length int) net.Conn {
	conn := n.stall(token, route, length)
	must(conn.Write(bytes.Repeat([]byte("\n"), 1<<20)))
	return conn
}

func TestAClientThatStopsSendingHoldsNoPlace(t *testing.T) {
	n := start(t)
	n.storeLarge(3, "word ")
	teammate := n.key(keys.Key{Tenant: "default", Role: memory.Writer})
	third := n.key(keys.Key{Tenant: "third", Role: memory.Writer})
	var uploads []net.Conn
	for _, tenant := range []string{"default", "second"} {
		token := n.key(keys.Key{Tenant: tenant, Role: memory.Writer})
		for range 35 {
			n.stall(token, "POST /v1/import", 30<<20)
			n.stall(token, "POST /v1/memories", 100)
		}
		n.stallMidway(token, "POST /mcp", 10<<20)
		n.stallMidway("", "POST /sign-in", 3<<20)
		uploads = append(uploads, n.stallMidway(token, "POST /v1/import?scope=/", 3<<20))
	}
	n.awaitSpools(6)

	n.expect(200, "large 0", teammate, "GET /v1/memories", "")
	n.expect(200, `"created":1`, teammate, "POST /v1/import?scope=/", `{"text":"served"}`)
	n.expect(200, `"created":1`, third, "POST /v1/import?scope=/", `{"text":"served"}`)
	status, _, _ := n.do("", "POST /sign-in", strings.Repeat("x", 100<<10))
	n.equal(status, 403) // it was read, and has no token

	for _, conn := range uploads { // a slow client is served too, once it has sent it all
		const row = `{"text":"late"}`
		must(io.WriteString(conn, strings.Repeat("\n", 2<<20-len(row))+row))
		n.equal(n.statusOn(conn), "200")
	}
}

func TestAClientThatStopsReadingHoldsNoPlace(t *testing.T) {
	n := start(t)
	n.storeLarge(3, "\x01") // more than a socket's buffers hold
	reader := n.key(keys.Key{Tenant: "default", Role: memory.Reader})
	writer := n.key(keys.Key{Tenant: "default", Role: memory.Writer})
	for range 2 {
		n.equal(n.statusOn(n.stall(reader, "GET /v1/memories", 0)), "200")
	}
	n.equal(n.statusOn(n.stall(reader, "GET /v1/export", 0)), "200")
	n.awaitSpools(2)
	n.expect(200, `"created":1`, writer, "POST /v1/import?scope=/", `{"text":"served"}`)
	n.equal(takeAll(n.capacity.requests, "default"), 32)
}

func TestAFullSpoolDiskDropsTheOldestTransferOfTheTenantThatHoldsMost(t *testing.T) {
	n := start(t)
	n.capacity.disk.limit = 5 << 20
	modest := n.key(keys.Key{Tenant: "modest", Role: memory.Writer})
	greedy := n.key(keys.Key{Tenant: "greedy", Role: memory.Writer})
	var uploads []net.Conn
	for i, token := range []string{modest, greedy, greedy, greedy, greedy} {
		uploads = append(uploads, n.stallMidway(token, "POST /v1/import?scope=/", 1<<20+20))
		n.awaitSpools(i + 1)
	}
	n.expect(200, `"created":1`, modest, "POST /v1/import?scope=/", `{"text":"served"}`+strings.Repeat("\n", 1<<20))
	n.equal(n.statusOn(uploads[1]), "429")
	for _, i := range []int{0, 2, 3, 4} {
		must(fmt.Fprintf(uploads[i], "%20s", `{"text":"late"}`))
		n.equal(n.statusOn(uploads[i]), "200")
	}
	n.awaitSpools(0)
}

func TestASpoolFileHoldsNoPlainText(t *testing.T) {
	s := &spool{disk: newSpoolDisk()}
	defer s.close()
	text := bytes.Repeat([]byte("a secret "), 100_000)
	must(s.Write(text[:100]))
	must(s.Write(text[100:]))
	stored := must(io.ReadAll(io.NewSectionReader(s.tail.file, 0, 1<<30)))
	if len(stored) != 899_900 || bytes.Contains(stored, []byte("a secret")) {
		t.Errorf("the file has %d bytes, and starts %.20q", len(stored), stored)
	}
	if !bytes.Equal(must(io.ReadAll(s.reader())), text) {
		t.Error("the text did not come back")
	}
}

func TestANodeWithNoTemporaryFolderStillServesLargeRequests(t *testing.T) {
	missing := filepath.Join(t.TempDir(), "missing")
	t.Setenv("TMPDIR", missing)
	t.Setenv("TMP", missing)
	n := start(t)
	n.storeLarge(3, "word ")
	n.expect(200, `"created":1`, "", "POST /v1/import?scope=/", `{"text":"served"}`+strings.Repeat("\n", 3<<20))
	n.expect(200, "large 0", "", "GET /v1/memories", "")
	n.stop()
	n.equal(strings.Contains(n.logged.String(), "temporary files"), true)
}

func TestALongAnswerIsSentAfterTheTemporaryFolderHasGone(t *testing.T) {
	n := start(t)
	n.storeLarge(3, "word ")
	_, want, _ := n.do("", "GET /v1/memories", "")
	missing := filepath.Join(t.TempDir(), "missing")
	t.Setenv("TMPDIR", missing)
	t.Setenv("TMP", missing)

	status, got, _ := n.do("", "GET /v1/memories", "")
	n.equal(status, 200)
	n.equal(len(got) > spoolMemoryBytes && got == want, true)
	n.expect(503, "temporary files", "", "POST /v1/import?scope=/", strings.Repeat("\n", 100<<10))
	n.stop()
	n.equal(strings.Contains(n.logged.String(), "cannot make a temporary file"), true)
}

func TestARequestToListenMustBeShortAndAlone(t *testing.T) {
	n := start(t)
	const listen = `{"jsonrpc":"2.0","id":9,"method":"subscriptions/listen","params":{}`
	n.expect(413, "alone", "", "POST /mcp", listen+strings.Repeat(" ", 5<<10)+"}")
	n.expect(413, "alone", "", "POST /mcp", "["+listen+"},"+numberedCall(1, "recall", "{}")+"]")
}
