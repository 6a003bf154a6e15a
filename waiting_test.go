package loam_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/policy"
)

var june = date("2026-06-01")

// value stores a value of the key "api". A zero date means now.
func (w world) value(text string, at time.Time) memory.Memory {
	w.Helper()
	return w.store(loam.Draft{Key: "api", Text: text, At: at}).Memory
}

func (w world) passTo(t time.Time) { w.pass(t.Sub(w.Now())) }

// serves checks that every read of the present gives just these facts about the API.
func (w world) serves(want ...string) {
	w.Helper()
	w.equal(w.recall("API"), want)
	w.equal(w.recall(""), want)
	w.equal(w.texts(loam.Query{Text: "what is the API?", Strict: true}), want)
	w.equal(w.list(loam.Filter{Scope: api, AsOf: w.Now()}), want)
}

// keyHolds is serves for the key "api".
func (w world) keyHolds(want ...string) {
	w.Helper()
	w.serves(want...)
	found, err := w.Lookup(w.Context(), w.who, api, "api")
	w.ok(err)
	w.equal(textsOf(found), want)
}

func TestAFutureValueWaitsForItsDay(t *testing.T) {
	ways := map[string]func(w world, present string){
		"remember":  func(w world, _ string) { w.value("API v2", june) },
		"supersede": func(w world, present string) { w.supersede(present, loam.Revision{Text: "API v2", At: june}) },
		"import":    func(w world, _ string) { w.load(`{"key":"api","text":"API v2","at":"2026-06-01"}`) },
		"supersede by": func(w world, present string) {
			by := w.store(loam.Draft{Text: "API v2", At: june}).Memory.ID
			w.ok(errOf(w.SupersedeBy(w.Context(), ana, present, by, "")))
		},
	}
	for name, write := range ways {
		t.Run(name, func(t *testing.T) {
			onEachDriver(t, func(w world) {
				v1 := w.value("API v1", time.Time{}).ID
				write(w, v1)
				before := w.pass(day)
				w.keyHolds("API v1")
				shown := w.get(v1)
				w.equal([]any{shown.Status, shown.Until, shown.RetiredAt.IsZero()}, []any{memory.Active, june, true})
				w.equal(w.list(loam.Filter{Scope: api, AsOf: june}), []string{"API v2"})
				w.equal(w.list(here), []string{"API v2", "API v1"})
				superseded := w.list(loam.Filter{Scope: api, Statuses: []memory.Status{memory.Superseded}})
				w.equal(slices.Contains(superseded, "API v1"), false)

				moved := newWorld(w.T, "inmem:", loam.Options{})
				moved.load(w.export(loam.Selection{}))
				moved.keyHolds("API v1")

				w.passTo(june.Add(-time.Microsecond))
				w.keyHolds("API v1")
				w.passTo(june)
				w.keyHolds("API v2")
				w.equal([]any{w.get(v1).Status, w.list(here)}, []any{memory.Superseded, []string{"API v2"}})
				w.equal(w.texts(loam.Query{Text: "API", Filter: loam.Filter{KnownAt: before}}), []string{"API v1"})
			})
		})
	}
}

func TestAWriterWhoseClockIsAheadHidesNothing(t *testing.T) {
	onEachDriver(t, func(w world) {
		w.value("API v1", time.Time{})
		w.value("API v2", w.Now().Add(20*time.Second))
		w.equal(w.recall("API"), []string{"API v2"})
		w.pass(day)
		w.value("API v3", time.Time{})
		w.pass(-time.Hour) // the reader's clock is behind the writer's
		w.equal(w.recall("API"), []string{"API v3"})
	})
}

func TestThePresentValueCanChangeWhileAnotherWaits(t *testing.T) {
	onEachDriver(t, func(w world) {
		w.value("API v1", time.Time{})
		w.value("API v2", june)
		w.pass(day)
		w.equal(w.store(loam.Draft{Key: "api", Text: "API v1"}).Outcome, loam.Duplicate)
		patched := w.store(loam.Draft{Key: "api", Text: "API v1.1"})
		w.equal([]any{patched.Outcome, patched.Memory.Status, patched.Memory.Until}, []any{loam.Superseded, memory.Active, june})
		w.keyHolds("API v1.1")

		w.pass(day)
		id := w.supersede(patched.Memory.ID, loam.Revision{Text: "API v1.2"}).ID
		w.keyHolds("API v1.2")
		w.equal(w.recall("v1.1"), []string{"API v1.2"})
		_, err := w.Supersede(w.Context(), ana, id, loam.Revision{Text: "API v3", At: june.Add(day)})
		w.refused(err, memory.ErrConflict, "already replaced from 2026-06-01")

		w.ok(errOf(w.Contest(w.Context(), ana, id, "the logs", "")))
		w.equal(w.get(id).Contests, []memory.Contest{{By: "the logs"}})
		w.equal(w.list(loam.Filter{Scope: api, Statuses: []memory.Status{memory.Contested}}), []string{"API v1.2"})
		w.ok(errOf(w.Resolve(w.Context(), ana, id, "")))
		w.equal(w.get(id).Status, memory.Active)

		w.retract(id)
		w.keyHolds()
		w.ok(errOf(w.Restore(w.Context(), ana, id, "")))
		w.keyHolds("API v1.2")

		w.pass(day)
		w.value("API v2", time.Time{}) // it came early
		w.keyHolds("API v2")
		w.passTo(june)
		w.keyHolds("API v2")
	})
}

func TestWithdrawingAWaitingValueLeavesThePresentOne(t *testing.T) {
	ways := map[string]func(w world, id string){
		"retract": func(w world, id string) { w.retract(id) },
		"erase":   func(w world, id string) { w.erase(ids(id)) },
		"correct, then retract": func(w world, id string) {
			corrected := w.supersede(id, loam.Revision{Text: "API v2.0"})
			w.equal(corrected.At, june)
			w.serves("API v1")
			w.retract(corrected.ID)
		},
	}
	for name, withdraw := range ways {
		for _, key := range []string{"api", ""} {
			t.Run(name+" "+key, func(t *testing.T) {
				onEachDriver(t, func(w world) {
					v1 := w.store(loam.Draft{Key: key, Text: "API v1"}).Memory.ID
					withdraw(w, w.supersede(v1, loam.Revision{Text: "API v2", At: june}).ID)
					w.passTo(june.Add(day))
					w.serves("API v1")
					w.equal([]any{w.get(v1).Status, w.get(v1).Until}, []any{memory.Active, time.Time{}})
				})
			})
		}
	}
}

func TestARestoredValueWaitsAgain(t *testing.T) {
	for _, key := range []string{"api", ""} {
		t.Run(key, func(t *testing.T) {
			onEachDriver(t, func(w world) {
				v1 := w.store(loam.Draft{Key: key, Text: "API v1"}).Memory.ID
				v2 := w.supersede(v1, loam.Revision{Text: "API v2", At: june}).ID
				w.retract(v2)
				w.ok(errOf(w.Restore(w.Context(), ana, v2, "")))
				w.serves("API v1")
				w.passTo(june)
				w.serves("API v2")
			})
		})
	}
}

// The rule is that a key's value is the one with the latest date that has come, of those not withdrawn.
func TestRandomWaitingValuesGiveTheLatestThatHasBegun(t *testing.T) {
	for seed := range uint64(60) {
		w := newWorld(t, "inmem:", loam.Options{})
		random := rand.New(rand.NewPCG(seed, 0))
		var values []memory.Memory // in order of date
		for step := range 40 {
			now := w.pass(day)
			text := fmt.Sprint("API v", step)
			begun := len(slices.DeleteFunc(slices.Clone(values), func(m memory.Memory) bool { return m.At.After(now) }))
			someWaiting := begun + random.IntN(max(1, len(values)-begun))
			switch choice := random.IntN(7); {
			case choice == 0:
				values = append(values, w.value(text, time.Time{}))
			case choice == 1 && begun > 0:
				values = append(values, w.supersede(values[begun-1].ID, loam.Revision{Text: text}))
			case choice == 2 && begun < len(values):
				w.retract(values[someWaiting].ID)
				values = slices.Delete(values, someWaiting, someWaiting+1)
			case choice == 3 && begun < len(values):
				values[someWaiting] = w.supersede(values[someWaiting].ID, loam.Revision{Text: text})
			case choice == 4 && begun < len(values):
				w.erase(ids(values[someWaiting].ID))
				values = slices.Delete(values, someWaiting, someWaiting+1)
			default:
				wait := time.Duration(random.IntN(12))*day + time.Duration(step+5)*time.Minute
				values = append(values, w.value(text, now.Add(wait)))
			}
			slices.SortFunc(values, func(a, b memory.Memory) int { return a.At.Compare(b.At) })
			var want []string
			for _, m := range values {
				if !m.At.After(now) {
					want = []string{m.Text}
				}
			}
			w.keyHolds(want...)
		}
	}
}

func TestAFactOutsideItsDatesIsFoundOnlyByASearch(t *testing.T) {
	onEachDriver(t, func(w world) {
		w.store(loam.Draft{Text: "The conference is in Lyon", At: june})
		w.load(`{"key":"freeze","text":"The code freeze is on","at":"2025-12-01","until":"2025-12-20"}`)
		for query, want := range map[string]string{"conference": "The conference is in Lyon", "code freeze": "The code freeze is on"} {
			w.equal(w.recall(query), []string{want})
			w.equal(w.texts(loam.Query{Text: "what about the " + query + "?", Strict: true}), []string{})
		}
		found, err := w.Lookup(w.Context(), ana, api, "freeze")
		w.ok(err)
		w.equal([]int{len(found), len(w.recall(""))}, []int{0, 0})

		w.store(loam.Draft{Text: "The conference is in Oslo this spring", At: date("2026-01-01")})
		answer := w.ask(loam.Query{Text: "conference"})
		w.equal([]any{answer.Results[0].Text, answer.Results[0].Newer}, []any{"The conference is in Oslo this spring", []string{}})
	})
}

func TestAnEndedFactStaysEnded(t *testing.T) {
	onEachDriver(t, func(w world) {
		w.load(`{"key":"api","text":"API v0","at":"2025-12-01","until":"2025-12-20"}`,
			`{"text":"The code freeze is on","at":"2025-12-01","until":"2025-12-20"}`)
		w.value("API v2", june)
		w.equal(w.recall(""), []string{})
		w.equal(w.store(loam.Draft{Text: "The code freeze is on"}).Outcome, loam.Created)
		w.equal(w.recall(""), []string{"The code freeze is on"})
	})
}

func TestAWaitingFactIsNewerOnlyFromItsDay(t *testing.T) {
	onEachDriver(t, func(w world) {
		old := w.note("The API listens on port 8080")
		next := w.store(loam.Draft{Text: "The API now listens on port 9090", At: june}).Memory.ID
		w.ok(errOf(w.Upkeep(w.Context(), ana, loam.UpkeepOptions{})))
		w.equal(w.get(old).Newer, []string{})
		w.first("which port does the API listen on?", "The API listens on port 8080")
		w.passTo(june)
		w.equal(w.get(old).Newer, []string{next})
		w.first("which port does the API listen on?", "The API now listens on port 9090")
	})
}

func TestRetentionDoesNotArchiveAWaitingValue(t *testing.T) {
	onEachDriver(t, func(w world) {
		w.value("API v2", june)
		w.equal(w.retain(policy.DropWrittenBefore(w.pass(day))).Kept, map[string]int{"waiting": 1})
	})
}

func TestAQuerysDaysAreTheCallers(t *testing.T) {
	onEachDriver(t, func(w world) {
		w.who.Zone = time.FixedZone("Los Angeles", -8*60*60)
		at := func(day, hour int) time.Time { return time.Date(2026, 3, day, hour, 30, 0, 0, w.who.Zone) }
		w.passTo(at(4, 18)) // it is 5 March in UTC
		w.store(loam.Draft{Text: "Fed the cat", At: at(4, 10), Kind: memory.Episode})
		w.store(loam.Draft{Text: "Shipped the fix today", At: at(3, 18)})
		w.store(loam.Draft{Text: "A plain date", At: date("2026-03-02")})
		w.equal(w.recall("yesterday"), []string{"Shipped the fix today"})
		w.equal(w.recall("4 March 2026"), []string{"Fed the cat"})
		w.equal(w.recall("2 March 2026"), []string{"A plain date"})
		w.who.Zone = nil
		w.equal(w.recall("3 March 2026"), []string{})
	})
}

func TestOfNearEqualMatchesTheLaterIsFirst(t *testing.T) {
	onEachDriver(t, func(w world) {
		w.store(loam.Draft{Text: "Mia works at Initech", At: date("2025-01-01")})
		w.store(loam.Draft{Text: "Mia works at Globex now", At: date("2025-06-01")})
		w.ok(errOf(w.Upkeep(w.Context(), ana, loam.UpkeepOptions{})))
		w.equal(w.recall("where does Mia work?"), []string{"Mia works at Globex now", "Mia works at Initech"})
	})
}
