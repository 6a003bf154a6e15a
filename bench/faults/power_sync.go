package main

import (
	"encoding/json"
	"maps"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"sync/atomic"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/loam-memory/loam/internal/testkit/proxytest"
)

// A pair is two stores that sync, each with one writer. Both are on the disk, so both lose power.
type pair struct {
	*recording
	sides [2]*site
	// exchange brings each store all that the other has.
	exchange func()
	// folder is what they sync through, if the second is not a server.
	folder string
	// exchanged is the ledgers as they were at the last exchange that was acknowledged.
	exchanged []*ledger
}

func newPair(r *recording) *pair {
	return &pair{recording: r, sides: [2]*site{
		r.at(r.home, r.ledgers[0]),
		r.at(filepath.Join(r.dir, "other", "home"), r.ledgers[1]),
	}}
}

// folderSyncUntilCut has two stores sync through a new folder.
func folderSyncUntilCut(r *recording) {
	p := newPair(r)
	p.folder = filepath.Join(r.dir, "project", ".loam")
	p.exchange = func() {
		for _, side := range []*site{p.sides[0], p.sides[1], p.sides[0]} {
			side.mustSync(p.folder)
		}
	}
	p.writeAndSync()
}

// serverSyncUntilCut has a store sync with a server.
func serverSyncUntilCut(r *recording) {
	p := newPair(r)
	// A store knows a server by its address, so a proxy gives each start of the server the same one.
	var current atomic.Pointer[url.URL]
	toCurrent := func(req *httputil.ProxyRequest) { req.SetURL(current.Load()) }
	proxy := httptest.NewServer(proxytest.Duplex(&httputil.ReverseProxy{Rewrite: toCurrent}))
	r.atEnd = proxy.Close
	p.exchange = func() {
		server := p.sides[1].snapshot().serve()
		defer server.stop()
		current.Store(must(url.Parse(server.URL)))
		p.sides[0].mustSync("--server", proxy.URL)
	}
	p.writeAndSync()
}

// mustSync runs loam sync, which must skip nothing.
func (s *site) mustSync(args ...string) {
	out := s.mustRun(append([]string{"sync", "--yes", "--json"}, args...)...)
	var report struct{ Skipped []any }
	check(json.Unmarshal([]byte(out), &report))
	require(len(report.Skipped) == 0, "a sync skipped something: %.1000s", out)
}

// writeAndSync has each side write, and then both sync, three times over.
func (p *pair) writeAndSync() {
	p.mount()
	p.round("import", "batch", "keyed")
	p.round("import", "supersede", "retract", "erase")
	p.round("import", "keyed", "merge", "set", "erase")
}

// round has each side make some kinds of call, which other workloads cut, and then syncs.
func (p *pair) round(kinds ...string) {
	for _, side := range p.sides {
		side.writeEach(kinds)
	}
	p.step("loam sync", p.newCheck(), p.exchange)
	p.exchanged = p.snapshot().ledgers
	p.pause(p.newCheck())
}

func (s *site) writeEach(kinds []string) {
	w := s.startWriter()
	defer w.finish()
	for _, kind := range kinds {
		s.ledgers[0].kinds = []string{kind}
		check(s.ledgers[0].write(1, w.send))
	}
}

// newCheck returns the check for a step that begins now.
func (p *pair) newCheck() func() bool {
	exchanged := p.exchanged
	sides := []*site{p.sides[0].snapshot(), p.sides[1].snapshot()}
	return func() (repaired bool) {
		p.requireErasedEverywhere(exchanged...)
		now := []*ledger{sides[0].ledgers[0], sides[1].ledgers[0]}
		sent := stillHeld(exchanged, now)
		if p.folder != "" {
			inFolder := namesIn(p.folder)
			for _, name := range sent {
				require(inFolder[name], "%s was synced, and is not in the folder", name)
			}
		}
		for _, side := range sides {
			side.requireNoTraces()
			export := side.mustRun("export")
			check(side.snapshot().reconcile(export))
			stored := readExport(export)
			for _, name := range sent {
				require(stored[name].ID != "", "%s was synced, and is not in %s", name, side.store)
			}
			repaired = side.passDoctor() || repaired
		}

		// A sync must not believe that it has sent or received what the cut has lost.
		p.exchange()
		p.requireErasedEverywhere(now...)
		want := maps.Clone(now[0].contents)
		maps.Copy(want, now[1].contents)
		for _, side := range sides {
			diff := cmp.Diff(want, readExport(side.mustRun("export")), cmpopts.EquateEmpty())
			require(diff == "", "after another sync, %s differs (-acknowledged +stored):\n%.3000s", side.store, diff)
		}
		return repaired
	}
}

// requireErasedEverywhere searches the whole disk for what some ledgers have erased.
func (p *pair) requireErasedEverywhere(ledgers ...*ledger) { p.at(p.dir, ledgers...).requireNoTraces() }

// stillHeld returns the names that some ledgers had then, and have not erased since.
func stillHeld(then, now []*ledger) (held []string) {
	for i, l := range then {
		for name := range l.contents {
			if !now[i].erased[name] {
				held = append(held, name)
			}
		}
	}
	return held
}

// namesIn returns the names of the memories that are in the files under dir.
func namesIn(dir string) map[string]bool {
	found := map[string]bool{}
	for _, data := range readFiles(dir) {
		for _, name := range names.FindAllString(data, -1) {
			found[name] = true
		}
	}
	return found
}
