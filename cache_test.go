package loam_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/loam-memory/loam"
)

var vocabulary = strings.Fields("deploy cache order retry queue token schema rollback alert index shard backup login invoice yesterday why?")

// babble returns n import lines of every shape, the same for the same seed.
func babble(seed uint64, n int) (lines []string) {
	r := rand.New(rand.NewPCG(seed, 0))
	for i := range n {
		text := fmt.Sprintf("w%dx%d", seed, i)
		for range 2 + r.IntN(8) {
			text += " " + vocabulary[r.IntN(len(vocabulary))]
		}
		shape := []string{
			`"tags":["ops"]`, `"importance":5`, fmt.Sprintf(`"key":"k%d"`, r.IntN(9)), `"private":true`, `"scope":"/"`,
			fmt.Sprintf(`"kind":"episode","session":"s%d","speaker":"Cy"`, r.IntN(5)), `"kind":"episode","session":"s1","speaker":"user"`,
		}[r.IntN(7)]
		lines = append(lines, fmt.Sprintf(`{"text":%q,%s}`, text, shape))
	}
	return lines
}

// answers asks a spread of questions.
func (w world) answers() (all []loam.Recalled) {
	for _, query := range []string{"", "deploy retry", "when did Cy order a backup?", "my ops alerts yesterday", "rolback sche"} {
		all = append(all, w.ask(loam.Query{Text: query, Explain: true}))
	}
	return all
}

func cacheFiles(w world, dir string) []string {
	files, err := filepath.Glob(filepath.Join(dir, "*", "*"))
	w.ok(err)
	return files
}

func TestRankingIsTheSameHoweverTheIndexCameToBe(t *testing.T) {
	t.Parallel()
	cached := loam.Options{CacheDir: t.TempDir()}
	w, inMemory := onSQLite(t, cached), newWorld(t, "inmem:", loam.Options{})
	cramped := w.another(loam.Options{IndexMemory: 1})
	for seed, n := range []int{500, 1, 20, 300, 5} {
		w.load(babble(uint64(seed), n)...)
		inMemory.load(babble(uint64(seed), n)...)
		want := w.another(loam.Options{}).answers()
		w.equal(len(want[1].Results), 10)
		fromDisk := w.another(cached)
		for _, other := range []world{w, inMemory, cramped, fromDisk} {
			w.equal(other.answers(), want)
		}
		w.ok(fromDisk.Close())
		w.equal(len(cacheFiles(w, cached.CacheDir)) > 0, true)
	}
}

func TestAnIndexBuiltDuringAnImportRanksLikeOneBuiltAfterIt(t *testing.T) {
	t.Parallel()
	cached := loam.Options{CacheDir: t.TempDir()}
	w := onSQLite(t, cached)
	w.load(babble(1, 4500)...) // three batches, of which the later supersede keys of the earlier
	want := w.another(loam.Options{}).answers()
	w.equal(len(want[1].Results), 10)
	w.equal(w.answers(), want)
	w.equal(w.another(cached).answers(), want)
}

func TestEveryDriverRanksAndExportsAlike(t *testing.T) {
	reference := onSQLite(t, loam.Options{})
	reference.load(babble(1, 1500)...)
	reference.use(reference.ask(loam.Query{Text: "deploy retry"}).Results[9].ID)
	exported := reference.export(loam.Selection{})
	moved := onSQLite(t, loam.Options{})
	moved.load(exported)
	onEachDriver(t, func(w world) {
		w.load(exported)
		w.equal(w.export(loam.Selection{}), exported)
		w.equal(w.answers(), moved.answers())
	})
}

func TestADamagedCacheIsRebuilt(t *testing.T) {
	t.Parallel()
	cached := loam.Options{CacheDir: t.TempDir()}
	w := onSQLite(t, cached)
	w.load(babble(1, 400)...)
	want := w.answers()
	w.ok(w.Close())
	files := cacheFiles(w, cached.CacheDir)
	file := files[1] // the manifest, which sorts after its one segment
	good, err := os.ReadFile(file)
	w.ok(err)

	damaged := [][]byte{nil, good[:len(good)/2], good[:len(good)-1]}
	for _, at := range []int{0, 3, 200, 330, len(good) / 3, len(good) - 100} {
		damaged = append(damaged, bytes.Clone(good))
		damaged[len(damaged)-1][at] ^= 0x04
	}
	for _, data := range damaged {
		w.ok(os.WriteFile(file, data, 0o600))
		next := w.another(cached)
		w.equal(next.answers(), want)
		w.ok(next.Close())
		rebuilt, err := os.ReadFile(file)
		w.ok(err)
		w.equal([]bool{len(cacheFiles(w, cached.CacheDir)) == len(files), bytes.Equal(rebuilt, data)}, []bool{true, false})
	}
}

func TestACacheFromAnotherHistoryIsNotTrusted(t *testing.T) { synctest.Test(t, restoreUnderACache) }

func restoreUnderACache(t *testing.T) {
	cached := loam.Options{CacheDir: t.TempDir()}
	w := onSQLite(t, cached)
	w.note("before the backup")
	w.ok(w.Close())
	backup, err := os.ReadFile(w.url)
	w.ok(err)

	w = w.another(cached)
	w.load(babble(1, 400)...)
	w.answers()
	w.ok(w.Close())
	stale := map[string][]byte{}
	for _, file := range cacheFiles(w, cached.CacheDir) {
		stale[file], err = os.ReadFile(file)
		w.ok(err)
	}

	w.ok(os.WriteFile(w.url, backup, 0o600))
	w = w.another(cached)
	w.load(babble(2, 500)...)
	synctest.Wait() // for the sweep at start-up, which would find the files first
	for file, data := range stale {
		w.ok(os.WriteFile(file, data, 0o600))
	}
	w.equal(w.answers(), w.another(loam.Options{}).answers())
}

func TestEnginesSeeEachOthersWritesAtOnce(t *testing.T) {
	w := onSQLite(t, loam.Options{})
	other := w.another(loam.Options{})
	for _, city := range []string{"Oslo", "Rome", "Lima"} {
		w.store(loam.Draft{Key: "home", Text: city})
		w.equal(other.recall("home"), []string{city})
		w, other = other, w
	}
}
