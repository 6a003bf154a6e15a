package zerovfs

import (
	"bytes"
	"encoding/binary"
	"testing"
)

func FuzzZeroingKeepsThePointersAndEveryCell(f *testing.F) {
	f.Add([]byte{tableLeaf, 0, 0, 0, 2, 1, 0, 0, 1, 0, 1, 128}, uint8(0))
	f.Add([]byte{indexInterior, 1, 64, 0, 1, 1, 0, 0, 0, 0, 0, 9, 1, 0}, uint8(3))
	f.Add([]byte{indexLeaf, 0, 0, 0, 0, 0, 0, 0}, uint8(7))
	f.Add([]byte{tableLeaf, 0, 0, 255, 255, 0, 0, 0}, uint8(7))
	f.Fuzz(func(t *testing.T, start []byte, shift uint8) {
		page := bytes.Repeat([]byte{0xff}, 512<<(shift%8))
		copy(page, start)
		before := bytes.Clone(page)
		gap := unallocated(page)
		if len(gap) == 0 {
			return
		}
		clear(gap)

		header, isBTree := map[byte]int{tableLeaf: 8, indexLeaf: 8, indexInterior: 12}[before[0]]
		cells := int(binary.BigEndian.Uint16(before[3:]))
		if !isBTree || !bytes.Equal(page[:header+2*cells], before[:header+2*cells]) {
			t.Fatal("the header or the pointers were zeroed")
		}
		lowest := len(page)
		if freeblock := int(binary.BigEndian.Uint16(before[1:])); freeblock != 0 {
			lowest = min(lowest, freeblock)
		}
		for cell := range cells {
			lowest = min(lowest, int(binary.BigEndian.Uint16(before[header+2*cell:])))
		}
		if !bytes.Equal(page[lowest:], before[lowest:]) {
			t.Fatalf("something was zeroed after the first cell or freeblock, at %d", lowest)
		}
	})
}
