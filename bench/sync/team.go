package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/bench/internal/must"
	"github.com/loam-memory/loam/memory"
	_ "github.com/loam-memory/loam/store/sqlite"
)

const (
	scope = "repo/bench"
	// A round changes ten memories. It takes factsPerRound of the first facts, and adds the rest.
	changesPerRound = 10
	factsPerRound   = 5
)

// A team is two people, each with a store, and the server or folder between them. Ana writes, and Ben reads.
type team struct {
	binary, dir string
	facts       int
	ids         []string // of the first facts, shuffled
	random      *rand.Rand

	// These are set if there is a server.
	relay *relay
	keys  map[string]string // by user

	firstSending, firstReceiving []time.Duration
	sending, receiving, idle     []time.Duration
	idleBytes                    int64 // the most that one sync took
}

// command returns a run of loam that has a home of its own, and nothing from this machine's environment but PATH.
func (t *team) command(user string, args ...string) *exec.Cmd {
	home := filepath.Join(t.dir, user)
	must.Do(os.MkdirAll(home, 0o700))
	cmd := exec.Command(t.binary, append(args, "--json")...)
	cmd.Dir = home
	cmd.Env = []string{"HOME=" + home, "LOAM_HOME=" + home, "LOAM_USER=" + user, "LOAM_EMBEDDER=none", "PATH=" + os.Getenv("PATH")}
	cmd.Stderr = os.Stderr
	return cmd
}

// A tally is what a sync says that it moved.
type tally struct{ Sent, Received int }

// sync times one user's sync, which must move what is expected.
func (t *team) sync(user string, want tally) time.Duration {
	cmd := t.command(user, "sync", "--yes", "--scope", scope, filepath.Join(t.dir, "folder"))
	if t.relay != nil {
		cmd = t.command(user, "sync", "--yes", "--server", t.relay.url())
		cmd.Env = append(cmd.Env, "LOAM_API_KEY="+t.keys[user])
	}
	start := time.Now()
	output := must.Get(cmd.Output())
	took := time.Since(start)
	var got tally
	must.Do(json.Unmarshal(output, &got))
	if got != want {
		panic(fmt.Sprintf("the sync of %s should have moved %+v, but says %.500s", user, want, output))
	}
	return took
}

var (
	ctx = context.Background()
	ana = memory.Caller{Tenant: "default", User: "ana", Agent: "bench"}
)

// write changes Ana's store.
func (t *team) write(change func(*loam.Engine)) {
	home := filepath.Join(t.dir, "ana")
	must.Do(os.MkdirAll(home, 0o700))
	engine := must.Get(loam.Open(ctx, filepath.Join(home, "loam.db"), loam.Options{}))
	change(engine)
	must.Do(engine.Close())
}

// drafts returns facts of twelve made-up words each.
func (t *team) drafts(count int) []loam.Draft {
	drafts := make([]loam.Draft, count)
	for i := range drafts {
		words := make([]string, 12)
		for w := range words {
			for range 3 {
				words[w] += string("bdfgklmnprstvz"[t.random.IntN(14)]) + string("aeiou"[t.random.IntN(5)])
			}
		}
		drafts[i] = loam.Draft{Scope: scope, Text: strings.Join(words, " ")}
	}
	return drafts
}

// fill gives Ana the first facts, and syncs until neither she nor Ben has anything to do.
func (t *team) fill() {
	log.Printf("filling the stores of %d facts", t.facts)
	t.random = rand.New(rand.NewPCG(1, 2))
	t.write(func(engine *loam.Engine) {
		for batch := range slices.Chunk(t.drafts(t.facts), 1000) {
			for _, remembered := range must.Get(engine.RememberAll(ctx, ana, batch)) {
				t.ids = append(t.ids, remembered.Memory.ID)
			}
		}
	})
	t.random.Shuffle(len(t.ids), func(i, j int) { t.ids[i], t.ids[j] = t.ids[j], t.ids[i] })
	t.firstSending = append(t.firstSending, t.sync("ana", tally{Sent: t.facts}))
	t.firstReceiving = append(t.firstReceiving, t.sync("ben", tally{Received: t.facts}))
	t.waitForFolder()
	t.sync("ana", tally{})
	t.sync("ben", tally{})
}

// waitForFolder lets a folder's times grow old enough to be trusted, as they are between people's syncs.
func (t *team) waitForFolder() {
	if t.relay == nil {
		time.Sleep(2100 * time.Millisecond)
	}
}

// measure makes ten changes, and times the syncs that carry them and one that has nothing to do.
func (t *team) measure(round int) {
	old := t.ids[round*factsPerRound:]
	t.write(func(engine *loam.Engine) {
		drafts := t.drafts(5)
		must.Get(engine.RememberAll(ctx, ana, drafts[1:]))
		must.Get(engine.Supersede(ctx, ana, old[0], loam.Revision{Text: drafts[0].Text})) // this changes two memories
		must.Get(engine.Set(ctx, ana, loam.Changes{AddTags: []string{"checked"}}, old[1], old[2]))
		must.Get(engine.Retract(ctx, ana, []string{old[3]}, "wrong"))
		must.Get(engine.MarkUsed(ctx, ana, old[4]))
	})
	t.sending = append(t.sending, t.sync("ana", tally{Sent: changesPerRound}))
	t.receiving = append(t.receiving, t.sync("ben", tally{Received: changesPerRound}))

	if t.relay != nil {
		t.relay.bytes.Store(0)
	}
	t.idle = append(t.idle, t.sync("ben", tally{}))
	if t.relay != nil {
		t.idleBytes = max(t.idleBytes, t.relay.bytes.Load())
	}
}
