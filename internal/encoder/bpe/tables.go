package bpe

import (
	"cmp"
	"encoding/binary"
	"slices"
	"sort"
)

const noID = -1

// An array is 32-bit numbers, in the form that they have in the cache file.
type array []byte

func (a array) len() int               { return len(a) / 4 }
func (a array) at(i int) int32         { return int32(binary.LittleEndian.Uint32(a[4*i:])) }
func (a array) set(i int, value int32) { binary.LittleEndian.PutUint32(a[4*i:], uint32(value)) }

func (a *array) add(value int32) { *a = binary.LittleEndian.AppendUint32(*a, uint32(value)) }

// A vocabulary is a hash table from a token's bytes to its id.
type vocabulary struct {
	slots  array  // one more than an id, or 0 if free; a collision takes the next free slot
	starts array  // by id, where the token starts in text; one more entry ends the last token
	text   []byte // all the tokens, in order of id
}

// newVocabulary takes tokens by id. An id that is not in use has "".
func newVocabulary(tokens []string) vocabulary {
	v := vocabulary{slots: make(array, 4*(2*len(tokens)+1))}
	v.starts.add(0)
	for id, token := range tokens {
		v.text = append(v.text, token...)
		v.starts.add(int32(len(v.text)))
		if token != "" {
			v.slots.set(v.slotOf(token), int32(id)+1)
		}
	}
	return v
}

// find returns the id of token, or noID.
func (v vocabulary) find(token string) int32 { return v.slots.at(v.slotOf(token)) - 1 }

// slotOf returns the slot that holds token, or the free one where it belongs.
func (v vocabulary) slotOf(token string) int {
	hash := uint32(2166136261) // FNV-1a, which is the same in every process
	for i := range len(token) {
		hash = (hash ^ uint32(token[i])) * 16777619
	}
	for slot := int(hash % uint32(v.slots.len())); ; slot = (slot + 1) % v.slots.len() {
		id := int(v.slots.at(slot)) - 1
		if id == noID || string(v.text[v.starts.at(id):v.starts.at(id+1)]) == token {
			return slot
		}
	}
}

// A merge joins two tokens into a third. One with a lower rank is made first.
type merge struct{ left, right, rank, joined int32 }

// A mergeTable holds merges in order of their left token, and then their right.
type mergeTable struct {
	starts   array // by left id, the position of its first merge; one more entry ends the last
	rights   array
	outcomes array // the rank and the joined id of each
}

func newMergeTable(merges []merge, idCount int) mergeTable {
	// If a pair is listed twice, the reference keeps the later one, so that is sorted first.
	slices.SortFunc(merges, func(a, b merge) int {
		return cmp.Or(cmp.Compare(a.left, b.left), cmp.Compare(a.right, b.right), cmp.Compare(b.rank, a.rank))
	})
	var t mergeTable
	for id := range int32(idCount + 1) {
		t.starts.add(int32(t.rights.len()))
		for ; len(merges) > 0 && merges[0].left == id; merges = merges[1:] {
			t.rights.add(merges[0].right)
			t.outcomes.add(merges[0].rank)
			t.outcomes.add(merges[0].joined)
		}
	}
	return t
}

// find returns the merge of two tokens. If there is none, joined is noID.
func (t mergeTable) find(left, right int32) (rank, joined int32) {
	start, end := int(t.starts.at(int(left))), int(t.starts.at(int(left)+1))
	at := start + sort.Search(end-start, func(i int) bool { return t.rights.at(start+i) >= right })
	if at == end || t.rights.at(at) != right {
		return 0, noID
	}
	return t.outcomes.at(2 * at), t.outcomes.at(2*at + 1)
}
