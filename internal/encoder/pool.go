package encoder

import (
	"runtime"
	"sync/atomic"
	"time"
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
	c := &workerPool{workers: workers}
	for i := 1; i < len(workers); i++ {
		go c.serve(&workers[i])
	}
	return c
}

func (c *workerPool) stop() { c.current.Store(stopStep) }

// run calls task for each i below n, on any of the workers, and returns once every call is done.
func (c *workerPool) run(n int, task func(w *worker, i int)) {
	s := &step{n: int64(n), task: task}
	c.current.Store(s)
	s.work(&c.workers[0])
	await(func() bool { return s.done.Load() == s.n })
}

func (c *workerPool) serve(w *worker) {
	var last *step
	for {
		await(func() bool { return c.current.Load() != last })
		last = c.current.Load()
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
