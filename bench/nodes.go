package main

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/bench/internal/must"
	"github.com/loam-memory/loam/client"
	"github.com/loam-memory/loam/memory"
)

// idleTime is how long the nodes are left alone, to see what they ask of the database by themselves.
const idleTime = 10 * time.Second

// runNodes adds one node after another, and measures the processor time that they cost PostgreSQL.
// The nodes share one load, so what rises is the cost of each following the others' writes.
func (t *team) runNodes(most int) {
	stop := t.startDatabase()
	defer stop()
	url := t.schema("nodes")
	engine := must.Get(loam.Open(t.ctx, url, loam.Options{}))
	t.fill(engine, t.size, func(m *memory.Memory, i int) { m.Scope = fmt.Sprint("many/", i*manyScopes/t.size) })
	must.Get(engine.Upkeep(t.ctx, caller, loam.UpkeepOptions{}))
	must.Do(engine.Close())
	must.Get(t.conn.Exec(t.ctx, "VACUUM ANALYZE"))

	fmt.Printf("\nPostgreSQL's processor time, with %d memories in %d scopes\n\n", t.size, manyScopes)
	fmt.Println("| Nodes | For the last one to start | Idle, each second | For a recall | For a request, with one write in five |")
	fmt.Println("|---|---|---|---|---|")
	var nodes []*client.Client
	for range most {
		var node *client.Client
		var stopNode func()
		starting := t.databaseTime(func() { node, stopNode = t.startNode(url) })
		defer stopNode()
		nodes = append(nodes, node)
		perRequest := func(mixed bool) time.Duration {
			const clients = 8
			var times []time.Duration
			total := t.databaseTime(func() { times, _ = t.load(nodes, clients, true, mixed) })
			return total / time.Duration(len(times))
		}
		perRequest(false) // opens each node's connections
		idle := t.databaseTime(func() { time.Sleep(idleTime) }) / (idleTime / time.Second)
		reads, mixed := perRequest(false), perRequest(true)
		fmt.Printf("| %d | %s | %s | %s | %s |\n", len(nodes), duration(starting), duration(idle), duration(reads), duration(mixed))
	}
}

// databaseTime returns the processor time that PostgreSQL's processes use during do. It leaves out
// any that end meanwhile, which the connections in a node's pool do not.
func (t *team) databaseTime(do func()) (total time.Duration) {
	before := t.processTimes()
	do()
	for pid, after := range t.processTimes() {
		total += after - before[pid]
	}
	return total
}

// processTimes returns the processor time so far of each of PostgreSQL's processes, but for the benchmark's own.
func (t *team) processTimes() map[int]time.Duration {
	rows, _ := t.conn.Query(t.ctx, "SELECT pid FROM pg_stat_activity WHERE pid != pg_backend_pid()")
	times := map[int]time.Duration{}
	for _, pid := range must.Get(pgx.CollectRows(rows, pgx.RowTo[int])) {
		stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/schedstat", pid))
		if err == nil {
			times[pid] = time.Duration(must.Get(strconv.ParseInt(strings.Fields(string(stat))[0], 10, 64)))
		}
	}
	if len(times) == 0 {
		panic("cannot read PostgreSQL's processor time in /proc")
	}
	return times
}
