package loam_test

import (
	"context"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/embedding/local"
	"github.com/loam-memory/loam/memory"
)

var realModel = sync.OnceValues(func() (*local.Embedder, error) {
	return local.Open(os.Getenv("LOAM_TEST_MODEL"), local.Options{})
})

func withTheRealModel(t *testing.T) world {
	if os.Getenv("LOAM_TEST_MODEL") == "" {
		t.Skip("set LOAM_TEST_MODEL to a folder that holds all-MiniLM-L6-v2; 'make test-model' does")
	}
	model, err := realModel()
	if err != nil {
		t.Fatal(err)
	}
	w := newWorld(t, "inmem:", loam.Options{Embedder: model, EmbedOnDemand: true})
	w.embeds = true
	return w
}

func withAndWithoutAModel(t *testing.T, test func(w world)) {
	onEachDriver(t, test)
	t.Run("model", func(t *testing.T) { test(withTheRealModel(t)) })
}

func TestTheRealModelFindsByMeaning(t *testing.T) {
	w := withTheRealModel(t)
	const releases, orders = "Releases go out through the Argo pipeline", "We use MySQL for orders"
	w.note(releases, orders, "The office dog is called Biscuit", "Invoices are sent monthly", "Passwords are hashed with argon2id")
	w.first("How do we ship to prod?", releases)
	w.first("any pets at work?", "The office dog is called Biscuit")
	w.equal(w.recall("banana bread recipe"), []string{})
	w.note("明天部署服务", "冰川后退了四百米")
	w.equal(w.recall("什么时候部署？"), []string{"明天部署服务"})
	w.equal(textsOf(must(w.Related(t.Context(), ana, memory.Memory{Scope: api, Text: "Orders now live in a Postgres database"}))), []string{orders})
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// withToy runs a test on each driver, with a toy embedder whose backlog is drained before each question.
func withToy(t *testing.T, test func(world, *toy)) {
	onEachDriver(t, func(w world) {
		e := new(toy)
		w = w.another(loam.Options{Embedder: e, EmbedOnDemand: true})
		w.embeds = true
		test(w, e)
	})
}

func TestRecallFindsAMemoryWithNoWordInCommon(t *testing.T) {
	withToy(t, func(w world, _ *toy) {
		w.note("Releases need approval", "Invoices are monthly")
		results := w.ask(loam.Query{Text: "shipping", Explain: true}).Results
		w.equal([]any{len(results), results[0].Text, results[0].Signals["meaning"] > 0, results[0].Signals["words"]}, []any{1, "Releases need approval", true, 0.0})
		w.equal(w.recall("banana bread recipe"), []string{})
		w.equal(w.as(memory.Caller{Tenant: "other"}).recall("shipping"), []string{})
	})
}

func TestRevisionsAreEmbeddedAndFoundThroughWhatTheyReplace(t *testing.T) {
	withToy(t, func(w world, _ *toy) {
		old := w.note("Releases need approval")
		w.embed()
		w.supersede(old, loam.Revision{Text: "Invoices need approval"})
		w.equal(w.recall("billing"), []string{"Invoices need approval"})
		w.equal(w.ask(loam.Query{Text: "shipping"}).Results[0].Via, old)
	})
}

func TestFiltersActBeforeClosenessIsJudged(t *testing.T) {
	withToy(t, func(w world, _ *toy) {
		for i := range 150 {
			w.note("Releases" + strings.Repeat("!", i+1))
		}
		const weak = "Releases are one duty among many others"
		w.store(loam.Draft{Text: weak, Tags: []string{"ops"}})
		w.equal(w.texts(loam.Query{Text: "shipping", Filter: loam.Filter{Tags: []string{"ops"}}, Limit: 5}), []string{weak})
	})
}

func TestAnExactIdentifierBeatsACloserMeaning(t *testing.T) {
	withToy(t, func(w world, _ *toy) {
		const exact = "The ledger job logs ERR_4012 when its lock file is stale after a reboot"
		w.note(exact, "Releases: ERR_4013")
		w.first("shipping deploys ERR_4012", exact)
	})
}

func TestANameThatSeveralMemoriesShareIsOnlyASubject(t *testing.T) {
	withToy(t, func(w world, _ *toy) {
		w.note("Releases", "Lunch is ordered on Slack", "Alerts go to a Slack channel", "Slack messages are kept a year")
		w.first("shipping deploys on Slack", "Releases")
	})
}

func TestALongMemoryIsFoundByAnyPassage(t *testing.T) {
	withToy(t, func(w world, e *toy) {
		var long strings.Builder
		for i := range 300 {
			fmt.Fprintf(&long, "Line%d says little. ", i)
		}
		long.WriteString("\n\n" + strings.Repeat("releases ", 100))
		w.note(long.String())
		w.equal(len(w.recall("shipping")), 1)
		w.equal(strings.Contains(strings.Join(strings.Fields(strings.Join(e.seen(), " ")), " "), strings.Join(strings.Fields(long.String()), " ")), true)
	})
}

func TestAFactFoundByMeaningIsNotBuriedByChat(t *testing.T) {
	withToy(t, func(w world, _ *toy) {
		w.note("Releases weekly")
		w.chat("s", w.Now(), "Bo: Releases?", "Cy: Releases!", "Bo: Releases.", "Cy: Releases, yes")
		w.first("shipping", "Releases weekly")
	})
}

func TestRelatedGoesByMeaningToo(t *testing.T) {
	withToy(t, func(w world, e *toy) {
		w.note("Releases", "Invoices")
		w.embed()
		related := func(text string) []string {
			return textsOf(must(w.Related(w.Context(), ana, memory.Memory{Scope: api, Text: text})))
		}
		w.equal(related("shipping"), []string{"Releases"})
		e.set(func() { e.hangs = true })
		w.equal(related("monthly invoices"), []string{"Invoices"})
		e.set(func() { e.hangs = false })
	})
}

func TestSecretsNeverReachTheEmbedder(t *testing.T) {
	withToy(t, func(w world, e *toy) {
		const text = "export API_TOKEN=fake-0123456789abcdef"
		w.note(text)
		w.recall(text)
		must(w.Related(w.Context(), ana, memory.Memory{Scope: api, Text: text}))
		seen := strings.Join(e.seen(), "\n")
		w.equal([]int{strings.Count(seen, "API_TOKEN"), strings.Count(seen, "0123456789")}, []int{3, 0})
	})
}

// A picky reranker likes one word, and keeps what it has read.
type picky struct{ read []string }

func (p *picky) Score(_ context.Context, _ string, texts []string) (logits []float32, _ error) {
	p.read = texts
	for _, text := range texts {
		logits = append(logits, 20*float32(strings.Count(text, "bakery")))
	}
	return logits, nil
}

func TestTheRerankerReadsEachTurnAfterTheOneBefore(t *testing.T) {
	p := new(picky)
	w := newWorld(t, "inmem:", loam.Options{Reranker: p})
	w.chat("s", date("2026-01-05"), "Bo: Where is the van?", "Cy: Behind the bakery.")
	w.equal(w.texts(loam.Query{Text: "van", Limit: 1}), []string{"Where is the van?"})
	w.equal(w.texts(loam.Query{Text: "van", Limit: 1, Rerank: true}), []string{"Behind the bakery."})
	w.equal(p.read, []string{"5 January 2026. Bo: Where is the van?", "5 January 2026. Bo: Where is the van? Cy: Behind the bakery."})
}
