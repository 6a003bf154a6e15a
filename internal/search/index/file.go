package index

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"hash"
	"hash/crc32"
	"io"
	"runtime"
	"unsafe"

	"github.com/loam-memory/loam/internal/search/vector"
	"github.com/loam-memory/loam/store"
)

// An index file is a header's length, the header as JSON, the tables as they lie
// in memory, and a CRC-32C of all that. It is a cache: a file in any other format
// is not converted, but dropped.
//
// Raise the format with any change to the tables, or to the terms, dates or traits
// that a memory yields.
const format = "loam index 10 " + runtime.GOARCH

type header struct {
	Format string
	Tenant string
	Head   store.Head
	Totals Totals
	Model  string
	// Lengths is the number of elements in each table.
	Lengths []int64
}

var errDamaged = errors.New("damaged, or from another version")

// A table is a slice of pointer-free elements, seen as bytes.
type table interface {
	bytes() []byte
	elementSize() int64
	held() int64 // the bytes allocated, including spare capacity
	allocate(n int64)
}

type tableOf[T any] struct{ s *[]T }

func (t tableOf[T]) elementSize() int64 { return int64(unsafe.Sizeof(*new(T))) }

func (t tableOf[T]) held() int64 { return int64(cap(*t.s)) * t.elementSize() }

func (t tableOf[T]) bytes() []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(*t.s))), int64(len(*t.s))*t.elementSize())
}

// allocate leaves room, so that catching up does not copy the table.
func (t tableOf[T]) allocate(n int64) { *t.s = make([]T, n, n+n/128+512) }

func (x *Index) tables() []table {
	return []table{
		tableOf[Doc]{&x.Docs}, tableOf[Mark]{&x.Marks}, tableOf[Detail]{&x.Details},
		tableOf[Session]{&x.Sessions}, tableOf[Mention]{&x.Mentions}, tableOf[lifecycle]{&x.lifecycles}, tableOf[phase]{&x.phases},
		tableOf[int8]{&x.Vectors.Values}, tableOf[vector.Row]{&x.Vectors.Rows}, tableOf[float32]{(*[]float32)(&x.Source.Centre)},
		tableOf[span]{&x.metadata.spans}, tableOf[Fingerprint]{&x.metadata.prints},
		tableOf[int64]{&x.damaged},
		tableOf[entry]{&x.dict.entries}, tableOf[byte]{&x.dict.terms}, tableOf[byte]{&x.dict.postings},
	}
}

func newChecksum() hash.Hash32 { return crc32.New(crc32.MakeTable(crc32.Castagnoli)) }

// write writes x, whose dictionary must be frozen.
func (x *Index) write(w io.Writer, k key) error {
	h := header{Format: format, Tenant: k.tenant, Head: store.Head{Shard: k.shard, Position: x.Position}, Totals: x.Totals, Model: x.Source.Name}
	parts := make([][]byte, 2)
	for _, t := range x.tables() {
		h.Lengths = append(h.Lengths, int64(len(t.bytes()))/t.elementSize())
		parts = append(parts, t.bytes())
	}
	var err error
	if parts[1], err = json.Marshal(h); err != nil {
		return err
	}
	parts[0] = binary.LittleEndian.AppendUint32(nil, uint32(len(parts[1])))
	sum := newChecksum()
	for _, part := range parts {
		if _, err := io.MultiWriter(w, sum).Write(part); err != nil {
			return err
		}
	}
	return binary.Write(w, binary.LittleEndian, sum.Sum32())
}

func readHeader(r io.Reader) (h header, err error) {
	const maxHeader = 1 << 15
	var n uint32
	if binary.Read(r, binary.LittleEndian, &n) != nil || n > maxHeader {
		return h, errDamaged
	}
	data := make([]byte, n)
	if _, err := io.ReadFull(r, data); err != nil || json.Unmarshal(data, &h) != nil || h.Format != format {
		return h, errDamaged
	}
	return h, nil
}

// read reads a file of the given size, which must hold the index of k.
func read(file io.Reader, size int64, k key) (*Index, error) {
	sum := newChecksum()
	r := io.TeeReader(file, sum)
	h, err := readHeader(r)
	x := &Index{Position: h.Head.Position, Totals: h.Totals, Source: vector.Source{Name: h.Model}}
	tables := x.tables()
	if err != nil || (key{h.Tenant, h.Head.Shard}) != k || len(h.Lengths) != len(tables) {
		return nil, errDamaged
	}
	for i, t := range tables {
		if h.Lengths[i] < 0 || h.Lengths[i] > size/t.elementSize() {
			return nil, errDamaged
		}
		size -= h.Lengths[i] * t.elementSize()
		t.allocate(h.Lengths[i])
		if _, err := io.ReadFull(r, t.bytes()); err != nil {
			return nil, errDamaged
		}
	}
	var want uint32
	if binary.Read(file, binary.LittleEndian, &want) != nil || want != sum.Sum32() || !x.valid() {
		return nil, errDamaged
	}
	return x, nil
}
