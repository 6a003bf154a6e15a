package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/importer"
	"github.com/loam-memory/loam/memory"
)

// clockGoesBack writes on a clock that jumps back by up to a year between runs of ops.
func clockGoesBack(s *site) string {
	var now atomic.Int64
	now.Store(time.Now().UnixMicro())
	t, closeAll := s.open(func() time.Time { return time.UnixMicro(now.Add(1000)) })
	defer closeAll()
	l := s.ledgers[0]
	jumps := 5 + s.kills/40
	// Leave out supersede and merge: a revision dated before its source links to more versions than the
	// ledger's rules predict.
	l.kinds = strings.Fields("remember turn fork retract contest resolve restore set used retain embed recall")
	var moments []time.Time
	var versions []string
	for jump := range jumps {
		check(l.write(10, t.perform))
		text := fmt.Sprintf("w9n%06dx", jump)
		if jump%2 == 0 {
			versions = append(versions, must(t.Remember(ctx, admin, loam.Draft{Scope: "clock", Key: "k", Text: text})).Memory.ID)
		} else {
			versions = append(versions, must(t.Supersede(ctx, admin, versions[jump-1], loam.Revision{Text: text})).Memory.ID)
		}
		current := must(t.Lookup(ctx, admin, "clock", "k"))
		require(len(current) == 1 && current[0].Text == text, "the last write of a key is not its value")
		moments = append(moments, time.UnixMicro(now.Load()))
		now.Add(-s.random.Int64N(1 << (15 + s.random.IntN(31))))
	}

	for _, at := range moments {
		for _, f := range []loam.Filter{{Scope: "clock", AsOf: at}, {Scope: "clock", KnownAt: at}} {
			n := len(must(t.List(ctx, admin, loam.Listing{Filter: f})).Memories)
			require(n <= 1, "a key has %d values as of %v, as known at %v", n, f.AsOf, f.KnownAt)
		}
	}
	for line := range strings.Lines(s.mustRun("export")) {
		var r importer.Row
		check(json.Unmarshal([]byte(line), &r))
		inOrder := slices.IsSortedFunc(r.History, func(a, b memory.AuditEntry) int { return a.Time.Compare(b.Time) })
		require(inOrder, "a history runs backwards: %s", line)
	}
	require(len(must(t.History(ctx, admin, versions[0])).Memories) == jumps, "a version is missing from the history")
	s.audit()
	return fmt.Sprintf("%d jumps; the last write always won, histories run forwards, and a key never had two values at once", jumps)
}
