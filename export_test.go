package loam_test

import (
	"io"
	"strings"
	"testing"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/memory"
)

func TestAConfinedAdminReachesOthersPrivateMemoriesOnlyInItsScope(t *testing.T) {
	onEachDriver(t, func(w world) {
		above := w.store(loam.Draft{Text: "ana above", Scope: "/", Private: true}).Memory.ID
		w.store(loam.Draft{Text: "ana inside", Scope: "repo/b/web", Private: true})
		w.store(loam.Draft{Text: "shared above", Scope: "/"})
		w.as(bo).store(loam.Draft{Text: "bo above", Scope: "/", Private: true})

		admin := w.as(memory.Caller{Tenant: "acme", User: "bo", Within: "repo/b"})
		for _, sel := range []loam.Selection{{}, {User: "ana"}, {Scope: "/", Subtree: true}} {
			exported := admin.export(sel)
			w.equal(strings.Contains(exported, "ana above"), false)
			w.equal(strings.Contains(exported, "ana inside"), true)
			w.equal(strings.Contains(exported, "shared above"), true)
			w.equal(strings.Contains(exported, "bo above"), sel.User == "")
		}
		w.refused(errOf(w.Erase(w.Context(), admin.who, loam.Erasure{IDs: []string{above}, DryRun: true})), memory.ErrNotFound)
	})
}

func TestAnExportWithoutPrivateMemoriesHasNoTraceOfThem(t *testing.T) {
	onEachDriver(t, func(w world) {
		shared := w.note("Deploys go out on Tuesday")
		w.who.Session = "hush-session"
		w.store(loam.Draft{Text: "hush prompt", Kind: memory.Episode, Private: true})
		w.store(loam.Draft{Text: "hush note", Kind: memory.Working})
		fork, err := w.Fork(w.Context(), w.who, shared, loam.Revision{Text: "hush fork", Private: new(true)})
		w.ok(err)

		exported := w.export(loam.Selection{NoPrivate: true})
		w.equal(strings.Count(exported, "\n"), 1)
		w.equal(strings.Contains(exported, "hush") || strings.Contains(exported, fork.Memory.ID), false)
		w.refused(errOf(w.Erase(w.Context(), w.who, loam.Erasure{Selection: loam.Selection{Scope: api, NoPrivate: true}})), memory.ErrInvalid)
	})
}

func TestAnErasureDoesNotWaitForAnExportThatNobodyReads(t *testing.T) {
	w := onSQLite(t, loam.Options{CacheDir: t.TempDir()})
	for _, word := range []string{"one ", "two ", "six ", "ten ", "red ", "tan "} {
		w.note(strings.Repeat(word, memory.MaxTextBytes/4))
	}
	secret := w.note("The merger is in June")

	r, pipe := io.Pipe()
	go func() { pipe.CloseWithError(w.Export(w.Context(), w.who, pipe, loam.Selection{})) }()
	defer r.Close()
	w.ok(errOf(r.Read(make([]byte, 1))))

	w.equal(w.erase(loam.Erasure{IDs: []string{secret}}).Erased, 1)
	rest, err := io.ReadAll(r)
	w.ok(err)
	w.equal(strings.Count(string(rest), "\n"), 7) // as of the moment that it began
}
