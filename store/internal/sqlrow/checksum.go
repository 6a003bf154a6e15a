package sqlrow

import (
	"encoding/binary"
	"hash/crc32"

	"github.com/loam-memory/loam/memory"
)

// Checksums are stored, so what this file computes for an existing row must never change.

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// originalColumns is how many columns a record had in the first format, not counting the checksum.
const originalColumns = 24

// In the bytes that are summed, each value starts with its type.
const (
	nullTag byte = iota
	integerTag
	textTag
	blobTag
)

func appendValues(b []byte, values ...any) []byte {
	for _, value := range values {
		switch v := value.(type) {
		case nil:
			b = append(b, nullTag)
		case int64:
			b = binary.AppendVarint(append(b, integerTag), v)
		case bool: // as an integer, which is how SQLite gives it back
			var n int64
			if v {
				n = 1
			}
			b = binary.AppendVarint(append(b, integerTag), n)
		case string:
			b = binary.AppendUvarint(append(b, textTag), uint64(len(v)))
			b = append(b, v...)
		case []byte:
			b = binary.AppendUvarint(append(b, blobTag), uint64(len(v)))
			b = append(b, v...)
		}
	}
	return b
}

// crc returns the CRC-32C of b as a signed number, which a database stores in four bytes.
func crc(b []byte) int64 { return int64(int32(crc32.Checksum(b, castagnoli))) }

func (c *Codec) checksum(values []any) int64 {
	c.buffer = appendValues(c.buffer[:0], values...)
	return crc(c.buffer)
}

// recordChecksum sums the values of a record's columns. A column that was added after the first format
// counts only if it is not empty, so adding one leaves the checksums of existing rows as they are.
func (c *Codec) recordChecksum(values []any) int64 {
	c.buffer = appendValues(c.buffer[:0], values[:originalColumns]...)
	for i := originalColumns; i < len(values); i++ {
		if !isEmpty(values[i]) {
			c.buffer = appendValues(c.buffer, int64(i), values[i])
		}
	}
	return crc(c.buffer)
}

// Seal returns the values followed by their checksum. It is for the rows of every table but that of records.
func (c *Codec) Seal(values ...any) []any { return append(values, c.checksum(values)) }

// Sound reports whether a row that [Codec.Seal] made still ends in the checksum of its other values.
// A NULL checksum passes: that is how someone with no backup accepts a damaged row as it is.
func (c *Codec) Sound(row ...any) bool {
	last := len(row) - 1
	return row[last] == nil || row[last] == c.checksum(row[:last])
}

// SoundRecord is [Codec.Sound] for a row that [Codec.Encode] made.
func (c *Codec) SoundRecord(row ...any) bool {
	last := len(row) - 1
	return row[last] == nil || row[last] == c.recordChecksum(row[:last])
}

// Damaged returns the error for a row that cannot be trusted.
func Damaged(what, name string) error {
	return memory.Errorf(memory.ErrUnavailable, "the %s %.60q is damaged in the store; restore a backup, or see docs/faults.md", what, name)
}
