package loam

import (
	"crypto/sha256"
	"encoding/binary"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/policy"
)

// isStatement tells the kinds that say how things are from those that say what happened.
func isStatement(m *memory.Memory) bool { return m.Kind == memory.Fact || m.Kind == memory.Working }

// isFrame reports whether m is in a frame envelope. Such a memory is known by its ref alone.
func isFrame(m *memory.Memory) bool {
	if len(m.Metadata) == 0 {
		return false
	}
	_, err := policy.ParseEnvelope(m.Metadata)
	return err == nil
}

// repeats reports whether m says nothing that old, of the same shard, does not.
func repeats(m, old *memory.Memory) bool {
	switch {
	case m.Kind != old.Kind:
		return false
	case !isStatement(m):
		return m.Ref != "" && m.Ref == old.Ref && m.Session == old.Session && (m.Text == old.Text || isFrame(m) && isFrame(old))
	case m.Key != "":
		return m.Key == old.Key && m.Text == old.Text
	case old.Key != "":
		return m.Text == old.Text
	}
	return gist(m.Text) == gist(old.Text)
}

// gist is a text without its letter case, spacing or final full stop.
func gist(text string) string {
	text = strings.Join(strings.Fields(strings.ToLower(norm.NFC.String(text))), " ")
	return strings.TrimSpace(strings.TrimSuffix(strings.TrimSuffix(text, "."), "。"))
}

// digest is equal for any two memories of which one repeats the other, and 0 for
// one that can repeat nothing. Digests are stored: changing this takes a migration.
func digest(m *memory.Memory) int64 {
	var sum [sha256.Size]byte
	switch {
	case isStatement(m):
		sum = sha256.Sum256([]byte(gist(m.Text)))
	case m.Ref != "" && isFrame(m):
		sum = sha256.Sum256([]byte(m.Session + "\x00" + m.Ref))
	case m.Ref != "":
		sum = sha256.Sum256([]byte(m.Session + "\x00" + m.Ref + "\x00" + m.Text))
	default:
		return 0
	}
	return int64(binary.BigEndian.Uint64(sum[:]) | 1)
}
