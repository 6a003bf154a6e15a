package bpe

// A merger encodes words. It starts with a token for each byte, and joins the pair of neighbours with
// the lowest rank until no pair can be joined. A word of n bytes takes time in proportion to n log n.
type merger struct {
	pieces []piece
	queue  candidateQueue
}

// A piece is a token in a linked list. Its id is noID once it has been joined to the piece before.
type piece struct {
	id             int32
	previous, next int32 // positions; -1 at the ends
	rank, joined   int32 // of the merge with the next piece; joined is noID if there is none
}

func (m *merger) appendTokens(ids []int32, word string, byteIDs *[256]int32, merges mergeTable) []int32 {
	m.pieces = m.pieces[:0]
	for i := range len(word) {
		// As in the reference, a byte that the vocabulary lacks is left out.
		if id := byteIDs[word[i]]; id != noID {
			at := int32(len(m.pieces))
			m.pieces = append(m.pieces, piece{id: id, previous: at - 1, next: at + 1})
		}
	}
	if len(m.pieces) == 0 {
		return ids
	}
	m.pieces[len(m.pieces)-1].next = -1
	for at := range m.pieces {
		m.consider(int32(at), merges)
	}
	for len(m.queue) > 0 {
		rank, at := m.queue.pop()
		left := &m.pieces[at]
		if left.id == noID || left.joined == noID || left.rank != rank {
			continue // one of the pair has changed since it was queued
		}
		right := &m.pieces[left.next]
		left.id = left.joined
		left.next = right.next
		right.id = noID
		if left.next >= 0 {
			m.pieces[left.next].previous = at
		}
		m.consider(at, merges)
		if left.previous >= 0 {
			m.consider(left.previous, merges)
		}
	}
	for at := int32(0); at >= 0; at = m.pieces[at].next {
		ids = append(ids, m.pieces[at].id)
	}
	return ids
}

// consider queues the merge of a piece with the next one, if there is such a merge.
func (m *merger) consider(at int32, merges mergeTable) {
	p := &m.pieces[at]
	p.joined = noID
	if p.next >= 0 {
		p.rank, p.joined = merges.find(p.id, m.pieces[p.next].id)
	}
	if p.joined != noID {
		m.queue.push(p.rank, at)
	}
}

// A candidateQueue is a binary heap of merges, lowest rank first and then leftmost first.
// It does not use container/heap, which would allocate for each entry.
type candidateQueue []int64

func (q *candidateQueue) push(rank, at int32) {
	*q = append(*q, int64(rank)<<32|int64(at))
	heap := *q
	for child := len(heap) - 1; child > 0; {
		parent := (child - 1) / 2
		if heap[parent] <= heap[child] {
			break
		}
		heap[parent], heap[child] = heap[child], heap[parent]
		child = parent
	}
}

func (q *candidateQueue) pop() (rank, at int32) {
	heap := *q
	first, last := heap[0], len(heap)-1
	heap[0] = heap[last]
	*q = heap[:last]
	for parent, child := 0, 1; child < last; parent, child = child, 2*child+1 {
		if child+1 < last && heap[child+1] < heap[child] {
			child++
		}
		if heap[parent] <= heap[child] {
			break
		}
		heap[parent], heap[child] = heap[child], heap[parent]
	}
	return int32(first >> 32), int32(first)
}
