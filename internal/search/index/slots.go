package index

import "math/bits"

// A query looks each of its terms up in every segment. A binary search would wait for memory at each
// step, so a dictionary also has a hash table of its frozen entries, with linear probing.

// mostProbes bounds the cost of terms that collide. One that finds no free slot is left to the binary search.
const mostProbes = 16

// hashOf is FNV-1a. Slots are saved, so a term's hash must be the same in every process.
func hashOf(term string) uint32 {
	hash := uint32(2166136261)
	for i := range len(term) {
		hash = (hash ^ uint32(term[i])) * 16777619
	}
	return hash ^ hash>>16
}

// fillSlots makes the hash table. At most half of its slots are used.
func (d *dictionary) fillSlots() {
	d.slots = make([]uint32, 2<<bits.Len(uint(len(d.entries))))
	mask := uint32(len(d.slots) - 1)
	for i := range d.entries {
		term, _ := d.at(i)
		hash := hashOf(term)
		for probe := range uint32(mostProbes) {
			if slot := &d.slots[(hash+probe)&mask]; *slot == 0 {
				*slot = uint32(i + 1)
				break
			}
		}
	}
}

// find returns the frozen entry of a term.
func (d *dictionary) find(term string) (int, bool) {
	hash, mask := hashOf(term), uint32(len(d.slots)-1)
	for probe := range uint32(min(len(d.slots), mostProbes)) {
		i := int(d.slots[(hash+probe)&mask]) - 1
		if i < 0 || i >= len(d.entries) {
			return 0, false
		}
		if found, _ := d.at(i); found == term {
			return i, true
		}
	}
	return d.search(term)
}
