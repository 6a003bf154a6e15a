package sqlrow

import (
	"encoding/binary"
	"hash/crc32"

	"github.com/loam-memory/loam/memory"
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// checksum is a CRC-32C of a row's values. It is stored: changing it takes a migration.
func (c *Codec) checksum(values []any) int64 {
	b := c.buffer[:0]
	for _, v := range values {
		switch v := v.(type) {
		case nil:
			b = append(b, 0)
		case int64:
			b = binary.AppendVarint(append(b, 1), v)
		case bool: // as SQLite gives it back
			if b = append(b, 1, 0); v {
				b[len(b)-1] = 2
			}
		case string:
			b = append(binary.AppendUvarint(append(b, 2), uint64(len(v))), v...)
		case []byte:
			b = append(binary.AppendUvarint(append(b, 3), uint64(len(v))), v...)
		}
	}
	c.buffer = b
	return int64(int32(crc32.Checksum(b, castagnoli))) // signed, it is stored in four bytes
}

// Seal returns the values followed by their checksum.
func (c *Codec) Seal(values ...any) []any { return append(values, c.checksum(values)) }

// Sound reports whether a row ends in the checksum of the rest. Setting that to NULL is
// how someone with no backup accepts a damaged row as it is.
func (c *Codec) Sound(row ...any) bool {
	last := len(row) - 1
	return row[last] == nil || row[last] == c.checksum(row[:last])
}

// Damaged returns the error for a row that cannot be trusted.
func Damaged(what, name string) error {
	return memory.Errorf(memory.ErrUnavailable, "the %s %.60q is damaged in the store; restore a backup, or see docs/faults.md", what, name)
}
