package loam_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/memory"
)

// everythingAbout returns all that w's caller can learn of a shared memory, as text.
func (w world) everythingAbout(id string) string {
	w.Helper()
	scope := loam.Filter{Scope: "/", All: true}
	page, err := w.List(w.Context(), w.who, loam.Listing{Filter: scope})
	w.ok(err)
	related, err := w.Related(w.Context(), w.who, memory.Memory{Scope: "/", Text: "Deploys go out on Tuesday"})
	w.ok(err)
	keyed, err := w.Lookup(w.Context(), w.who, "/", "deploy")
	w.ok(err)
	_, refusal := w.Resolve(w.Context(), w.who, "000000000000", "")
	if !w.get(id).Status.Current() {
		_, refusal = w.Resolve(w.Context(), w.who, id, "")
	}
	all, err := json.Marshal([]any{
		w.get(id), w.history(id), w.use(id), page, related, keyed, refusal.Error(),
		w.ask(loam.Query{Text: "deploys", Filter: scope}), w.ask(loam.Query{Filter: scope}),
		w.export(loam.Selection{}), w.export(loam.Selection{User: "ana"}),
	})
	w.ok(err)
	return string(all)
}

func TestASharedFactSaysNothingOfWhatACallerCannotRead(t *testing.T) {
	const text, reason = "Deploys go out on Tuesday", "hush-reason"
	secretly := func(w world) world {
		w.who.Session = "hush-session"
		return w
	}
	stranger := memory.Caller{Tenant: "acme", User: "bo", Role: memory.Writer}
	sibling := memory.Caller{Tenant: "acme", User: "bo", Within: "repo/b"}
	private := loam.Revision{Text: "Mine go out on Friday", Private: new(true), Reason: reason}
	narrower := loam.Revision{Text: "Ours go out on Friday", Scope: "repo/a", Reason: reason}
	fork := func(w world, id string, rev loam.Revision) string {
		made, err := w.Fork(w.Context(), secretly(w).who, id, rev)
		w.ok(err)
		return made.Memory.ID
	}
	cases := map[string]struct {
		reader memory.Caller
		do     func(w world, shared string) (hidden string)
	}{
		"a private fork":          {stranger, func(w world, id string) string { return fork(w, id, private) }},
		"a fork in another scope": {sibling, func(w world, id string) string { return fork(w, id, narrower) }},
		"an erased private fork": {stranger, func(w world, id string) string {
			made := fork(w, id, private)
			w.erase(loam.Erasure{IDs: []string{made}})
			return made
		}},
		"a private successor":          {stranger, func(w world, id string) string { return secretly(w).supersede(id, private).ID }},
		"a successor in another scope": {sibling, func(w world, id string) string { return secretly(w).supersede(id, narrower).ID }},
		"private evidence": {stranger, func(w world, id string) string {
			evidence := w.store(loam.Draft{Text: "I saw one on Friday", Private: true}).Memory.ID
			w.ok(errOf(w.Contest(w.Context(), w.who, id, evidence, "not always")))
			return evidence
		}},
	}
	onEachDriver(t, func(w world) {
		for name, c := range cases {
			tenant := strings.ReplaceAll(name, " ", "-")
			w.who.Tenant, c.reader.Tenant = tenant, tenant
			shared := w.store(loam.Draft{Text: text, Scope: "/", Key: "deploy"}).Memory.ID
			hidden := c.do(w, shared)
			if seen := w.as(c.reader).everythingAbout(shared); strings.Contains(seen, hidden) || strings.Contains(seen, "hush-") {
				w.Errorf("%s shows in %s", name, seen)
			}
			if !strings.Contains(w.export(loam.Selection{}), hidden) {
				w.Errorf("%s is missing from an admin's export", name)
			}
		}
	})
}

func TestAFactThatWasSharedDoesNotNameItsPrivateOriginal(t *testing.T) {
	onEachDriver(t, func(w world) {
		private := w.store(loam.Draft{Text: "Deploys go out on Tuesday, I think", Scope: "/", Key: "deploy", Private: true}).Memory.ID
		shared := w.supersede(private, loam.Revision{Text: "Deploys go out on Tuesday", Private: new(false)})
		w.equal(shared.Links, []memory.Link{{Type: memory.Supersedes, To: private}})
		seen := w.as(memory.Caller{Tenant: "acme", User: "bo", Role: memory.Writer}).everythingAbout(shared.ID)
		w.equal(strings.Contains(seen, private), false)
	})
}
