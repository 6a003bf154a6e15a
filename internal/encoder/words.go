package encoder

import (
	"unsafe"

	"github.com/loam-memory/loam/internal/encoder/simd"
	"github.com/loam-memory/loam/memory"
)

// wordGroup is how many values of a word's vector share a scale. The commonest tokens have a
// few huge values, and one scale for the whole vector would round the rest too coarsely.
const wordGroup = 16

var errDamagedWord = memory.Errorf(memory.ErrUnavailable,
	"the packed copy of the model's weights is damaged; it is made again when the model is next opened")

// A wordTable holds a vector for each token id.
type wordTable struct {
	width     int
	values    []int8
	scales    []float32
	checksums []uint32 // of each word, or nil if the header's checksum covers the table
}

func (l *layout) wordTable(name string, words, width int) wordTable {
	t := wordTable{width: width, values: take[int8](l, words, width), scales: take[float32](l, words, width/wordGroup)}
	l.readRows(name, words, width, func(id int, row []float32) {
		values, scales := t.word(id)
		for i := range scales {
			scales[i] = simd.Round(values[i*wordGroup:], row[i*wordGroup:][:wordGroup])
		}
	})
	return t
}

// largeWordTable lays out a table that would take too long to check on every load. Each word is
// checked when it is used instead, so the others are never read from disk. It must be the last part.
func (l *layout) largeWordTable(name string, words, width int) wordTable {
	start := l.size
	t := l.wordTable(name, words, width)
	t.checksums = take[uint32](l, words, 1)
	l.unchecked = l.size - start
	if l.writing() {
		for id := range t.checksums {
			t.checksums[id] = t.checksum(id)
		}
	}
	return t
}

func (t *wordTable) word(id int) (values []int8, scales []float32) {
	groups := t.width / wordGroup
	return t.values[id*t.width:][:t.width], t.scales[id*groups:][:groups]
}

func (t *wordTable) checksum(id int) uint32 {
	values, scales := t.word(id)
	return updateCRC(updateCRC(0, asBytes(values)), asBytes(scales))
}

// addTo adds a token's vector to row.
func (t *wordTable) addTo(row []float32, id int32) error {
	if t.checksums != nil && t.checksums[id] != t.checksum(int(id)) {
		return errDamagedWord
	}
	values, scales := t.word(int(id))
	for i, v := range values {
		row[i] += float32(v) * scales[i/wordGroup]
	}
	return nil
}

func asBytes[T int8 | float32](s []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(&s[0])), len(s)*int(unsafe.Sizeof(s[0])))
}
