package loam_test

import (
	"encoding/binary"
	"fmt"
	"strings"
	"testing"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/search/index"
	"github.com/loam-memory/loam/memory"
)

type metadata = map[string]string

func having(m metadata) loam.Filter { return loam.Filter{Scope: api, Metadata: m} }

func TestMetadataMustMatchExactlyAndInFull(t *testing.T) {
	onEachDriver(t, func(w world) {
		w.store(loam.Draft{Text: "apples", Metadata: metadata{"team": "ops", "ticket": "7"}})
		w.store(loam.Draft{Text: "pears", Metadata: metadata{"team": "ops", "note": ""}})
		w.store(loam.Draft{Text: "plums", Metadata: metadata{"team": "Ops", "ticket": "7", "url": "a=b, c"}})
		w.note("figs")
		for _, c := range []struct {
			filter metadata
			want   []string
		}{
			{metadata{}, []string{"figs", "plums", "pears", "apples"}},
			{metadata{"team": "ops"}, []string{"pears", "apples"}},
			{metadata{"team": "ops", "ticket": "7"}, []string{"apples"}},
			{metadata{"url": "a=b, c"}, []string{"plums"}},
			{metadata{"note": ""}, []string{"pears"}},
			{metadata{"team": ""}, []string{}},
			{metadata{"team": "op"}, []string{}},
			{metadata{"Team": "ops"}, []string{}},
			{metadata{"tea": "mops"}, []string{}},
			{metadata{"ticket": "ops"}, []string{}},
		} {
			w.equal(w.list(having(c.filter)), c.want)
		}
		w.equal(w.recall("ops"), []string{}) // metadata is not searched as words
	})
}

func TestMetadataFiltersBeforeTheLimit(t *testing.T) {
	withAndWithoutAModel(t, func(w world) {
		const weak = "One of the many things that the weekly rota covers is the deploy"
		ops := having(metadata{"team": "ops"})
		w.store(loam.Draft{Text: weak, Importance: 1, Metadata: ops.Metadata})
		var drafts []loam.Draft
		for i := range 150 {
			drafts = append(drafts, loam.Draft{Scope: api, Kind: memory.Episode, Text: fmt.Sprint("deploy deploy checklist ", i), Metadata: metadata{"team": "web"}})
		}
		w.ok(errOf(w.RememberAll(w.Context(), w.who, drafts)))
		w.note("The deploy checklist is in the wiki")
		w.equal(w.texts(loam.Query{Text: "deploy checklist", Filter: ops, Limit: 1}), []string{weak})
		w.equal(w.texts(loam.Query{Filter: ops, Limit: 1}), []string{weak})
		page := must(w.List(w.Context(), w.who, loam.Listing{Filter: ops, Limit: 1}))
		w.equal([]any{textsOf(page.Memories), page.Next}, []any{[]string{weak}, ""})
	})
}

func TestEachVersionIsFilteredByItsOwnMetadata(t *testing.T) {
	onEachDriver(t, func(w world) {
		const mysql, postgres = "Orders are in MySQL", "Orders are in PostgreSQL"
		first, second := having(metadata{"adr": "1"}), having(metadata{"adr": "2"})
		id := w.store(loam.Draft{Text: mysql, At: date("2026-01-05"), Metadata: first.Metadata}).Memory.ID
		w.equal(w.list(first), []string{mysql})
		w.set(id, loam.Changes{Tags: &[]string{"db"}})
		w.equal(w.list(first), []string{mysql})

		before := w.Now()
		w.pass(day)
		w.supersede(id, loam.Revision{Text: postgres, Metadata: second.Metadata})
		w.equal(w.texts(loam.Query{Text: "MySQL", Filter: first}), []string{})
		w.equal(w.texts(loam.Query{Text: "MySQL", Filter: second}), []string{postgres})
		for _, then := range []loam.Filter{{AsOf: date("2026-02-01")}, {KnownAt: before}} {
			then.Metadata = first.Metadata
			w.equal(w.texts(loam.Query{Text: "orders", Filter: then}), []string{mysql})
			then.Metadata = second.Metadata
			w.equal(w.texts(loam.Query{Text: "orders", Filter: then}), []string{})
		}
	})
}

func TestNeitherAPairNorANeighbourNorTheRerankerEscapesAMetadataFilter(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "inmem:", loam.Options{Reranker: &picky{}})
	w.store(loam.Draft{Text: onCircle, At: date("2026-01-05"), Metadata: metadata{"team": "ops", "adr": "1"}})
	w.store(loam.Draft{Text: onActions, At: date("2026-02-05"), Metadata: metadata{"team": "ops", "adr": "2"}})
	const question = "Who pays for CircleCI?"
	talk := w.as(memory.Caller{Tenant: ana.Tenant, User: ana.User, Session: "talk"})
	talk.store(loam.Draft{Kind: memory.Episode, Text: question, Metadata: metadata{"turn": "1"}})
	talk.store(loam.Draft{Kind: memory.Episode, Text: "The finance team does", Metadata: metadata{"turn": "2"}})
	for _, rerank := range []bool{false, true} {
		ask := func(m metadata) []string {
			return w.texts(loam.Query{Text: "CircleCI", Filter: having(m), Rerank: rerank})
		}
		w.equal(ask(metadata{"team": "ops"}), []string{onActions, onCircle})
		w.equal(ask(metadata{"adr": "1"}), []string{onCircle})
		w.equal(ask(metadata{"turn": "1"}), []string{question})
	}
}

func TestAMetadataFilterThatNoURLCouldCarryIsRefused(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "inmem:", loam.Options{})
	many := metadata{}
	for i := range 33 {
		many[fmt.Sprint(i)] = ""
	}
	for phrase, m := range map[string]metadata{
		"the limit is 32": many, `key "a=b"`: {"a=b": "c"}, `key ""`: {"": "c"}, "UTF-8": {"k": "\xff"},
	} {
		w.refused(errOf(w.List(w.Context(), w.who, loam.Listing{Filter: having(m)})), memory.ErrInvalid, phrase)
		w.refused(errOf(w.Recall(w.Context(), w.who, loam.Query{Text: "x", Filter: having(m)})), memory.ErrInvalid, phrase)
	}
	long := having(metadata{"k": strings.Repeat("v", 16<<10)})
	w.refused(errOf(w.List(w.Context(), w.who, loam.Listing{Filter: long})), memory.ErrTooLarge, "16 KiB")
}

func TestMetadataIsCachedAsFingerprintsWhichAnErasureRemoves(t *testing.T) {
	t.Parallel()
	cached := loam.Options{CacheDir: t.TempDir()}
	w := onSQLite(t, loam.Options{})
	w.load(babble(1, 1500)...)
	customer := having(metadata{"customer": "zanzibar"})
	id := w.store(loam.Draft{Text: "Invoices go out on Fridays", Metadata: customer.Metadata}).Memory.ID
	for range 2 { // the first engine saves the index, and the second loads it
		reader := w.another(cached)
		w.equal(reader.list(customer), []string{"Invoices go out on Fridays"})
		w.ok(reader.Close())
	}
	fingerprint := string(binary.NativeEndian.AppendUint64(nil, uint64(index.Fingerprints(customer.Metadata)[0])))
	w.equal(w.inFiles(fingerprint, cached.CacheDir), true)

	eraser := w.another(cached)
	eraser.erase(ids(id))
	w.equal([][]string{eraser.list(customer), w.list(customer)}, [][]string{{}, {}})
	w.ok(eraser.Close())
	w.equal([]bool{w.inFiles(fingerprint, cached.CacheDir), w.inFiles("zanzibar", cached.CacheDir)}, []bool{false, false})
}
