package meaning

import (
	"container/list"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/loam-memory/loam/store"
)

type shard struct {
	tenant string
	store.Shard
}

// A queue is the part of the backlog that this process knows of. It is only a hint:
// the store is asked again before anything is embedded.
//
// Shards take turns, and in each the newest memories go first, so that a large
// import does not hold up what is written after it.
type queue struct {
	mu      sync.Mutex
	turns   list.List // of shard
	waiting map[shard]*waiting
	// scanned is how far each shard has been searched for memories without a vector.
	scanned   map[shard]scan
	scanTimes map[string]scanTimes // by tenant
}

// scanTimes holds when a tenant was last scanned, and when it was last scanned from the start.
type scanTimes struct{ last, lastFull time.Time }

// waiting holds the queued memories of one shard.
type waiting struct {
	seqs []int64 // in order
	turn *list.Element
}

// A scan is the position up to which a shard has been searched for memories with no vector in a space.
type scan struct {
	space string
	store.Position
}

func newQueue() queue {
	return queue{waiting: map[shard]*waiting{}, scanned: map[shard]scan{}, scanTimes: map[string]scanTimes{}}
}

// add queues memories. If next is set, their shard gets the next turn. Otherwise it keeps its
// place, or joins the back of the queue.
func (q *queue) add(s shard, seqs []int64, next bool) {
	if len(seqs) == 0 {
		return
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	w := q.waiting[s]
	if w == nil {
		w = &waiting{turn: q.turns.PushBack(s)}
		q.waiting[s] = w
	}
	if next {
		q.turns.MoveToFront(w.turn)
	}
	from, _ := slices.BinarySearch(w.seqs, slices.Min(seqs))
	w.seqs = append(w.seqs, seqs...)
	slices.Sort(w.seqs[from:])
	w.seqs = w.seqs[:from+len(slices.Compact(w.seqs[from:]))]
}

// take removes up to n memories from a tenant's next shard.
func (q *queue) take(tenant string, n int) (shard, []int64) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for turn := q.turns.Front(); turn != nil; turn = turn.Next() {
		s := turn.Value.(shard)
		if s.tenant != tenant {
			continue
		}
		w := q.waiting[s]
		left := max(0, len(w.seqs)-n)
		seqs := slices.Clone(w.seqs[left:])
		w.seqs = w.seqs[:left]
		if left > 0 {
			q.turns.MoveToBack(turn)
		} else {
			q.turns.Remove(turn)
			delete(q.waiting, s)
		}
		return s, seqs
	}
	return shard{}, nil
}

func (q *queue) len(tenant string) (n int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for s, w := range q.waiting {
		if s.tenant == tenant {
			n += len(w.seqs)
		}
	}
	return n
}

func (q *queue) lastScan(s shard) scan {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.scanned[s]
}

// setScan records how far a shard has been scanned. The zero scan makes the next one start from the
// beginning.
func (q *queue) setScan(s shard, to scan) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.scanned[s] = to
}

// keepScans forgets the scans of the tenant's shards that are not in heads. Each session's working
// memory is a short-lived shard, so the map would otherwise keep growing.
func (q *queue) keepScans(tenant string, heads []store.Head) {
	exists := make(map[store.Shard]bool, len(heads))
	for _, h := range heads {
		exists[h.Shard] = true
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	maps.DeleteFunc(q.scanned, func(s shard, _ scan) bool { return s.tenant == tenant && !exists[s.Shard] })
}

// forgetScans has each of a tenant's shards searched again from the start.
func (q *queue) forgetScans(tenant string) { q.keepScans(tenant, nil) }

// startScan reports whether a tenant is due to be scanned, and notes that it has been. Once an
// hour the scan starts over, which gives the memories that the embedder failed on another chance.
func (q *queue) startScan(tenant string, now time.Time) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	r := q.scanTimes[tenant]
	if now.Sub(r.last) < Poll {
		return false
	}
	r.last = now
	if now.Sub(r.lastFull) >= time.Hour {
		r.lastFull = now
		maps.DeleteFunc(q.scanned, func(s shard, _ scan) bool { return s.tenant == tenant })
	}
	q.scanTimes[tenant] = r
	return true
}
