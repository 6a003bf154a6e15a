package core

import (
	"crypto/sha256"
	"encoding/binary"
	"strings"

	"github.com/loam-memory/loam/internal/mention"
	"github.com/loam-memory/loam/internal/validity"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/policy"
	"github.com/loam-memory/loam/store"
)

// isStatement reports whether m says how things are, as opposed to what happened.
func isStatement(m *memory.Memory) bool { return validity.Applies(m) }

// IsFrame reports whether m is in a frame envelope. Such a memory is known by its ref alone.
func IsFrame(m *memory.Memory) bool {
	if len(m.Metadata) == 0 {
		return false
	}
	_, err := policy.ParseEnvelope(m.Metadata)
	return err == nil
}

// Repeats reports whether m is a duplicate of old, which is in the same shard.
func Repeats(m, old *memory.Memory) bool {
	switch {
	case m.Kind != old.Kind:
		return false
	case !isStatement(m):
		sameSource := m.Ref != "" && m.Ref == old.Ref && m.Session == old.Session
		return sameSource && (m.Text == old.Text || IsFrame(m) && IsFrame(old))
	case m.Key != "":
		return m.Key == old.Key && m.Text == old.Text
	case old.Key != "":
		return m.Text == old.Text
	}
	return SaysTheSame(m.Text, old.Text)
}

// Normalize returns a text without its letter case, spacing or final full stop.
func Normalize(text string) string {
	text = mention.Fold(text)
	return strings.TrimSpace(strings.TrimSuffix(strings.TrimSuffix(text, "."), "。"))
}

// Digest is equal for any two memories of which one repeats the other, and 0 for
// one that can repeat nothing. Digests are stored: changing this takes a migration.
func Digest(m *memory.Memory) int64 {
	var sum [sha256.Size]byte
	switch {
	case isStatement(m):
		sum = sha256.Sum256([]byte(Normalize(m.Text)))
	case m.Ref != "" && IsFrame(m):
		sum = sha256.Sum256([]byte(m.Session + "\x00" + m.Ref))
	case m.Ref != "":
		sum = sha256.Sum256([]byte(m.Session + "\x00" + m.Ref + "\x00" + m.Text))
	default:
		return 0
	}
	return int64(binary.BigEndian.Uint64(sum[:]) | 1)
}

// Load holds, in a few queries, every record that the memories might repeat or displace.
func (tx *Tx) Load(memories ...*Pending) error {
	digests := map[store.Shard][]int64{}
	keys := map[store.Shard][]string{}
	for _, m := range memories {
		if m.Digest != 0 {
			digests[m.Shard()] = append(digests[m.Shard()], m.Digest)
		}
		if m.Key != "" {
			keys[m.Shard()] = append(keys[m.Shard()], m.Key)
		}
	}
	for s := range digests {
		if _, err := tx.Hold(tx.Snap.ByDigest(s, digests[s]...)); err != nil {
			return err
		}
		if _, err := tx.Hold(tx.Snap.ByKey(s, false, keys[s]...)); err != nil {
			return err
		}
	}
	return nil
}

// Duplicates returns the loaded records of any status that r repeats, leaving out expired ones.
func (tx *Tx) Duplicates(r *store.Record) []*store.Record {
	var duplicates []*store.Record
	for _, old := range tx.shard(r.Shard()).byDigest[r.Digest] {
		if old != r && !old.Expired(tx.Time) && Repeats(&r.Memory, &old.Memory) {
			duplicates = append(duplicates, old)
		}
	}
	return duplicates
}

// UnkeyedCopies returns the loaded current facts that have no key and say what r does.
// Left alone, they would outlive the next correction of r.
func (tx *Tx) UnkeyedCopies(r *store.Record) []*store.Record {
	if !isStatement(&r.Memory) {
		return nil
	}
	var copies []*store.Record
	for _, old := range tx.shard(r.Shard()).byDigest[r.Digest] {
		current := old.Status.Current() && !old.Expired(tx.Time)
		if old != r && current && old.Key == "" && old.Kind == r.Kind && SaysTheSame(old.Text, r.Text) {
			copies = append(copies, old)
		}
	}
	return copies
}
