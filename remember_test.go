package loam_test

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/policy"
)

func TestRememberFillsInDefaults(t *testing.T) {
	onEachDriver(t, func(w world) {
		oslo := time.FixedZone("", 3600)
		m := w.store(loam.Draft{Text: " Keep\tthis ", Tags: []string{" ops", "", "OPS", "db"}, At: time.Date(2026, 3, 4, 13, 0, 0, 1999, oslo)}).Memory
		w.equal(m, memory.Memory{
			ID: m.ID, Scope: api, Kind: memory.Fact, Text: " Keep\tthis ", Status: memory.Active, Tags: []string{"ops", "db"}, Importance: 3,
			At: w.Now().Add(time.Microsecond), RecordedAt: w.Now(), Agent: "coder", User: "ana", Seq: 1, Salience: 0.4,
		})
		w.equal(w.get(strings.ToUpper(m.ID)), m)
		w.equal(memory.ValidID(m.ID), true)
	})
}

func TestFactsRepeatButForCaseSpacingAndFullStop(t *testing.T) {
	onEachDriver(t, func(w world) {
		id := w.note("Uses tabs")
		for _, text := range []string{"uses tabs.", " USES\n tabs . "} {
			again := w.as(bo).store(loam.Draft{Text: text})
			w.equal([]any{again.Outcome, again.Memory.ID}, []any{loam.Duplicate, id})
		}
		for _, d := range []loam.Draft{
			{Text: "Uses tabs?"}, {Text: "Uses tabs", Private: true}, {Text: "Uses tabs", Scope: "/"}, {Text: "uses tabs", Key: "indent"},
			{Text: "Staging uses port 8080"}, {Text: "Prod uses port 8080"},
		} {
			w.equal(w.store(d).Outcome, loam.Created)
		}
		w.equal(len(w.list(here)), 7)
		w.refused(errOf(w.try(loam.Draft{Text: " \n\u200b"})), memory.ErrInvalid, "blank")
	})
}

func TestADuplicateOutlivesItsExpiringTwin(t *testing.T) {
	onEachDriver(t, func(w world) {
		id := w.store(loam.Draft{Text: "frozen", ExpiresAt: date("2026-03-06")}).Memory.ID
		for _, c := range [][2]time.Time{{date("2026-03-05"), date("2026-03-06")}, {date("2026-03-07"), date("2026-03-07")}, {}} {
			again := w.store(loam.Draft{Text: "frozen", ExpiresAt: c[0]})
			w.equal([]any{again.Outcome, w.get(id).ExpiresAt}, []any{loam.Duplicate, c[1]})
		}
	})
}

func TestGivingAFactAKeyLeavesNoCopyBehind(t *testing.T) {
	onEachDriver(t, func(w world) {
		w.note("Orders are in MySQL")
		w.store(loam.Draft{Key: "db", Text: "Orders are in MySQL"})
		w.store(loam.Draft{Key: "db", Text: "Orders are in PostgreSQL"})
		w.refused(errOf(w.try(loam.Draft{Key: "db", Text: "oops", ExpiresAt: date("2020-01-01")})), memory.ErrConflict, "expired already")
		w.equal(w.recall("orders"), []string{"Orders are in PostgreSQL"})
	})
}

func TestEpisodesRepeatOnlyByRef(t *testing.T) {
	onEachDriver(t, func(w world) {
		say := func(session, ref, text string) loam.Outcome {
			w.who.Session = session
			return w.store(loam.Draft{Kind: memory.Episode, Ref: ref, Text: text}).Outcome
		}
		w.equal(
			[]loam.Outcome{say("s", "", "ok"), say("s", "", "ok"), say("s", "1", "ok"), say("s", "1", "ok"), say("t", "1", "ok"), say("s", "1", "OK")},
			[]loam.Outcome{loam.Created, loam.Created, loam.Created, loam.Duplicate, loam.Created, loam.Created})
	})
}

func TestWritingAKeyAgainSupersedes(t *testing.T) {
	onEachDriver(t, func(w world) {
		began := w.Now()
		old := w.store(loam.Draft{Key: "auth", Text: "cookies"}).Memory.ID
		w.equal(w.recall("auth"), []string{"cookies"})
		later := w.pass(day)
		next := w.as(bo).store(loam.Draft{Key: "auth", Text: "JWT"})
		w.equal([]any{next.Outcome, next.Memory.Links}, []any{loam.Superseded, []memory.Link{{Type: memory.Supersedes, To: old}}})
		w.equal(w.recall("auth"), []string{"JWT"})

		h := w.history(old)
		w.equal(w.history(next.Memory.ID), h)
		w.equal(textsOf(h.Memories), []string{"cookies", "JWT"})
		w.equal(h.Audit, []memory.AuditEntry{
			{ID: old, Action: memory.ActionRemember, Actor: ana.Actor(), Time: began, Status: memory.Active},
			{ID: old, Action: memory.ActionSupersede, Actor: bo.Actor(), Time: later, Ref: next.Memory.ID, Status: memory.Superseded, Until: later},
			{ID: next.Memory.ID, Action: memory.ActionRemember, Actor: bo.Actor(), Time: later, Status: memory.Active},
		})
		w.equal(h.Memories[0].Salience, 0.0)

		w.equal(w.store(loam.Draft{Key: "auth", Text: "JWT"}).Outcome, loam.Duplicate)
		w.equal(w.store(loam.Draft{Key: "auth", Text: "jwt"}).Outcome, loam.Superseded)
		w.equal(w.store(loam.Draft{Key: "auth", Text: "cookies"}).Outcome, loam.Superseded)
	})
}

func TestABatchIsAllOrNothingAndSeesItself(t *testing.T) {
	onEachDriver(t, func(w world) {
		drafts := []loam.Draft{{Text: "one"}, {Text: "One."}, {Key: "k", Text: "a"}, {Key: "k", Text: "b"}, {Text: "x", Importance: 6}}
		for i := range drafts {
			drafts[i].Scope = api
		}
		w.refused(errOf(w.RememberAll(w.Context(), ana, drafts)), memory.ErrInvalid, "memory 5 of 5", "importance 6")
		w.equal(w.list(here), []string{})
		w.equal(w.events(func() { w.ok(errOf(w.RememberAll(w.Context(), ana, drafts[:4]))) }),
			[]string{"memory.written created", "memory.written created", "memory.written superseded"})
		w.equal(w.list(here), []string{"b", "one"})
	})
}

func TestRacingWritersAgree(t *testing.T) {
	onEachDriver(t, func(w world) {
		var wg sync.WaitGroup
		for i := range 8 {
			wg.Go(func() {
				for n := range 10 {
					for _, d := range []loam.Draft{{Text: fmt.Sprint("shared ", n)}, {Key: "k", Text: fmt.Sprint("value ", i, n)}} {
						if _, err := w.try(d); err != nil {
							w.Error(err)
						}
					}
					answer, err := w.Recall(w.Context(), ana, loam.Query{Text: "value", Filter: here})
					if err != nil || len(answer.Results) != 1 || answer.Results[0].Status != memory.Active {
						w.Errorf("got %+v, %v; want the one current value", answer.Results, err)
					}
				}
			})
		}
		wg.Wait()
		w.equal([]int{len(w.list(here)), len(w.list(loam.Filter{Scope: api, All: true}))}, []int{11, 90})
	})
}

func TestSecretsNeverReachTheStore(t *testing.T) {
	const secret = "fake-0123456789abcdef"
	w := onSQLite(t, loam.Options{})
	stored := w.store(loam.Draft{
		Text: "export API_TOKEN=" + secret, Ref: "https://ci:" + secret + "@ci.example/1",
		Tags: []string{"token=" + secret}, Metadata: map[string]string{"api_key": secret},
	})
	w.equal([]any{stored.Memory.Text, len(stored.Masked)}, []any{"export API_TOKEN=[REDACTED]", 4})
	w.store(loam.Draft{Key: "db.password", Text: secret})
	w.set(stored.Memory.ID, loam.Changes{AddTags: []string{"secret=" + secret}, Reason: "password=" + secret})
	w.equal(w.load(`{"text":"PASSWORD=`+secret+`"}`).Masked, 1)
	for _, file := range []string{w.url, w.url + "-wal"} {
		data, err := os.ReadFile(file)
		w.ok(err)
		w.equal(strings.Contains(string(data), secret), false)
	}

	for _, text := range []string{
		"fixed in 9fceb02d0ae598e95dc970b74767f19372d61af8", "id 123e4567-e89b-12d3-a456-426614174000", `password = request.form["password"]`,
	} {
		w.equal(w.store(loam.Draft{Text: text}).Memory.Text, text)
	}
	w.equal(w.another(loam.Options{KeepSecrets: true}).store(loam.Draft{Text: "TOKEN=" + secret}).Memory.Text, "TOKEN="+secret)
}

func TestLimitsHoldFromBothSides(t *testing.T) {
	w := newWorld(t, "inmem:", loam.Options{})
	tags := func(n int) (tags []string) {
		for i := range n {
			tags = append(tags, fmt.Sprint(i))
		}
		return tags
	}
	remember := func(d loam.Draft) error { return errOf(w.try(d)) }
	recall := func(q loam.Query) error { return errOf(w.Recall(w.Context(), ana, q)) }
	for _, c := range []struct {
		limit int
		name  string
		try   func(n int) error
	}{
		{1 << 20, "1 MiB", func(n int) error { return remember(loam.Draft{Text: strings.Repeat("a", n)}) }},
		{64, "limit is 64", func(n int) error { return remember(loam.Draft{Text: "t", Tags: tags(n)}) }},
		{64 << 10, "64 KiB", func(n int) error {
			return remember(loam.Draft{Text: "m", Metadata: map[string]string{"k": strings.Repeat("v", n-1)}})
		}},
		{16, "limit is 16", func(n int) error { return remember(loam.Draft{Text: "s", Scope: strings.Repeat("a/", n)}) }},
		{512, "512 bytes", func(n int) error { return remember(loam.Draft{Text: "s", Scope: strings.Repeat("a", n)}) }},
		{64 << 10, "64 KiB", func(n int) error { return recall(loam.Query{Text: strings.Repeat("q", n), Filter: here}) }},
		{1000, "limit is 1000", func(n int) error { return recall(loam.Query{Limit: n, Filter: here}) }},
	} {
		w.ok(c.try(c.limit))
		w.refused(c.try(c.limit+1), memory.ErrTooLarge, c.name)
	}
	for phrase, d := range map[string]loam.Draft{
		"UTF-8": {Text: "caf\xe9"}, "NUL": {Text: "a\x00b"}, "unknown kind": {Text: "x", Kind: "note"}, "line break": {Text: "x", Tags: []string{"a\nb"}},
		"have a key": {Text: "x", Kind: memory.Episode, Key: "k"}, "year": {Text: "x", At: time.Date(10000, 1, 1, 0, 0, 0, 0, time.UTC)},
	} {
		w.refused(remember(d), memory.ErrInvalid, phrase)
	}
}

func TestRelatedFactsAreAHint(t *testing.T) {
	onEachDriver(t, func(w world) {
		w.note("We use MySQL for orders", "Orders over 100 euros ship free to any address in the union", "Lunch is at noon")
		w.as(bo).store(loam.Draft{Text: "We use SQLite for orders", Private: true})
		w.chat("s", w.Now(), "Bo: We use Oracle for orders")
		related := func(text string) []string {
			found, err := w.Related(w.Context(), ana, w.store(loam.Draft{Text: text}).Memory)
			w.ok(err)
			return textsOf(found)
		}
		w.equal(related("We now use Postgres for orders"), []string{"We use MySQL for orders"})
		w.equal(related("Standup is on Mondays"), []string{})
		w.note("port 1", "port 2", "port 3", "port 4")
		w.equal(len(related("port 5")), 3)
	})
}

func TestAUseCountsOncePerAgentAndOccasion(t *testing.T) {
	onEachDriver(t, func(w world) {
		id := w.note("useful")
		w.recall("useful")
		inSession := bo
		inSession.Session = "s"
		var hits []int
		for _, who := range []memory.Caller{ana, ana, bo, inSession} {
			hits = append(hits, w.as(who).use(id, id)[0].Hits)
		}
		began, later := w.Now(), w.pass(12*time.Hour)
		w.equal(append(hits, w.as(inSession).use(id)[0].Hits, w.use(id)[0].Hits), []int{1, 1, 2, 3, 3, 4})
		w.equal(w.history(id).Uses[id], []memory.Use{
			{Actor: ana.Actor(), Time: began}, {Actor: ana.Actor(), Time: later}, {Actor: bo.Actor(), Time: began}, {Actor: inSession.Actor(), Time: later},
		})
		w.refused(errOf(w.MarkUsed(w.Context(), bo, id, "000000000000")), memory.ErrNotFound, "000000000000")
		w.equal(w.get(id).Hits, 4)
	})
}

func TestSetChangesInPlaceWithAnAuditEntry(t *testing.T) {
	onEachDriver(t, func(w world) {
		id := w.store(loam.Draft{Text: "x", Tags: []string{"a", "b"}, ExpiresAt: date("2026-03-05")}).Memory.ID
		ch := loam.Changes{Importance: new(5), Pinned: new(true), AddTags: []string{"c"}, RemoveTags: []string{"A"}, Reason: "matters"}
		w.equal(w.events(func() { w.set(id, ch); w.set(id, ch) }), []string{"memory.revised set"})
		w.equal(w.history(id).Audit[1:], []memory.AuditEntry{{
			ID: id, Action: memory.ActionSet, Actor: ana.Actor(), Time: w.Now(), Reason: "matters", Status: memory.Active,
			Change: `importance 3 → 5, pinned false → true, tags ["a" "b"] → ["b" "c"]`,
		}})
		w.refused(errOf(w.Set(w.Context(), ana, loam.Changes{Importance: new(0)}, id)), memory.ErrInvalid, "1 to 5")

		w.pass(day)
		w.refused(errOf(w.Set(w.Context(), ana, ch, id)), memory.ErrNotFound)
		w.set(id, loam.Changes{ExpiresAt: new(time.Time)})
		w.equal(w.recall("x"), []string{"x"})
	})
}

func TestWriterIsDurableOnlyAfterCommit(t *testing.T) {
	onEachDriver(t, func(w world) {
		writer := w.Writer(ana, loam.Draft{Scope: api, Private: true})
		frame := policy.Envelope{Kind: policy.DemotedMessage, ConversationID: "c", ChatRole: "user", DedupKey: "k1"}
		write := func() string {
			id, err := writer.WriteText(w.Context(), "", "hello", frame.Map())
			w.ok(err)
			return id
		}
		id := write()
		w.equal(write(), id)
		w.equal(w.list(here), []string{})
		w.ok(writer.Commit(w.Context()))
		w.equal(write(), id)
		w.ok(writer.Commit(w.Context()))

		m := w.get(id)
		w.equal([]any{m.Kind, m.Speaker, m.Private, m.Metadata, w.list(here)}, []any{memory.Episode, "user", true, frame.Map(), []string{"hello"}})
	})
}

func TestASlowSubscriberNeverBlocksAWrite(t *testing.T) {
	w := newWorld(t, "inmem:", loam.Options{})
	sub := w.bus.Subscribe(1)
	defer sub.Close()
	first := w.note("a")
	w.note("b", "c")
	w.equal(<-sub.C, memory.Event{Name: memory.EventWritten, Time: w.Now(), Tenant: "acme", Actor: ana.Actor(), IDs: []string{first}, Detail: "created"})
	w.equal(sub.Dropped(), int64(2))
}

func TestWhatIsDerivedIsAsPrivateAsItsSource(t *testing.T) {
	onEachDriver(t, func(w world) {
		source := w.store(loam.Draft{Text: "I am vegan", Kind: memory.Episode, Private: true}).Memory.ID
		d := loam.Draft{Text: "Ana is vegan", DerivedFrom: []string{source, source}}
		w.refused(errOf(w.try(d)), memory.ErrForbidden, "as private")
		d.Private = true
		w.refused(errOf(w.as(bo).try(d)), memory.ErrNotFound, source)
		w.equal(w.store(d).Memory.Links, []memory.Link{{Type: memory.DerivedFrom, To: source}})
	})
}
