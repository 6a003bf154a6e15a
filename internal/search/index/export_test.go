package index

import (
	"bytes"
	"encoding/binary"

	"github.com/loam-memory/loam/store"
)

// File returns the cache file of an index of the root key, less its checksum.
func (x *Index) File() []byte {
	var file bytes.Buffer
	x.dict.freeze()
	_ = x.write(&file, key{})
	return file.Bytes()[:file.Len()-4]
}

// FromFile gives a file a valid checksum, and reads it.
func FromFile(file []byte) (*Index, error) {
	sum := newChecksum()
	sum.Write(file)
	file = binary.LittleEndian.AppendUint32(bytes.Clone(file), sum.Sum32())
	return read(bytes.NewReader(file), int64(len(file)), key{})
}

// Extend indexes records as if they came after all that x holds.
func (x *Index) Extend(records ...*store.Record) {
	w := newWriter(&x.dict)
	for _, r := range records {
		x.update(x.add(w, r), r)
	}
}

var New = newIndex
