package loam_test

import (
	"bytes"
	"database/sql"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/memory"
)

// A secret is a memory with all its versions. Each of their fields holds the secret's word,
// and nothing else does.
type secret struct {
	word  string
	owner memory.Caller
	ids   []string // the last is current
}

// A churn writes, revises and erases at random, through two engines on one store.
type churn struct {
	world
	random  *rand.Rand
	engines [2]world
	dir     string // holds the store and the caches
	made    int
	users   []memory.Caller
	live    []*secret
	erased  map[string]bool // words
	vectors [][]byte        // of the last erasure
}

const (
	wordPrefix = "zqx"
	wordLength = len(wordPrefix) + 5
)

// newWord returns a word that stemming leaves as it is.
func (c *churn) newWord() string {
	c.made++
	return fmt.Sprintf("%s%05d", wordPrefix, c.made)
}

func (c *churn) newUser() memory.Caller { return memory.Caller{Tenant: "acme", User: c.newWord()} }

// text is short as a rule, and now and then longer than a page. Its last word makes its vector unique.
func (c *churn) text(word string) string {
	repeats := 1 + c.random.IntN([]int{5, 5, 40, 40, 100, 900}[c.random.IntN(6)])
	letters := make([]byte, 12)
	for i := range letters {
		letters[i] = byte('a' + c.random.IntN(26))
	}
	return strings.Repeat(word+" ", repeats) + strings.Repeat(string(letters)+" ", 1+repeats/4) + "end"
}

func (c *churn) write() {
	s := &secret{word: c.newWord(), owner: c.users[c.random.IntN(len(c.users))]}
	s.ids = []string{c.as(s.owner).store(loam.Draft{
		Text: c.text(s.word), Scope: api, Private: c.random.IntN(4) == 0, Key: s.word, Tags: []string{s.word},
		Metadata: map[string]string{"note": s.word}, Ref: s.word, Reason: s.word,
	}).Memory.ID}
	c.live = append(c.live, s)
}

func (c *churn) revise() {
	s := c.live[c.random.IntN(len(c.live))]
	w, id := c.as(s.owner), s.ids[len(s.ids)-1]
	reason := strings.Repeat(s.word+" ", 1+c.random.IntN(40))
	switch c.random.IntN(4) {
	case 0:
		s.ids = append(s.ids, w.supersede(id, loam.Revision{Text: c.text(s.word), Reason: reason}).ID)
	case 1:
		w.use(id)
	default:
		w.set(id, loam.Changes{Tags: &[]string{fmt.Sprint(s.word, "-", c.random.Int())}, Reason: reason})
	}
}

// eraseWhere makes an erasure, which must take the secrets that match.
func (c *churn) eraseWhere(by memory.Caller, erasure loam.Erasure, matches func(*secret) bool) {
	c.vectors = nil
	c.live = slices.DeleteFunc(c.live, func(s *secret) bool {
		if matches(s) {
			c.erased[s.word] = true
			c.vectors = append(c.vectors, c.storedVectors(s)...)
		}
		return matches(s)
	})
	c.as(by).erase(erasure)
}

func (c *churn) eraseSecret() {
	victim := c.live[c.random.IntN(len(c.live))]
	c.eraseWhere(victim.owner, ids(victim.ids...), func(s *secret) bool { return s == victim })
}

func (c *churn) eraseUser() {
	i := c.random.IntN(len(c.users))
	name := c.users[i].User
	c.users[i] = c.newUser()
	c.erased[name] = true
	erasure := loam.Erasure{Selection: loam.Selection{User: name}, Shared: true}
	c.eraseWhere(root, erasure, func(s *secret) bool { return s.owner.User == name })
}

func (c *churn) storedVectors(s *secret) (vectors [][]byte) {
	db := must(sql.Open("sqlite", c.url+"?_busy_timeout=60000"))
	defer db.Close()
	rows := must(db.Query("SELECT data FROM vectors JOIN memories USING (place) WHERE key = ?", s.word))
	for rows.Next() {
		var data []byte
		c.ok(rows.Scan(&data))
		vectors = append(vectors, data[len(data)-24:])
	}
	c.ok(rows.Err())
	return vectors
}

// search reads every byte of every file. It must find each live secret, and nothing that was erased.
func (c *churn) search(step int) {
	found := map[string]bool{}
	c.ok(filepath.WalkDir(c.dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, _ := os.ReadFile(path) // a cache's temporary file may be gone by now
		for _, rest := range bytes.Split(data, []byte(wordPrefix))[1:] {
			word := wordPrefix + string(rest[:min(len(rest), wordLength-len(wordPrefix))])
			if c.erased[word] {
				c.Fatalf("step %d: %s was erased, and is in %s", step, word, entry.Name())
			}
			found[word] = true
		}
		if slices.ContainsFunc(c.vectors, func(v []byte) bool { return bytes.Contains(data, v) }) {
			c.Fatalf("step %d: an erased vector is in %s", step, entry.Name())
		}
		return nil
	}))
	for _, s := range c.live {
		if !found[s.word] {
			c.Fatalf("step %d: the search cannot find %s, which was not erased", step, s.word)
		}
	}
}

func TestNoByteOfAnyFileKeepsWhatWasErased(t *testing.T) {
	t.Parallel()
	c := &churn{random: rand.New(rand.NewPCG(1, 2)), dir: t.TempDir(), erased: map[string]bool{}}
	opts := loam.Options{CacheDir: filepath.Join(c.dir, "cache"), Embedder: &toy{dims: 64}, EmbedOnDemand: true}
	c.world = newWorld(t, filepath.Join(c.dir, "loam.db"), opts)
	c.load(babble(1, 800)...) // enough for the index to be saved
	c.engines = [2]world{c.world, c.another(opts)}
	for range 8 {
		c.users = append(c.users, c.newUser())
	}
	for step := range 800 {
		engine := c.random.IntN(2)
		c.world = c.engines[engine]
		switch n := c.random.IntN(100); {
		case n < 25 || len(c.live) < 30:
			c.write()
		case n < 80:
			c.revise()
		case n < 85:
			c.embed()
			c.recall(c.live[0].word)
		case n < 87: // closing saves the indexes
			c.ok(c.Close())
			c.engines[engine] = c.another(opts)
		case n < 99:
			c.eraseSecret()
			c.search(step)
		default:
			c.eraseUser()
			c.search(step)
		}
	}
}
