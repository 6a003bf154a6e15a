package server

import (
	"slices"
	"sync"
)

// maxSpooledBytes is the limit on all of a node's spool files.
const maxSpooledBytes = 1 << 30

// A spoolDisk bounds the files of a node's spools. Nobody waits for it: when it is full, it drops the
// oldest spool of the tenant that holds the most. So a client that stalls loses its own request first.
type spoolDisk struct {
	// isWritable is false if the node cannot make temporary files. Requests then hold their places while they wait for clients.
	isWritable bool

	mu    sync.Mutex
	limit int
	order []*spool // oldest first
	sizes map[*spool]int
	total int
}

func newSpoolDisk() *spoolDisk {
	trial, err := newScratchFile()
	if err == nil {
		trial.delete()
	}
	return &spoolDisk{isWritable: err == nil, limit: maxSpooledBytes, sizes: map[*spool]int{}}
}

func (d *spoolDisk) add(s *spool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.order = append(d.order, s)
	d.sizes[s] = 0
}

// charge counts bytes that s is about to write, and drops spools until they fit. It may drop s itself.
func (d *spoolDisk) charge(s *spool, size int) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if _, present := d.sizes[s]; !present {
		return
	}
	d.sizes[s] += size
	d.total += size
	for d.total > d.limit {
		dropped := d.nextToDrop()
		d.removeLocked(dropped)
		dropped.interrupt()
	}
}

func (d *spoolDisk) nextToDrop() *spool {
	byTenant := map[string]int{}
	for s, size := range d.sizes {
		byTenant[s.tenant] += size
	}
	chosen := d.order[0]
	for _, s := range d.order {
		if byTenant[s.tenant] > byTenant[chosen.tenant] {
			chosen = s
		}
	}
	return chosen
}

// remove deletes a spool's file, and reports whether it was still there.
func (d *spoolDisk) remove(s *spool) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.removeLocked(s)
}

func (d *spoolDisk) removeLocked(s *spool) bool {
	i := slices.Index(d.order, s)
	if i < 0 {
		return false
	}
	d.order = slices.Delete(d.order, i, i+1)
	d.total -= d.sizes[s]
	delete(d.sizes, s)
	s.tail.delete()
	return true
}
