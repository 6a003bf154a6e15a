package index

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"runtime"

	"github.com/loam-memory/loam/internal/search/vector"
	"github.com/loam-memory/loam/store"
)

// A saved index is a file for each segment, and a manifest that lists them. A manifest is a header's length,
// the header as JSON, the tables that belong to no segment, and a CRC-32C of all that. It is a cache: an index
// in any other format is not converted, but dropped.
//
// Raise the format with any change to the tables, or to the terms, dates or traits
// that a memory yields.
const format = "loam index 22 " + runtime.GOARCH

type header struct {
	Format   string
	Tenant   string
	Head     store.Head
	Totals   Totals
	Model    string
	Segments []*segmentFile
	// Lengths is the number of elements in each table.
	Lengths []int64
}

func (h header) key() key { return key{h.Tenant, h.Head.Shard} }

var errDamaged = errors.New("damaged, or from another version")

// manifestTables returns the tables that are saved in the manifest.
func (x *Index) manifestTables() []table {
	return []table{tableOf[Session]{&x.Sessions}, tableOf[float32]{(*[]float32)(&x.Source.Centre)}, tableOf[int64]{&x.damaged}}
}

// docTables returns the tables that have a row for each doc. Each segment's file starts with its part of them.
func (x *Index) docTables() []table {
	return []table{tableOf[Doc]{&x.Docs}, tableOf[Mark]{&x.Marks}, tableOf[Detail]{&x.Details}}
}

// tables returns the rest of the tables in a segment's file.
func (g *Segment) tables() []table {
	return []table{
		tableOf[Mention]{&g.mentions}, tableOf[lifecycle]{&g.lifecycles}, tableOf[phase]{&g.phases}, tableOf[uint32]{&g.digests},
		tableOf[span]{&g.metadata.spans}, tableOf[Fingerprint]{&g.metadata.prints},
		tableOf[entry]{&g.names.entries}, tableOf[byte]{&g.names.terms}, tableOf[byte]{&g.names.postings},
		tableOf[entry]{&g.dict.entries}, tableOf[byte]{&g.dict.terms}, tableOf[byte]{&g.dict.postings},
		tableOf[uint32]{&g.names.slots}, tableOf[uint32]{&g.dict.slots},
		tableOf[int8]{&g.Vectors.Values}, tableOf[vector.Row]{&g.Vectors.Rows},
		tableOf[byte]{&g.Vectors.Codes}, tableOf[uint32]{&g.vectorEnds},
	}
}

// manifest returns the manifest of x, whose segments must all be saved.
func (x *Index) manifest(k key) ([]byte, error) {
	h := header{
		Format: format, Tenant: k.tenant, Head: store.Head{Shard: k.shard, Position: x.Position},
		Totals: x.Totals, Model: x.Source.Name, Lengths: lengthsOf(x.manifestTables()),
	}
	for _, g := range x.Segments {
		h.Segments = append(h.Segments, g.saved)
	}
	encoded, err := json.Marshal(h)
	if err != nil {
		return nil, err
	}
	data := binary.LittleEndian.AppendUint32(nil, uint32(len(encoded)))
	data = append(data, encoded...)
	for _, t := range x.manifestTables() {
		data = append(data, t.bytes()...)
	}
	return binary.LittleEndian.AppendUint32(data, crc32.Checksum(data, castagnoli)), nil
}

func readHeader(r io.Reader) (h header, err error) {
	const maxHeader = 1 << 24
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

// readIndex opens the saved index of k, given the path of its manifest.
func readIndex(path string, k key) (*Index, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	end := len(data) - crc32.Size
	if end < 0 || binary.LittleEndian.Uint32(data[end:]) != crc32.Checksum(data[:end], castagnoli) {
		return nil, errDamaged
	}
	r := bytes.NewReader(data[:end])
	h, err := readHeader(r)
	x := &Index{Position: h.Head.Position, Totals: h.Totals, Source: vector.Source{Name: h.Model}}
	tables := x.manifestTables()
	if err != nil || h.key() != k || len(h.Lengths) != len(tables) {
		return nil, errDamaged
	}
	for i, t := range tables {
		n := h.Lengths[i]
		if n < 0 || n > int64(r.Len())/t.elementSize() {
			return nil, errDamaged
		}
		t.place(allocate(withRoom(n)*t.elementSize()), n)
		if _, err := io.ReadFull(r, t.bytes()); err != nil {
			return nil, errDamaged
		}
	}
	return x, x.openSegments(filepath.Dir(path), h.Segments)
}
