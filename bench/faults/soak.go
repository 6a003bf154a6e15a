package main

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/memory"
)

// A gauge is a metric that must stay flat. It may rise by the fraction share of its value, plus the
// amount more.
type gauge struct {
	name, metric string
	unit         float64
	share, more  float64
}

var gauges = []gauge{
	{"heap goal in MiB", "go_memstats_next_gc_bytes", 1 << 20, 0.1, 1}, // twice what is live
	{"RSS in MiB", "process_resident_memory_bytes", 1 << 20, 0.1, 4},
	{"goroutines", "go_goroutines", 1, 0, 5},
	{"open files", "process_open_fds", 1, 0, 5},
}

// judge compares the median of the second quarter of some samples with that of the last.
func (g gauge) judge(samples []float64) (early, late float64, flat bool) {
	median := func(s []float64) float64 { return slices.Sorted(slices.Values(s))[len(s)/2] }
	n := len(samples)
	early, late = median(samples[n/4:n/2+1]), median(samples[n-n/4-1:])
	return early, late, late <= early*(1+g.share)+g.more
}

// warmUp is the least time after which a server that does not leak has stopped growing.
const warmUp = time.Minute

// soak holds a server under a mixed load. The memories are bounded, so growth is a leak.
func soak(s *site) string {
	n := s.serve()
	defer n.stop()
	end := time.Now().Add(s.soak)
	samples := map[string][]float64{}
	untilEnd := func(step func()) func() {
		return func() {
			step()
			for time.Now().Before(end) {
				step()
			}
		}
	}
	visits, notes := 0, []string{}
	jobs := []func(){
		untilEnd(func() {
			notes = append(notes, n.visit(visits))
			visits++
			if len(notes) == 25 {
				must(n.Erase(ctx, admin, loam.Erasure{IDs: notes}))
				notes = nil
			}
		}),
		untilEnd(func() {
			time.Sleep(s.soak / 200)
			metrics := n.fetch("/metrics", "")
			for _, g := range gauges {
				if found := regexp.MustCompile(`(?m)^` + g.metric + ` (.+)$`).FindStringSubmatch(metrics); found != nil {
					samples[g.name] = append(samples[g.name], must(strconv.ParseFloat(found[1], 64))/g.unit)
				}
			}
		}),
	}
	for _, l := range s.ledgers {
		jobs = append(jobs, untilEnd(func() { check(l.write(1, n.perform)) }))
	}
	check(runConcurrently(jobs...))
	log := n.stop()
	require(log == "", "the server complained: %.2000s", log)
	s.audit()

	seen := []string{fmt.Sprintf("%d visits; %s", visits, s.tally())}
	allFlat := true
	for _, g := range gauges {
		if len(samples[g.name]) > 0 {
			early, late, flat := g.judge(samples[g.name])
			seen = append(seen, fmt.Sprintf("%s %.1f → %.1f", g.name, early, late))
			allFlat = allFlat && flat
		}
	}
	if s.soak < warmUp {
		return strings.Join(append(seen, "too short to judge growth"), "; ")
	}
	require(allFlat, "the server grows: %s", strings.Join(seen, "; "))
	return strings.Join(seen, "; ")
}

// visit acts as a short session, and uses the routes, pages and tools that the writers do not. It
// returns the id of the working memory that it leaves behind.
func (n *server) visit(number int) string {
	who := admin
	who.Session = fmt.Sprint("visit", number)
	note := must(n.Remember(ctx, who, loam.Draft{Scope: scope, Kind: memory.Working, Text: "deploy " + who.Session})).Memory
	must(n.Recall(ctx, who, loam.Query{Text: "deploy retry yesterday", Filter: loam.Filter{Scope: scope}, Budget: 200}))
	must(n.List(ctx, who, loam.Listing{Filter: loam.Filter{Scope: scope, All: true}}))
	must(n.History(ctx, who, note.ID))
	must(n.Stats(ctx, who))
	n.fetch("/?q=backup&scope="+scope, "")
	const recallCall = `{"jsonrpc":"2.0","id":1,"method":"tools/call",` +
		`"params":{"name":"recall","arguments":{"query":"cache","scope":"team"}}}`
	requireMatch(n.fetch("/mcp", recallCall), `"structuredContent"`)
	who.Session, who.Agent = "chat0", "reader"
	must(n.turns.Context(ctx, who, "invoice"))
	return note.ID
}
