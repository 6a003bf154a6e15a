package coverage

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"hash/crc32"
	"maps"
	"os"
	"slices"

	"github.com/zeebo/blake3"

	"github.com/loam-memory/loam/internal/cachefile"
)

// A cache holds encoded vectors. A text that the model refused has an empty entry.
//
// Its file is cacheMagic, then for each vector its key, length and bytes, then a CRC-32.
type cache map[key][]byte

const cacheMagic = "loam coverage 1\n"

// A key stands for a text and the model that read it.
type key [16]byte

func keyOf(model, text string) key {
	sum := blake3.Sum256([]byte(model + "\x00" + text))
	return key(sum[:])
}

// loadCache returns an empty cache if the file is missing or damaged.
func loadCache(path string) cache {
	data, err := os.ReadFile(path)
	end := len(data) - crc32.Size
	if err != nil || end < 0 || crc32.ChecksumIEEE(data[:end]) != binary.LittleEndian.Uint32(data[end:]) {
		return cache{}
	}
	const head = len(key{}) + 2
	c, dims := cache{}, 0
	data, ok := bytes.CutPrefix(data[:end], []byte(cacheMagic))
	for ok && len(data) >= head {
		size := head + int(binary.LittleEndian.Uint16(data[len(key{}):]))
		if size > len(data) {
			return cache{}
		}
		encoded := data[head:size]
		if n := len(encoded) - 2; n > 0 && n == cmp.Or(dims, n) && n == int(binary.LittleEndian.Uint16(encoded)) {
			dims = n
		} else if len(encoded) > 0 {
			return cache{}
		}
		c[key(data)] = encoded
		data = data[size:]
	}
	return c
}

func (c cache) save(path string) error {
	data := []byte(cacheMagic)
	for _, k := range slices.SortedFunc(maps.Keys(c), func(a, b key) int { return bytes.Compare(a[:], b[:]) }) {
		data = binary.LittleEndian.AppendUint16(append(data, k[:]...), uint16(len(c[k])))
		data = append(data, c[k]...)
	}
	return cachefile.Write(path, binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data)))
}
