package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/bench/internal/must"
	"github.com/loam-memory/loam/client"
	"github.com/loam-memory/loam/internal/testkit/pgtest"
	"github.com/loam-memory/loam/memory"
	_ "github.com/loam-memory/loam/store/postgres"
)

// A team runs the measurements on PostgreSQL. It starts a server of its own, with fsync on.
type team struct {
	trial
	database *pgtest.Server
	conn     *pgx.Conn
}

const manyScopes = 100

func (t *team) startDatabase() (stop func()) {
	t.database = must.Get(pgtest.Launch("fsync=on", "shared_buffers=512MB"))
	t.conn = must.Get(pgx.Connect(t.ctx, t.database.URL))
	return func() {
		_ = t.conn.Close(t.ctx) // the server is about to stop
		t.database.Stop()
	}
}

func (t *team) run(users int) {
	stop := t.startDatabase()
	defer stop()

	url := t.schema("team")
	t.engine = must.Get(loam.Open(t.ctx, url, loam.Options{}))
	texts := t.fill(t.engine, t.size, func(*memory.Memory, int) {})
	t.fill(t.engine, t.size, func(m *memory.Memory, i int) { m.Scope = fmt.Sprint("many/", i*manyScopes/t.size) })
	t.measureSearch(texts)
	must.Do(t.engine.Close())
	t.measureHTTP(url)
	t.measureUsers(users)
}

func (t *team) schema(name string) (url string) {
	must.Get(t.conn.Exec(t.ctx, "CREATE SCHEMA "+name))
	return t.database.URL + "&pool_max_conns=8&search_path=" + name
}

// fill imports n memories, each adjusted first, and returns the first texts.
func (t *team) fill(engine *loam.Engine, n int, adjust func(*memory.Memory, int)) (texts []string) {
	r, w := io.Pipe()
	go func() {
		defer w.Close()
		for i := range n {
			m := t.corpus.next()
			adjust(&m, i)
			if i < t.size {
				texts = append(texts, m.Text)
			}
			must.Do(json.NewEncoder(w).Encode(m))
		}
	}()
	if done := must.Get(engine.Import(t.ctx, caller, r, loam.ImportOptions{})); done.Created < n*99/100 {
		panic(fmt.Sprintf("only %d of %d memories were stored", done.Created, n))
	}
	return texts
}

func (t *team) measureSearch(texts []string) {
	must.Get(t.conn.Exec(t.ctx, "CREATE TABLE notes (text text, words tsvector GENERATED ALWAYS AS (to_tsvector('english', text)) STORED)"))
	must.Get(t.conn.Exec(t.ctx, "INSERT INTO notes SELECT unnest($1::text[])", texts))
	must.Get(t.conn.Exec(t.ctx, "CREATE INDEX ON notes USING gin (words)"))
	must.Get(t.conn.Exec(t.ctx, "VACUUM ANALYZE"))
	var p pair
	for range 10 + t.queries {
		question, words := t.corpus.question()
		p.loam = append(p.loam, timed(func() {
			requireResults(t.engine.Recall(t.ctx, caller, loam.Query{Text: question, Filter: loam.Filter{Scope: scope}}))
		}))
		p.baseline = append(p.baseline, timed(func() {
			rows, _ := t.conn.Query(t.ctx, `SELECT text FROM notes WHERE words @@ websearch_to_tsquery('english', $1)
				ORDER BY ts_rank(words, websearch_to_tsquery('english', $1)) DESC LIMIT 10`, pgx.QueryExecModeExec, strings.Join(words, " or "))
			if len(must.Get(pgx.CollectRows(rows, pgx.RowTo[string]))) == 0 {
				panic("PostgreSQL found nothing for " + question)
			}
		}))
	}
	fmt.Printf("\n%d memories in one scope\n\n| Warm recall | Loam | PostgreSQL's search | Ratio |\n|---|---|---|---|\n", t.size)
	for _, at := range []int{50, 95} {
		mine, theirs := percentile(p.loam[10:], at), percentile(p.baseline[10:], at)
		fmt.Printf("| p%d | %s | %s | %.0f× faster |\n", at, duration(mine), duration(theirs), float64(theirs)/float64(mine))
	}
}

func requireResults(answer loam.Recalled, err error) {
	if len(must.Get(answer, err).Results) == 0 {
		panic("a recall found nothing")
	}
}

// command returns a loam command on the database at url.
func (t *team) command(url string, args ...string) *exec.Cmd {
	cmd := exec.Command(t.binary, append(args, "--json", "--store", url)...)
	cmd.Env, cmd.Stderr = []string{"LOAM_HOME=" + must.Get(os.MkdirTemp(t.dir, "")), "LOAM_LOG=warn"}, os.Stderr
	return cmd
}

// startNode starts a server with a home of its own, as on another machine, and has it load every index.
func (t *team) startNode(url string) (_ *client.Client, stop func()) {
	var made struct{ Key, URL string }
	must.Do(json.Unmarshal(must.Get(t.command(url, "keys", "create").Output()), &made))
	server := t.command(url, "serve", "--addr", "127.0.0.1:0", "--rate", "0")
	out := must.Get(server.StdoutPipe())
	must.Do(server.Start())
	must.Do(json.NewDecoder(out).Decode(&made))
	c := must.Get(client.New(made.URL, client.Options{APIKey: made.Key, RetryFor: -1}))
	must.Get(c.Stats(t.ctx, memory.Caller{}))
	return c, func() {
		_ = server.Process.Kill()
		_ = server.Wait() // it reports the kill
	}
}

func (t *team) measureHTTP(url string) {
	c, stop := t.startNode(url)
	defer stop()

	fmt.Printf("\n| Requests a second, and p99 | 1 client | 16 | 64 |\n|---|---|---|---|\n")
	for _, mix := range []struct {
		name        string
		many, mixed bool
	}{
		{"Reads, one scope", false, false},
		{"One write in five, one scope", false, true},
		{"Reads, 100 scopes", true, false},
		{"One write in five, 100 scopes", true, true},
	} {
		fmt.Printf("| %s |", mix.name)
		for _, clients := range []int{1, 16, 64} {
			times, took := t.load([]*client.Client{c}, clients, mix.many, mix.mixed)
			fmt.Printf(" %.0f, %s |", float64(len(times))/took.Seconds(), duration(percentile(times, 99)))
		}
		fmt.Println()
	}
}

// load makes ten requests for each query of the trial, to the nodes in turn. Any error stops the benchmark.
func (t *team) load(nodes []*client.Client, clients int, many, mixed bool) ([]time.Duration, time.Duration) {
	n := 10 * t.queries
	work := make(chan func(), n)
	times := make([]time.Duration, n)
	errs := make([]error, n)
	for i := range n {
		in, text := scope, t.corpus.text()
		if many {
			in = fmt.Sprint("many/", t.corpus.rand.IntN(manyScopes))
		}
		question, _ := t.corpus.question()
		c := nodes[i%len(nodes)]
		work <- func() {
			times[i] = timed(func() {
				if mixed && i%5 == 0 {
					_, errs[i] = c.Remember(t.ctx, memory.Caller{}, loam.Draft{Scope: in, Text: text})
				} else {
					_, errs[i] = c.Recall(t.ctx, memory.Caller{}, loam.Query{Text: question, Filter: loam.Filter{Scope: in}})
				}
			})
		}
	}
	close(work)
	took := timed(func() {
		var wg sync.WaitGroup
		for range clients {
			wg.Go(func() {
				for request := range work {
					request()
				}
			})
		}
		wg.Wait()
	})
	for _, err := range errs {
		must.Do(err)
	}
	return times, took
}

func (t *team) measureUsers(users int) {
	const each, limit = 100, 64 << 20
	user := func(i int) memory.Caller { return memory.Caller{Tenant: caller.Tenant, User: fmt.Sprint("user", i)} }
	crowdURL := t.schema("crowd")
	filler := must.Get(loam.Open(t.ctx, crowdURL, loam.Options{IndexMemory: limit}))
	alone := must.Get(loam.Open(t.ctx, t.schema("alone"), loam.Options{}))
	defer alone.Close()
	texts := t.fill(filler, users*each, func(m *memory.Memory, i int) {
		m.User = user(i / each).User
		m.Private = true
	})
	must.Do(filler.Close()) // an import leaves its indexes loaded, which would hide what recalls add to the heap
	crowd := must.Get(loam.Open(t.ctx, crowdURL, loam.Options{IndexMemory: limit}))
	defer crowd.Close()
	own := slices.Clone(texts[:each]) // the first user's
	t.fill(alone, each, func(m *memory.Memory, i int) {
		m.User = user(0).User
		m.Private = true
		m.Text = own[i]
	})
	t.corpus.texts = own
	t.corpus.asked = map[string]bool{}
	recall := func(engine *loam.Engine, i int, question string) time.Duration {
		return timed(func() {
			must.Get(engine.Recall(t.ctx, user(i), loam.Query{Text: question, Filter: loam.Filter{Scope: scope}}))
		})
	}

	cold := make([]time.Duration, users)
	before := liveHeap()
	var most int64
	for i := range users {
		cold[i] = recall(crowd, users-1-i, own[i%each])
		if i%(users/10+1) == 0 || i == users-1 {
			most = max(most, liveHeap()-before)
		}
	}
	var p pair
	for range t.queries {
		question, _ := t.corpus.question()
		p.loam = append(p.loam, recall(crowd, 0, question))
		p.baseline = append(p.baseline, recall(alone, 0, question))
	}
	mine, theirs := percentile(p.loam, 50), percentile(p.baseline, 50)
	fmt.Printf("\n| %d users of %d private memories | |\n|---|---|\n", users, each)
	fmt.Printf("| Live heap while each recalls in turn, under a cap of %d MiB | %.0f MiB at most |\n", limit>>20, float64(most)/(1<<20))
	fmt.Printf("| One user's warm recall, p50 | %s, or %.2f× that in a store of their own |\n",
		duration(mine), float64(mine)/float64(theirs))
	fmt.Printf("| A user's first recall, which builds their index, p50 | %s |\n", duration(percentile(cold, 50)))
}

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}
