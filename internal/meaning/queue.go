package meaning

import (
	"container/list"
	"maps"
	"slices"
	"sync"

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
	scanned map[shard]scan
	watched map[string]bool // tenants, and whether each has been scanned
	wake    chan struct{}
}

type waiting struct {
	seqs []int64 // in order
	turn *list.Element
}

type scan struct {
	space string
	store.Position
}

func newQueue() queue {
	return queue{waiting: map[shard]*waiting{}, scanned: map[shard]scan{}, watched: map[string]bool{}, wake: make(chan struct{}, 1)}
}

// add queues memories, and gives their shard the next turn, or else the last.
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

// take removes up to n memories from the next shard of a tenant, or with none named, of any.
func (q *queue) take(tenant string, n int) (shard, []int64) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for turn := q.turns.Front(); turn != nil; turn = turn.Next() {
		s := turn.Value.(shard)
		if tenant != "" && s.tenant != tenant {
			continue
		}
		w := q.waiting[s]
		left := max(0, len(w.seqs)-n)
		seqs := slices.Clone(w.seqs[left:])
		if w.seqs = w.seqs[:left]; left > 0 {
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

// setScan records a scan. The zero one has the shard searched again from the start.
func (q *queue) setScan(s shard, to scan) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.scanned[s] = to
}

// keepScans forgets the tenant's other shards: each session's working memory is one, and ends.
func (q *queue) keepScans(tenant string, heads []store.Head) {
	exists := make(map[store.Shard]bool, len(heads))
	for _, h := range heads {
		exists[h.Shard] = true
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	maps.DeleteFunc(q.scanned, func(s shard, _ scan) bool { return s.tenant == tenant && !exists[s.Shard] })
}

// forgetScans has every shard searched again from the start.
func (q *queue) forgetScans() {
	q.mu.Lock()
	defer q.mu.Unlock()
	clear(q.scanned)
}

// due returns the watched tenants that have never been scanned, or all of them.
func (q *queue) due(all bool) (tenants []string) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for tenant, scanned := range q.watched {
		if all || !scanned {
			tenants, q.watched[tenant] = append(tenants, tenant), true
		}
	}
	return tenants
}

func (q *queue) signal() {
	select {
	case q.wake <- struct{}{}:
	default:
	}
}
