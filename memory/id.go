package memory

import (
	"crypto/rand"
	"encoding/base32"
	"strings"
)

const idLength = 12

// Crockford's alphabet has no i, l, o or u, so an id survives being read aloud.
var idEncoding = base32.NewEncoding("0123456789abcdefghjkmnpqrstvwxyz")

// NewID returns a random id.
func NewID() string {
	var seed [8]byte
	rand.Read(seed[:])
	return IDFrom(seed)
}

// IDFrom returns the id made of the first 60 bits of seed. Given a hash, it makes ids that
// are the same on every import.
func IDFrom(seed [8]byte) string {
	return idEncoding.EncodeToString(seed[:])[:idLength]
}

// ValidID reports whether s has the form of an id: 12 lower-case letters or digits.
func ValidID(s string) bool {
	return len(s) == idLength && !strings.ContainsFunc(s, func(r rune) bool {
		return (r < '0' || r > '9') && (r < 'a' || r > 'z')
	})
}
