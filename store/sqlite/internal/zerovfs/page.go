package zerovfs

import "encoding/binary"

// MaxPages is the most pages that a database may have. An overflow page and a trunk of the
// freelist begin with a page number. Up to this one its first byte is 0 or 1, so neither can
// be taken for a b-tree page, which begins with its type.
const MaxPages = 1<<25 - 1

// The types of b-tree page that hold columns, from https://sqlite.org/fileformat2.html#b_tree_pages.
// The interior pages of a table hold only rowids, and page 1 only the schema.
const (
	indexInterior = 2
	indexLeaf     = 10
	tableLeaf     = 13
)

// unallocated returns the part of a b-tree page between its cell pointers and its cells.
// It returns nil for any other page, and for one whose header disagrees with its pointers:
// what a damaged page calls unallocated may be rows.
func unallocated(page []byte) []byte {
	uint16At := func(offset int) int { return int(binary.BigEndian.Uint16(page[offset:])) }
	cells := uint16At(3)
	var pointers int
	switch {
	case page[0] == tableLeaf, page[0] == indexLeaf:
		pointers = 8
	case page[0] == indexInterior && cells > 0: // with none, it is a pointer map of auto_vacuum
		pointers = 12
	default:
		return nil
	}
	start, end := pointers+2*cells, uint16At(5)
	if end == 0 {
		end = 1 << 16
	}
	if start > end || end > len(page) {
		return nil
	}
	if freeblock := uint16At(1); freeblock != 0 && freeblock < end {
		return nil
	}
	for pointer := pointers; pointer < start; pointer += 2 {
		if uint16At(pointer) < end {
			return nil
		}
	}
	return page[start:end]
}

// isPage reports whether a write of size bytes at offset can be one whole page.
func isPage(size int32, offset int64) bool {
	return size >= 512 && size&(size-1) == 0 && offset%int64(size) == 0
}
