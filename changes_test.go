package loam_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/memory"
)

func (w world) changeLog(q loam.ChangeQuery) loam.ChangeLog {
	w.Helper()
	q.Scope = api
	log, err := w.Changes(w.Context(), w.who, q)
	w.ok(err)
	return log
}

// changes returns a line for each change.
func (w world) changes(q loam.ChangeQuery) (lines []string) {
	w.Helper()
	for _, c := range w.changeLog(q).Changes {
		line := fmt.Sprintf("%s %s %q", c.Actor.User, c.Kind, c.Memory.Text)
		if c.Replacement != nil {
			line += fmt.Sprintf(" to %q", c.Replacement.Text)
		}
		lines = append(lines, strings.TrimSuffix(line+": "+c.Reason, ": "))
	}
	return lines
}

func TestChangesSayWhatHappenedByWhomAndWhy(t *testing.T) {
	onEachDriver(t, func(w world) {
		port, lunch := w.note("Port 80"), w.note("Lunch is free")
		w.note("Never touched")
		w.pass(30 * day)
		w.chat("s", w.Now(), "user: chat is no change")
		w.store(loam.Draft{Text: "Dated long ago", At: date("2020-01-01")})
		w.pass(time.Hour)
		w.as(bo).supersede(port, loam.Revision{Text: "Port 81", Reason: "moved"})
		w.pass(time.Hour)
		w.retract(lunch)
		w.pass(time.Hour)
		w.ok(errOf(w.Restore(w.Context(), bo, lunch, "it is")))
		want := []string{
			`bo restored "Lunch is free": it is`,
			`ana retracted "Lunch is free": a mistake`,
			`bo corrected "Port 80" to "Port 81": moved`,
			`ana added "Dated long ago"`,
		}
		w.equal(w.changes(loam.ChangeQuery{}), want)
		w.equal(w.changes(loam.ChangeQuery{Since: w.Now().Add(-time.Hour)}), want[:2])
		for limit := 1; limit <= len(want); limit++ {
			w.equal(w.changes(loam.ChangeQuery{Limit: limit}), want[:limit])
			w.equal(w.changeLog(loam.ChangeQuery{Limit: limit}).More, limit < len(want))
		}
	})
}

func TestEveryContestIsAChange(t *testing.T) {
	w := newWorld(t, "inmem:", loam.Options{})
	port := w.note("Port 80")
	w.pass(30 * day)
	w.ok(errOf(w.Contest(w.Context(), w.who, port, "https://example.com/1", "it is 81")))
	w.pass(30 * day)
	w.ok(errOf(w.Contest(w.Context(), bo, port, "https://example.com/2", "it is 82")))
	want := []string{`bo contested "Port 80": it is 82`, `ana contested "Port 80": it is 81`}
	w.equal(w.changes(loam.ChangeQuery{}), want[:1])
	w.equal(w.changes(loam.ChangeQuery{Since: w.Now().Add(-31 * day)}), want)
}

func TestCorrectionsMadeAtOneMomentAreNotCutIntoAdditions(t *testing.T) {
	w := newWorld(t, "inmem:", loam.Options{})
	for _, text := range []string{"old", "new"} {
		w.pass(30 * day)
		for i := range 10 {
			w.store(loam.Draft{Key: fmt.Sprint("key", i), Text: text})
		}
	}
	w.equal(w.changes(loam.ChangeQuery{Limit: 2}), []string{`ana corrected "old" to "new"`, `ana corrected "old" to "new"`})
}

func TestChangesRevealNothingThatTheCallerCannotRead(t *testing.T) {
	onEachDriver(t, func(w world) {
		taken, forked, erased := w.note("Taken back"), w.note("Forked"), w.note("hush erased")
		draft := w.store(loam.Draft{Text: "hush draft", Private: true}).Memory.ID
		w.pass(30 * day)
		private := w.supersede(taken, loam.Revision{Text: "hush mine", Private: new(true), Reason: "hush why"})
		w.ok(errOf(w.Fork(w.Context(), ana, forked, loam.Revision{Text: "hush fork", Private: new(true)})))
		w.retract(erased)
		w.erase(loam.Erasure{IDs: []string{erased}})
		w.pass(time.Hour)
		w.supersede(draft, loam.Revision{Text: "Published", Private: new(false)})
		w.pass(time.Hour)
		for i := range 10 {
			w.store(loam.Draft{Text: fmt.Sprint("hush ", i), Private: true})
		}

		other := w.as(memory.Caller{Tenant: "acme", User: "bo"})
		w.equal(other.changes(loam.ChangeQuery{}), []string{`ana added "Published"`, `ana corrected "Taken back"`})
		log := other.changeLog(loam.ChangeQuery{Limit: 2})
		w.equal(log.More, false)
		for _, secret := range []string{"hush", private.ID, draft} {
			w.equal(strings.Contains(string(must(json.Marshal(log))), secret), false)
		}
	})
}

func TestSharingAFactIsNoCorrection(t *testing.T) {
	w := newWorld(t, "inmem:", loam.Options{})
	id := w.store(loam.Draft{Text: "Use tabs", Private: true}).Memory.ID
	w.pass(30 * day)
	w.supersede(id, loam.Revision{Text: "Use tabs", Private: new(false)})
	w.equal(w.changes(loam.ChangeQuery{}), []string{`ana shared "Use tabs" to "Use tabs"`})
}
