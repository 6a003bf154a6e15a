package loam_test

import (
	"database/sql"
	"strings"
	"testing"

	_ "github.com/jackc/pgx/v5/stdlib"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/testkit/pgtest"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

func onEachSQLDriver(t *testing.T, test func(w world)) {
	t.Run("sqlite", func(t *testing.T) { test(onSQLite(t, loam.Options{})) })
	t.Run("postgres", func(t *testing.T) { test(newWorld(t, pgtest.URL(t), loam.Options{})) })
}

// sql runs a statement behind the engine's back, and returns the first column of its rows.
// Tables have their names in PostgreSQL.
func (w world) sql(statement string) string {
	w.Helper()
	driver, address := "pgx", w.url
	if !strings.HasPrefix(w.url, "postgres") {
		driver, statement = "sqlite", strings.ReplaceAll(statement, "loam_", "")
		address += "?_pragma=busy_timeout(60000)" // a background job may be writing
	}
	db := must(sql.Open(driver, address))
	defer db.Close()
	rows := must(db.Query(statement))
	defer rows.Close()
	var all []string
	for rows.Next() {
		var value string
		w.ok(rows.Scan(&value))
		all = append(all, value)
	}
	w.ok(rows.Err())
	return strings.Join(all, "\n")
}

func (w world) damage(id string) {
	w.sql("UPDATE loam_memories SET text = text || '?' WHERE id = '" + id + "'")
}

func (w world) repair() { w.ok(w.Repair(w.Context(), ana)) }

func (w world) unhealthy() bool { return must(core.Of(w.Engine).HasDamage(w.Context())) }

func TestReadsServeTheOtherRowsAndSayThatOneIsDamaged(t *testing.T) {
	onEachSQLDriver(t, func(w world) {
		w.note("deploy on Mondays")
		id := w.store(loam.Draft{Key: "day", Text: "deploy on Fridays"}).Memory.ID
		line := strings.Split(w.export(loam.Selection{}), "\n")[1]
		w.recall("deploy") // so that one engine has indexed it while it was sound
		w.damage(id)
		for _, w := range []world{w, w.another(loam.Options{})} {
			for range 2 {
				answer := w.ask(loam.Query{Text: "deploy"})
				w.equal([]any{len(answer.Results), answer.Results[0].Text, answer.Damaged}, []any{1, "deploy on Mondays", 1})
			}
			page := must(w.List(w.Context(), ana, loam.Listing{Filter: here, Limit: 1}))
			w.equal([]any{textsOf(page.Memories), page.Next, page.Damaged}, []any{[]string{"deploy on Mondays"}, "", 1})
			w.equal(w.unhealthy(), true)
		}
		w.refused(errOf(w.Get(w.Context(), ana, id)), memory.ErrUnavailable, id, "is damaged", "repairing the store")
		w.refused(errOf(w.Lookup(w.Context(), ana, api, "day")), memory.ErrUnavailable, id, "is damaged")
		w.refused(errOf(w.Import(w.Context(), ana, strings.NewReader(line), loam.ImportOptions{})), memory.ErrUnavailable, id, "is damaged")
		var out strings.Builder
		w.refused(w.Export(w.Context(), ana, &out, loam.Selection{}), memory.ErrUnavailable, "damaged in the store (1)")
		w.equal([]any{strings.Contains(out.String(), "Mondays"), strings.Contains(out.String(), "Fridays")}, []any{true, false})

		w.store(loam.Draft{Key: "day", Text: "deploy on Sundays"})
		w.equal(textsOf(must(w.Lookup(w.Context(), ana, api, "day"))), []string{"deploy on Sundays"})
		w.equal(w.problems(), []string{"store"})

		w.another(loam.Options{}).repair()
		w.equal([]any{w.problems(), w.unhealthy(), w.ask(loam.Query{Text: "deploy"}).Damaged}, []any{[]string{}, false, 0})
		w.equal(must(w.Check(w.Context(), ana)).SetAside, []string{id})
		w.equal(strings.Contains(w.sql("SELECT value FROM loam_states WHERE kind = 'memory.damaged'"), "deploy on Fridays?"), true)
		w.equal(strings.Contains(w.export(loam.Selection{}), "Fridays"), false)
	})
}

func TestDamageDoesNotRevealAPrivateMemory(t *testing.T) {
	onEachSQLDriver(t, func(w world) {
		w.note("shared")
		id := w.store(loam.Draft{Text: "secret", Private: true}).Memory.ID
		w.sql("UPDATE loam_memories SET private = false WHERE id = '" + id + "'")
		reader := bo
		reader.Role = memory.Reader
		w.refused(errOf(w.Get(w.Context(), reader, id)), memory.ErrNotFound)
		w.equal(must(w.List(w.Context(), reader, loam.Listing{Filter: ever})).Damaged, 0)
		w.as(reader).export(loam.Selection{})
		w.as(reader).export(loam.Selection{User: "bo"})
		w.equal(must(w.List(w.Context(), ana, loam.Listing{Filter: ever})).Damaged, 1)
		w.repair()
	})
}

func TestADamagedPrivateMemoryStaysOutOfOtherPeoplesLinks(t *testing.T) {
	w := onSQLite(t, loam.Options{})
	shared := w.note("deploy on Mondays")
	private := w.store(loam.Draft{Text: "not so", Private: true}).Memory.ID
	must(w.Contest(w.Context(), ana, shared, private, "see my note"))
	w.damage(private)
	reader := bo
	reader.Role = memory.Reader
	w.equal(len(must(w.Get(w.Context(), reader, shared)).Links), 0)
	w.repair()
	w.equal(len(must(w.Get(w.Context(), reader, shared)).Links), 0)
	w.equal(len(must(w.Get(w.Context(), ana, shared)).Links), 1)
}

func TestAMemoryThatWasSetAsideCanBeImportedAgainAndErased(t *testing.T) {
	onEachSQLDriver(t, func(w world) {
		id := w.note("zanzibar")
		backup := w.export(loam.Selection{})
		w.damage(id)
		w.repair()
		must(w.Import(w.Context(), ana, strings.NewReader(backup), loam.ImportOptions{}))
		w.equal(w.list(here), []string{"zanzibar"})
		w.erase(loam.Erasure{Selection: loam.Selection{Scope: api}})
		w.equal(strings.Contains(w.sql("SELECT text FROM loam_memories UNION ALL SELECT value FROM loam_states"), "zanzibar"), false)
	})
}

func TestPromotionDoesNotTakeADamagedFactForAnErasedOne(t *testing.T) {
	w := onSQLite(t, loam.Options{})
	id := w.note("deploy on Mondays")
	w.damage(id)
	err := core.Of(w.Engine).Do(w.Context(), ana, "lint", memory.Reader, func(tx *core.Editor) error {
		return tx.Shared(func(string) bool { return true }, func(*store.Record) error { return nil })
	})
	w.refused(err, memory.ErrUnavailable, id, "is damaged")
	w.repair()
}

func TestAnErasureDestroysADamagedMemoryWhetherOrNotItIsSetAside(t *testing.T) {
	for name, erasure := range map[string]func(id, next string) loam.Erasure{
		"id":            func(id, _ string) loam.Erasure { return ids(id) },
		"later version": func(_, next string) loam.Erasure { return ids(next) },
		"scope":         func(_, _ string) loam.Erasure { return loam.Erasure{Selection: loam.Selection{Scope: api}} },
		"user":          func(_, _ string) loam.Erasure { return loam.Erasure{Selection: loam.Selection{User: "ana"}} },
	} {
		t.Run(name, func(t *testing.T) {
			onEachSQLDriver(t, func(w world) {
				other := w.as(bo).store(loam.Draft{Scope: "other", Text: "timbuktu", Private: true}).Memory.ID
				w.damage(other)
				for _, setAside := range []bool{false, true} {
					w.erase(loam.Erasure{Selection: loam.Selection{Scope: api}})
					id := w.store(loam.Draft{Text: "zanzibar", Private: true}).Memory.ID
					next := w.supersede(id, loam.Revision{Text: "elsewhere"}).ID
					w.damage(id)
					if setAside {
						w.repair()
					}
					w.erase(erasure(id, next))
					left := w.sql("SELECT text FROM loam_memories UNION ALL SELECT value FROM loam_states")
					w.equal([]any{strings.Contains(left, "zanzibar"), strings.Contains(left, "timbuktu")}, []any{false, true})
					if !strings.HasPrefix(w.url, "postgres") {
						w.equal(w.inFiles("zanzibar", w.TempDir()), false)
					}
				}
				w.equal(w.erase(loam.Erasure{Selection: loam.Selection{User: "bo"}}).Erased, 1) // its shard is gone by now
				w.equal(must(w.Check(w.Context(), ana)).SetAside, []string{})
			})
		})
	}
}

func TestErasingAUserTakesTheirNameOffADamagedMemoryThatStays(t *testing.T) {
	onEachSQLDriver(t, func(w world) {
		author := memory.Caller{Tenant: "acme", User: "wilhelmina"}
		w.damage(w.as(author).note("first"))
		w.repair()
		w.damage(w.as(author).note("second"))
		w.erase(loam.Erasure{Selection: loam.Selection{User: author.User}})
		left := w.sql("SELECT value FROM loam_states UNION ALL SELECT audit FROM loam_memories")
		w.equal([]int{strings.Count(left, "wilhelmina"), strings.Count(left, "first?"), strings.Count(left, "second?")}, []int{0, 1, 1})
	})
}

func TestARepairSetsADamagedStateRecordAside(t *testing.T) {
	w := onSQLite(t, loam.Options{})
	w.erase(ids(w.note("first")))
	w.sql("UPDATE loam_states SET value = 'rubble' WHERE kind = 'memory.erased'")
	w.equal([]any{len(must(w.Audit(w.Context(), ana))), w.unhealthy(), w.problems()}, []any{0, true, []string{"store"}})
	w.repair()
	w.equal([]any{w.unhealthy(), w.problems()}, []any{false, []string{}})
	w.equal(strings.Contains(w.sql("SELECT value FROM loam_states"), "rubble"), true)
}

func TestARepairSetsAsideARowThatItsIndexesDisagreeWith(t *testing.T) {
	w := onSQLite(t, loam.Options{})
	w.store(loam.Draft{Key: "keykeykey", Text: "text"})
	w.note("sound")
	w.sql(`UPDATE sqlite_dbpage SET data = unhex(replace(hex(data), hex('keykeykey'), hex('keykey') || 'FF' || hex('ey')))
		WHERE pgno = (SELECT rootpage FROM sqlite_schema WHERE name = 'memories')`)
	w.repair()
	w.equal([]any{w.problems(), w.list(here)}, []any{[]string{}, []string{"sound"}})
	w.equal(strings.Contains(w.sql("SELECT value FROM loam_states"), `"key":{"base64":"a2V5a2V5/2V5"}`), true)
}
