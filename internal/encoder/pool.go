package encoder

import (
	"runtime"
	"sync/atomic"
	"time"

	"github.com/loam-memory/loam/internal/encoder/simd"
)

// A workerPool divides each step of a forward pass among its workers. The calling goroutine is the
// first worker.
type workerPool struct {
	workers []worker
	current atomic.Pointer[step]
}

// A step is a set of n tasks. It is complete when its tasks are done, so nothing waits for a worker
// that arrives after the last task was taken.
type step struct {
	n           int64
	task        func(w *worker, i int)
	taken, done atomic.Int64
}

// stopStep tells the workers to exit.
var stopStep = new(step)

func startWorkerPool(workers []worker) *workerPool {
	p := &workerPool{workers: workers}
	for i := 1; i < len(workers); i++ {
		go p.serve(&workers[i])
	}
	return p
}

func (p *workerPool) stop() { p.current.Store(stopStep) }

// run calls task for each i below n, on any of the workers, and returns once every call is done.
func (p *workerPool) run(n int, task func(w *worker, i int)) {
	s := &step{n: int64(n), task: task}
	p.current.Store(s)
	s.work(&p.workers[0])
	await(func() bool { return s.done.Load() == s.n })
}

// runBlocks divides rows among the workers, in blocks of whole tiles.
func (p *workerPool) runBlocks(rows int, task func(w *worker, from, to int)) {
	share := roundUp(rows, len(p.workers)) / len(p.workers)
	block := min(blockRows, roundUp(share, simd.Rows))
	p.run(roundUp(rows, block)/block, func(w *worker, i int) { task(w, i*block, min((i+1)*block, rows)) })
}

func (p *workerPool) serve(w *worker) {
	var last *step
	for {
		await(func() bool { return p.current.Load() != last })
		last = p.current.Load()
		if last == stopStep {
			return
		}
		last.work(w)
	}
}

func (s *step) work(w *worker) {
	for i := s.taken.Add(1) - 1; i < s.n; i = s.taken.Add(1) - 1 {
		s.task(w, int(i))
		s.done.Add(1)
	}
}

// await returns once ready is true. It spins before it starts to sleep, because a step of a query
// takes little longer than waking a thread does.
func await(ready func() bool) {
	const spinTime = 300 * time.Microsecond
	for start := time.Now(); !ready(); {
		if time.Since(start) < spinTime {
			runtime.Gosched()
		} else {
			time.Sleep(spinTime / 4)
		}
	}
}
