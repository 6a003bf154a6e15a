package loam

import (
	"maps"
	"sync"
	"sync/atomic"
)

// An importIndexer indexes what an import has committed so far, while the import goes on.
type importIndexer struct {
	writer  *lineWriter
	running sync.WaitGroup
	busy    atomic.Bool
}

// follow starts a round of indexing. It must be called between commits.
//
// If the last round has outlasted a commit, follow waits for it and starts none. SQLite cannot
// reuse its WAL while rounds overlap every commit's end, since each of them holds a snapshot.
func (x *importIndexer) follow() {
	if x.busy.Load() || x.writer.opts.DryRun {
		x.wait()
		return
	}
	growth := maps.Clone(x.writer.growth)
	x.busy.Store(true)
	x.running.Go(func() {
		defer x.busy.Store(false)
		x.writer.WarmIndexes(growth)
	})
}

func (x *importIndexer) wait() { x.running.Wait() }
