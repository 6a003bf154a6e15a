package bert

import (
	"runtime"
	"sync/atomic"
	"time"
)

// A crew shares the steps of one pass through the model among its workers, of which the
// caller is the first.
type crew struct {
	workers []worker
	current atomic.Pointer[step]
}

// A step is n tasks. It counts them, so that a worker that comes too late for any is not waited for.
type step struct {
	n           int64
	task        func(w *worker, i int)
	taken, done atomic.Int64
}

// finish is the step that ends a pass.
var finish = new(step)

func startCrew(workers []worker) *crew {
	c := &crew{workers: workers}
	for i := 1; i < len(workers); i++ {
		go c.help(&workers[i])
	}
	return c
}

func (c *crew) stop() { c.current.Store(finish) }

// share returns once every task is done.
func (c *crew) share(n int, task func(w *worker, i int)) {
	s := &step{n: int64(n), task: task}
	c.current.Store(s)
	s.work(&c.workers[0])
	await(func() bool { return s.done.Load() == s.n })
}

func (c *crew) help(w *worker) {
	var last *step
	for {
		await(func() bool { return c.current.Load() != last })
		if last = c.current.Load(); last == finish {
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

// await stays awake at first: a step of a query takes little longer than waking a thread does.
func await(ready func() bool) {
	const awake = 300 * time.Microsecond
	for start := time.Now(); !ready(); {
		if time.Since(start) < awake {
			runtime.Gosched()
		} else {
			time.Sleep(awake / 4)
		}
	}
}
