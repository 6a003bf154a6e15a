package postgres_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/loam-memory/loam/internal/testkit/pgtest"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// write commits a new record, and checks the Seq that it is given if want is not 0.
func write(t *testing.T, s store.Store, id string, want int64) {
	r := &store.Record{Memory: memory.Memory{ID: id, Scope: "s", Kind: memory.Episode, Status: memory.Active, Text: id}}
	if err := s.Commit(t.Context(), "acme", &store.Batch{Put: []*store.Record{r}}); err != nil || want != 0 && r.Seq != want {
		t.Errorf("writing %s: %v, at seq %d", id, err, r.Seq)
	}
}

// holds checks that the shard has n records, and has had no other write.
func holds(t *testing.T, s store.Store, n int) {
	t.Helper()
	if err := s.View(t.Context(), "acme", func(snap store.Snapshot) error {
		found := 0
		for r, err := range snap.Changes(store.Shard{Scope: "s"}, 0) {
			if found++; err != nil || r.Seq != int64(found) {
				t.Fatalf("record %d: %+v, %v", found, r, err)
			}
		}
		if found != n {
			t.Errorf("got %d records, want %d", found, n)
		}
		return nil
	}); err != nil {
		t.Fatal(err)
	}
}

// A cutter passes bytes on, and when armed, hangs up at the next commit instead.
type cutter struct {
	io.Writer
	marker string
	armed  *atomic.Bool
}

func (c cutter) Write(b []byte) (int, error) {
	if bytes.Contains(b, []byte(c.marker)) && c.armed.CompareAndSwap(true, false) {
		return 0, io.ErrClosedPipe
	}
	return c.Writer.Write(b)
}

func TestACommitCutOffEitherWayIsStoredOnce(t *testing.T) {
	server := pgtest.Start(t)
	direct, _ := url.Parse(server.URL)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	var loseRequest, loseAnswer atomic.Bool
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			upstream, err := net.Dial("tcp", direct.Host)
			if err != nil {
				t.Error(err)
				return
			}
			relay := func(to cutter, from net.Conn) {
				_, _ = io.Copy(to, from)
				client.Close()
				upstream.Close()
			}
			go relay(cutter{upstream, "commit\x00", &loseRequest}, client)
			go relay(cutter{client, "COMMIT\x00", &loseAnswer}, upstream)
		}
	}()
	proxied := *direct
	proxied.Host = listener.Addr().String()
	s := open(t, proxied.String())

	for i, lose := range []*atomic.Bool{&loseRequest, &loseAnswer, &loseAnswer, &loseRequest} {
		lose.Store(true)
		if write(t, s, fmt.Sprint("m", i), int64(i+1)); lose.Load() {
			t.Fatal("the connection was not cut")
		}
	}
	holds(t, s, 4)
}

func TestWritersRideOutACrashOfTheServer(t *testing.T) {
	const writers, each = 4, 150
	server := pgtest.Start(t)
	s := open(t, server.URL)
	var wg sync.WaitGroup
	underway := make(chan struct{})
	for w := range writers {
		wg.Go(func() {
			for i := range each {
				if write(t, s, fmt.Sprint(w, "-", i), 0); w == 0 && i == each/5 {
					close(underway)
				}
			}
		})
	}
	<-underway
	server.Crash(t)
	wg.Wait()
	holds(t, s, writers*each)
}

// A COMMIT that is cut off while it waits for a standby is stored on the primary alone, so the retry must wait again.
func TestACommitThatNoStandbyHasIsNotAcknowledged(t *testing.T) {
	server := pgtest.Start(t)
	s := open(t, server.URL)
	pgtest.Exec(t, server.URL, "ALTER SYSTEM SET synchronous_standby_names = 'missing'")
	server.Crash(t)

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	result := make(chan error, 1)
	go func() {
		r := &store.Record{Memory: memory.Memory{ID: "m", Scope: "s", Kind: memory.Episode, Status: memory.Active, Text: "m"}}
		result <- s.Commit(ctx, "acme", &store.Batch{Put: []*store.Record{r}})
	}()
	const untilOneWaits = `SET statement_timeout = '8s'; DO $$ BEGIN
		WHILE NOT EXISTS (SELECT FROM pg_stat_activity WHERE wait_event = 'SyncRep') LOOP
			PERFORM pg_sleep(0.02), pg_stat_clear_snapshot();
		END LOOP;
	END $$`
	pgtest.Exec(t, server.URL, untilOneWaits)
	pgtest.Exec(t, server.URL, "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE wait_event = 'SyncRep'")
	pgtest.Exec(t, server.URL, untilOneWaits)
	cancel()
	if err := <-result; err == nil || !strings.Contains(err.Error(), "may or may not have been stored") {
		t.Errorf("got %v", err)
	}
	holds(t, s, 1)
}
