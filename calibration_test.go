package loam_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/embedding"
	"github.com/loam-memory/loam/embedding/local"
	"github.com/loam-memory/loam/internal/core/state"
	"github.com/loam-memory/loam/store"
)

// A crowded embedder is a toy whose vectors all lie close together: unrelated texts have a cosine of 0.9.
type crowded struct{ toy }

func (e *crowded) Embed(ctx context.Context, purpose embedding.Purpose, texts []string) ([][]float32, error) {
	vectors, err := e.toy.Embed(ctx, purpose, texts)
	for _, v := range vectors {
		var squares float64
		for _, x := range v {
			squares += float64(x * x)
		}
		for i := range v {
			v[i] += float32(3 * math.Sqrt(squares/float64(len(v))))
		}
	}
	return vectors, err
}

func withEmbedder(t *testing.T, e embedding.Embedder) world {
	w := newWorld(t, filepath.Join(t.TempDir(), "loam.db"), loam.Options{Embedder: e, EmbedOnDemand: true})
	w.embeds = true
	return w
}

func (w world) clearly(query string) []string { return w.texts(loam.Query{Text: query, Strict: true}) }

func TestOneSetOfThresholdsServesAModelWhoseCosinesAreAllHigh(t *testing.T) {
	for _, e := range []embedding.Embedder{new(toy), new(crowded)} {
		w := withEmbedder(t, e)
		w.note("Releases need approval", "Invoices are monthly")
		w.equal(w.clearly("shipping"), []string{"Releases need approval"})
		w.equal(w.clearly("banana bread recipe"), []string{})
	}
}

func TestAModelHasNoSayOnALanguageThatItDoesNotKnow(t *testing.T) {
	const german = "Die Releases werden immer von der Leitung freigegeben"
	e := new(toy)
	w := withEmbedder(t, e)
	w.note(german, "Invoices")
	w.equal(w.recall("Leitung"), []string{german})
	w.equal(w.recall("Wann ist das billing?"), []string{})
	w.equal(w.recall("billing"), []string{"Invoices"})
	w.equal([]any{slices.Contains(e.seen(), german), w.backlog()}, []any{false, 0})

	w.note("Der Hund ist nicht im Büro", "Das Essen wird um zwölf geliefert")
	w.equal(w.recall("billing"), []string{}) // here, a word with no sign of its language is taken for German
	w.equal(w.recall("what about billing"), []string{"Invoices"})
}

func TestASpaceWithNoCentreIsMeasuredAgainAndKeepsItsVectors(t *testing.T) {
	e := new(crowded)
	w := withEmbedder(t, e)
	w.note("Releases need approval", "Invoices are monthly")
	w.embed()
	s := must(store.Open(t.Context(), w.url))
	defer s.Close()
	space := func() (record store.State) {
		w.ok(s.View(t.Context(), w.who.Tenant, func(snap store.Snapshot) (err error) {
			record, err = state.ModelSpace.Get(snap, "toy")
			return err
		}))
		return record
	}
	old := space()
	old.Value = []byte(`{"name":"toy/300","dims":300,"chance":0.9,"spread":0.006,"latin_only":false}`)
	w.ok(s.Commit(t.Context(), w.who.Tenant, &store.Batch{States: []store.State{old}}))

	w = w.another(loam.Options{Embedder: e, EmbedOnDemand: true})
	w.equal(w.clearly("shipping"), []string{"Releases need approval"})
	var now struct{ Centre []float32 }
	w.ok(json.Unmarshal(space().Value, &now))
	w.equal([]int{len(now.Centre), w.backlog(), e.count("Releases")}, []int{300, 0, 1})
}

func TestAQuestionAboutASpeakerFindsWhatItAsksAndNotTheirName(t *testing.T) {
	w := withEmbedder(t, new(toy))
	var turns []string
	for i := range 30 {
		turns = append(turns, fmt.Sprintf("Bo: filler%c%c", 'a'+i%26, 'a'+i/26), fmt.Sprintf("Cy: Bo, chatter%c%c", 'a'+i%26, 'a'+i/26))
	}
	w.chat("long", w.Now(), turns...)
	const answer = "Invoices leave our little office every month now"
	w.chat("short", w.Now(), "Bo: "+answer)
	w.first("Bo billing", answer)
}

func TestEachRealModelAnswersOnlyInTheLanguagesThatItKnows(t *testing.T) {
	granite := os.Getenv("LOAM_TEST_GRANITE")
	if granite == "" {
		t.Skip("set LOAM_TEST_GRANITE to a folder that holds the folders of both Granite models; 'make test-model' does")
	}
	const releases, dog = "Releases go out through the Argo pipeline", "Der Hund im Büro heißt Keks und bekommt mittags sein Futter"
	for name, isMultilingual := range map[string]bool{"small-english": false, "97m-multilingual": true} {
		t.Run(name, func(t *testing.T) {
			model := must(local.Open(filepath.Join(granite, "granite-embedding-"+name+"-r2"), local.Options{}))
			t.Cleanup(func() { model.Close() })
			w := withEmbedder(t, model)
			w.note(releases, dog, "Standups start at ten", "发票每个月底寄给客户", "Passwords are hashed with argon2id")
			w.first("How do we deploy to production?", releases)
			for _, unrelated := range []string{"banana bread recipe", "Wie wird das Wetter morgen?", "¿Qué tiempo hace?", "今天天气怎么样？"} {
				w.equal(w.clearly(unrelated), []string{})
			}
			for _, query := range []string{"Gibt es bei uns ein Haustier?", "办公室的狗叫什么名字？"} {
				w.equal(slices.Contains(w.recall(query), dog), isMultilingual)
			}
		})
	}
}
