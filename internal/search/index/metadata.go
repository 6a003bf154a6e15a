package index

import (
	"crypto/sha256"
	"encoding/binary"
	"slices"
)

// Metadata is kept out of the dictionary, where values that are unique to a memory, such as ids,
// would each cost a term. An index holds a fingerprint of each entry instead, and none of its text.

// A Fingerprint stands for one key of metadata together with its value. It is 64 bits of their
// SHA-256, so two different entries are not expected ever to be compared as equal.
type Fingerprint uint64

// Fingerprints returns the fingerprint of each entry of metadata, sorted.
func Fingerprints(metadata map[string]string) []Fingerprint {
	if len(metadata) == 0 {
		return nil
	}
	prints := make([]Fingerprint, 0, len(metadata))
	entry := make([]byte, 0, 256)
	for key, value := range metadata {
		entry = binary.AppendUvarint(entry[:0], uint64(len(key)))
		entry = append(entry, key...)
		entry = append(entry, value...)
		sum := sha256.Sum256(entry)
		prints = append(prints, Fingerprint(binary.LittleEndian.Uint64(sum[:])))
	}
	slices.Sort(prints)
	return prints
}

// A metadataTable holds the fingerprints of each doc's metadata.
type metadataTable struct {
	// spans is indexed by doc. It ends at the last doc that has had any metadata, so a shard
	// without metadata pays nothing.
	spans  []span
	prints []Fingerprint
}

// A span is the part of a table from first up to end.
type span struct{ first, end uint32 }

// of returns a doc's fingerprints, sorted.
func (t *metadataTable) of(doc int) []Fingerprint {
	if doc >= len(t.spans) {
		return nil
	}
	return t.prints[t.spans[doc].first:t.spans[doc].end]
}

// set replaces a doc's fingerprints, and leaves no trace of the earlier ones.
func (t *metadataTable) set(doc int, prints []Fingerprint) {
	earlier := t.of(doc)
	if slices.Equal(earlier, prints) {
		return
	}
	clear(earlier)
	for len(t.spans) <= doc {
		t.spans = append(t.spans, span{})
	}
	first := len(t.prints)
	t.prints = append(t.prints, prints...)
	t.spans[doc] = span{first: uint32(first), end: uint32(len(t.prints))}
}

// hasAll reports whether a doc has every one of the wanted fingerprints.
func (t *metadataTable) hasAll(doc int, wanted []Fingerprint) bool {
	held := t.of(doc)
	for _, want := range wanted {
		if _, found := slices.BinarySearch(held, want); !found {
			return false
		}
	}
	return true
}
