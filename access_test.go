package loam_test

import (
	"io"
	"reflect"
	"strings"
	"testing"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/memory"
)

type operation struct {
	needs memory.Role
	byID  bool
	run   func() error
}

// operations calls each of the engine's methods as w's caller, on id if it takes one.
func operations(w world, id string) map[string]operation {
	ctx, who := w.Context(), w.who
	draft, next := loam.Draft{Scope: api, Text: "new"}, loam.Revision{Text: "next"}
	ops := map[string]operation{
		"Remember":    {memory.Writer, false, func() error { return errOf(w.Remember(ctx, who, draft)) }},
		"RememberAll": {memory.Writer, false, func() error { return errOf(w.RememberAll(ctx, who, []loam.Draft{draft})) }},
		"Writer":      {memory.Writer, false, func() error { return errOf(w.Writer(who, draft).WriteText(ctx, "", "new", nil)) }},
		"Import":      {memory.Writer, false, func() error { return errOf(w.Import(ctx, who, strings.NewReader(""), loam.ImportOptions{})) }},
		"MarkUsed":    {memory.Writer, true, func() error { return errOf(w.MarkUsed(ctx, who, id)) }},
		"Set":         {memory.Writer, true, func() error { return errOf(w.Set(ctx, who, loam.Changes{Pinned: new(true)}, id)) }},
		"Supersede":   {memory.Writer, true, func() error { return errOf(w.Supersede(ctx, who, id, next)) }},
		"SupersedeBy": {memory.Writer, true, func() error { return errOf(w.SupersedeBy(ctx, who, id, id, "")) }},
		"Accept":      {memory.Writer, true, func() error { return errOf(w.Accept(ctx, who, []string{id}, "")) }},
		"Dismiss":     {memory.Writer, true, func() error { return errOf(w.Dismiss(ctx, who, []string{id}, "")) }},
		"Profile":     {memory.Reader, false, func() error { return errOf(w.Profile(ctx, who, loam.ProfileQuery{Scope: api})) }},
		"Review":      {memory.Reader, false, func() error { return errOf(w.Review(ctx, who, loam.ReviewQuery{Scope: api})) }},
		"Fork":        {memory.Writer, true, func() error { return errOf(w.Fork(ctx, who, id, next)) }},
		"Merge":       {memory.Writer, true, func() error { return errOf(w.Merge(ctx, who, []string{id, id}, next)) }},
		"Retract":     {memory.Writer, true, func() error { return errOf(w.Retract(ctx, who, []string{id}, "")) }},
		"Contest":     {memory.Writer, true, func() error { return errOf(w.Contest(ctx, who, id, "url", "")) }},
		"Resolve":     {memory.Writer, true, func() error { return errOf(w.Resolve(ctx, who, id, "")) }},
		"Restore":     {memory.Writer, true, func() error { return errOf(w.Restore(ctx, who, id, "")) }},
		"Erase":       {memory.Writer, true, func() error { return errOf(w.Erase(ctx, who, loam.Erasure{IDs: []string{id}})) }},
		"Retain":      {memory.Admin, false, func() error { return errOf(w.Retain(ctx, who, loam.RetainOptions{})) }},
		"Embed":       {memory.Admin, false, func() error { return errOf(w.Embed(ctx, who, loam.EmbedOptions{})) }},
		"Check":       {memory.Admin, false, func() error { return errOf(w.Check(ctx, who)) }},
		"Audit":       {memory.Admin, false, func() error { return errOf(w.Audit(ctx, who)) }},
		"Repair":      {memory.Admin, false, func() error { return w.Repair(ctx, who) }},
		"Upkeep":      {memory.Admin, false, func() error { return errOf(w.Upkeep(ctx, who, loam.UpkeepOptions{})) }},
		"Get":         {memory.Reader, true, func() error { return errOf(w.Get(ctx, who, id)) }},
		"History":     {memory.Reader, true, func() error { return errOf(w.History(ctx, who, id)) }},
		"Recall":      {memory.Reader, false, func() error { return errOf(w.Recall(ctx, who, loam.Query{Filter: here})) }},
		"Related":     {memory.Reader, false, func() error { return errOf(w.Related(ctx, who, memory.Memory{Scope: api})) }},
		"Lookup":      {memory.Reader, false, func() error { return errOf(w.Lookup(ctx, who, api, "k")) }},
		"List":        {memory.Reader, false, func() error { return errOf(w.List(ctx, who, loam.Listing{Filter: here})) }},
		"Stats":       {memory.Reader, false, func() error { return errOf(w.Stats(ctx, who)) }},
		"Changes":     {memory.Reader, false, func() error { return errOf(w.Changes(ctx, who, loam.ChangeQuery{Scope: api})) }},
		"Brief":       {memory.Reader, false, func() error { return errOf(w.Brief(ctx, who, loam.BriefQuery{Scope: api})) }},
		"Export":      {memory.Reader, false, func() error { return w.Export(ctx, who, io.Discard, loam.Selection{}) }},
	}
	for method := range reflect.TypeFor[*loam.Engine]().Methods() {
		if _, ok := ops[method.Name]; !ok && method.Name != "Close" && method.Name != "Backup" {
			w.Fatalf("%s is missing from the table of operations", method.Name)
		}
	}
	return ops
}

func TestEveryOperationChecksTheCaller(t *testing.T) {
	onEachDriver(t, func(w world) {
		id := w.note("x")
		for name, op := range operations(w.as(memory.Caller{User: "ana"}), id) {
			events := w.events(func() { w.refused(op.run(), memory.ErrIdentityRequired, "tenant") })
			if len(events) != 1 || !strings.HasPrefix(events[0], memory.EventIdentityRejected) {
				w.Errorf("%s published %q", name, events)
			}
		}
		for _, op := range operations(w.as(memory.Caller{Tenant: "acme", Role: memory.Reader}), id) {
			if op.needs == memory.Reader {
				w.ok(op.run())
			} else {
				w.refused(op.run(), memory.ErrForbidden, "reader")
			}
		}
		for _, op := range operations(w.as(memory.Caller{Tenant: "acme", Role: memory.Writer}), id) {
			if op.needs == memory.Admin {
				w.refused(op.run(), memory.ErrForbidden, "writer")
			}
		}
		for _, op := range operations(w.as(memory.Caller{Tenant: "acme", Role: "root"}), id) {
			w.refused(op.run(), memory.ErrInvalid, "unknown role")
		}
		w.ok(w.Close())
		for _, op := range operations(w, id) {
			w.refused(op.run(), memory.ErrClosed)
		}
	})
}

func TestWhatACallerMayNotReadDoesNotExist(t *testing.T) {
	strangers := map[string]memory.Caller{
		"another tenant":  {Tenant: "rival", User: "ana", Session: "s1"},
		"another user":    {Tenant: "acme", User: "bo", Session: "s1", Role: memory.Writer},
		"no user":         {Tenant: "acme", Session: "s1", Role: memory.Writer},
		"a sibling scope": {Tenant: "acme", User: "ana", Session: "s1", Within: "repo/acme/web"},
	}
	onEachDriver(t, func(w world) {
		w.who.Session = "s1"
		for _, d := range []loam.Draft{{Text: "hush private", Private: true}, {Text: "hush working", Kind: memory.Working}} {
			id := w.store(d).Memory.ID
			for _, who := range strangers {
				w := w.as(who)
				for _, op := range operations(w, id) {
					if op.byID {
						w.equal(op.run().Error(), "no memory has the id "+id)
					}
				}
				stats, err := w.Stats(w.Context(), who)
				w.ok(err)
				w.equal(stats, loam.Stats{})
				w.equal(append(w.list(ever), w.texts(loam.Query{Text: "hush", Filter: ever})...), []string{})
				w.equal(w.export(loam.Selection{}), "")
			}
		}
		w.equal(w.as(ana).recall("hush"), []string{"hush private"})
		w.equal(w.as(bo).recall("hush"), []string{})
		w.equal(strings.Count(w.as(bo).export(loam.Selection{}), "hush"), 2) // an admin's export is whole
	})
}

func TestWhatACallerMayNotReadDoesNotMoveItsScores(t *testing.T) {
	onEachDriver(t, func(w world) {
		w.note("the merger is in June", "lunch is at noon")
		before := w.ask(loam.Query{Text: "merger lunch"})
		w.as(memory.Caller{Tenant: "rival"}).note("merger one", "merger two")
		w.as(bo).store(loam.Draft{Text: "merger three", Private: true})
		w.store(loam.Draft{Text: "merger four", Scope: "repo/acme/web"})
		w.equal(w.ask(loam.Query{Text: "merger lunch"}), before)
		w.equal(w.as(memory.Caller{Tenant: "rival"}).store(loam.Draft{Text: "lunch is at noon"}).Outcome, loam.Created)
	})
}

func TestAConfinedCallerReadsUpAndWritesDown(t *testing.T) {
	onEachDriver(t, func(w world) {
		above := w.store(loam.Draft{Text: "team rule", Scope: "/"}).Memory.ID
		w.who.Within = api + "/"
		stored, err := w.Remember(w.Context(), w.who, loam.Draft{Text: "own rule"})
		w.ok(err)
		w.equal(stored.Memory.Scope, api)
		w.store(loam.Draft{Text: "deeper rule", Scope: api + "/v2"})
		w.equal(len(w.recall("rule")), 2)
		w.equal(w.use(above)[0].Hits, 1)

		for _, scope := range []string{"/", "repo/acme", api + "x"} {
			w.refused(errOf(w.try(loam.Draft{Text: "x", Scope: scope})), memory.ErrForbidden, "confined to "+api)
		}
		w.refused(errOf(w.Set(w.Context(), w.who, loam.Changes{Pinned: new(true)}, above)), memory.ErrForbidden)
		w.refused(errOf(w.List(w.Context(), w.who, loam.Listing{Filter: loam.Filter{Scope: "other"}})), memory.ErrForbidden)
		w.equal(len(w.load(`{"text":"x","scope":"/"}`).Rejected), 1)
	})
}

func TestOwnedMemoriesNeedTheirOwner(t *testing.T) {
	w := newWorld(t, "inmem:", loam.Options{}).as(memory.Caller{Tenant: "acme"})
	w.refused(errOf(w.try(loam.Draft{Text: "x", Private: true})), memory.ErrIdentityRequired, "needs a user")
	w.refused(errOf(w.try(loam.Draft{Text: "x", Kind: memory.Working})), memory.ErrIdentityRequired, "needs a session")
}
