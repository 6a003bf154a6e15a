package main

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"time"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/testkit/pgtest"
)

// killsPerStore is how many kills a store gets before a new one takes over. A store keeps a record of
// each erasure, so auditing one would cost more with each round.
const killsPerStore = 200

func killOnSQLite(s *site) string {
	return s.killInTurns(s.kills, s.killWriters)
}

func killOnPostgres(s *site) string {
	return s.killInTurns(s.kills/5, func(n int) (int, int) {
		server := launchPostgres()
		defer server.Stop()
		s.store = server.URL
		return s.killWriters(n)
	})
}

func launchPostgres() *pgtest.Server {
	server, err := pgtest.Launch()
	if err != nil {
		skip(err)
	}
	return server
}

// killInTurns shares n kills among new stores.
func (s *site) killInTurns(n int, turn func(n int) (kills, repairs int)) string {
	var kills, repairs int
	for kills < n {
		s.startAfresh()
		k, r := turn(min(n-kills, killsPerStore))
		kills += k
		repairs += r
	}
	return fmt.Sprintf("%d kills; %s; %d unfinished erasures named by doctor, and repaired", kills, s.tally(), repairs)
}

// startAfresh empties the home folder and the ledgers, which keep their counts.
func (s *site) startAfresh() {
	check(errors.Join(os.RemoveAll(s.home), os.Mkdir(s.home, 0o700)))
	for _, l := range s.ledgers {
		l.contents, l.erased = contents{}, map[string]bool{}
	}
}

// killWriters runs rounds in which all the writers work at once, and each is killed at a
// moment of its own. The store is audited as the last one left it.
func (s *site) killWriters(n int) (kills, repairs int) {
	for kills < n {
		var writers []func()
		for _, l := range s.ledgers {
			ops, share := s.random.IntN(14), s.random.Float64()
			writers = append(writers, func() {
				w := s.startWriter()
				defer w.end()
				began := time.Now()
				check(l.write(ops, w.send))
				// The delay scales with the machine's speed, so the kill comes during the next few ops or, if none
				// has been sent yet, during start-up.
				time.AfterFunc(time.Duration(share*float64(time.Since(began)+30*time.Millisecond)), w.kill)
				err := l.write(math.MaxInt, w.send)
				require(errors.Is(err, errGone), "%w", err)
			})
		}
		check(runConcurrently(writers...))
		kills += len(writers)
		if s.audit() {
			repairs++
		}
		s.requireNoTraces()
	}

	// Move the clock forward, so that the embedding leases of the killed writers have expired.
	t, closeAll := s.open(func() time.Time { return time.Now().Add(time.Minute) })
	defer closeAll()
	must(t.Engine.(*loam.Engine).Embed(ctx, admin, loam.EmbedOptions{}))
	require(must(t.Stats(ctx, admin)).Backlog == 0, "some memories cannot be embedded")
	return kills, repairs
}

func (s *site) tally() string {
	var ops, applied, dropped int
	kinds := map[string]bool{}
	for _, l := range s.ledgers {
		applied += l.applied
		dropped += l.dropped
		for kind, n := range l.acknowledged {
			ops += n
			kinds[kind] = true
		}
	}
	seen := fmt.Sprintf("%d acknowledged ops of %d kinds, none lost", ops, len(kinds))
	if applied+dropped > 0 {
		seen += fmt.Sprintf("; of those cut off, %d took effect whole and %d had none", applied, dropped)
	}
	return seen
}

// requireNoTraces looks for erased memories in every file of the home folder.
func (s *site) requireNoTraces() {
	walk(s.home, func(path string, info fs.FileInfo) {
		if info.IsDir() {
			return
		}
		for _, name := range names.FindAll(must(os.ReadFile(path)), -1) {
			for _, l := range s.ledgers {
				require(!l.erased[string(name)], "%s was erased, and is still in %s", name, info.Name())
			}
		}
	})
}
