package replica

import (
	"encoding/base64"
	"encoding/binary"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/store"
)

// A Cursor is how far a peer has heard of one shard. The zero Cursor is the start. In JSON it is a short string.
// Cursors may be compared: a shard has nothing to tell after the one that [Shards] gives for it.
type Cursor struct {
	writes, uses progress
}

// A progress is how far a peer has heard of a shard's writes, or of its uses.
type progress struct {
	// end is where the shard was when it was read. A shard that has never been there has another history.
	end store.Position
	// told is the number of the last position that the peer has heard of.
	told int64
}

// upTo returns the progress of a peer that has heard everything up to end.
func upTo(end store.Position) progress { return progress{end: end, told: end.Seq} }

func (p progress) isValid() bool { return p.told >= 0 && p.told <= p.end.Seq }

// numbers lists the parts of c in their stored order.
func (c *Cursor) numbers() []*int64 {
	return []*int64{
		&c.writes.end.Seq, &c.writes.end.Token, &c.writes.told,
		&c.uses.end.Seq, &c.uses.end.Token, &c.uses.told,
	}
}

// MarshalText returns c as text that is safe in a URL. That of the zero Cursor is empty.
func (c Cursor) MarshalText() ([]byte, error) {
	if c == (Cursor{}) {
		return []byte{}, nil
	}
	var packed []byte
	for _, number := range c.numbers() {
		packed = binary.AppendVarint(packed, *number)
	}
	return base64.RawURLEncoding.AppendEncode(nil, packed), nil
}

// UnmarshalText reads what MarshalText wrote.
func (c *Cursor) UnmarshalText(text []byte) error {
	if len(text) == 0 {
		*c = Cursor{}
		return nil
	}
	invalid := core.Invalid("%.80q is not a sync cursor; give an empty one to start again", text)
	packed, err := base64.RawURLEncoding.AppendDecode(nil, text)
	if err != nil {
		return invalid
	}
	var read Cursor
	for _, number := range read.numbers() {
		value, length := binary.Varint(packed)
		if length <= 0 {
			return invalid
		}
		*number = value
		packed = packed[length:]
	}
	if len(packed) > 0 || !read.writes.isValid() || !read.uses.isValid() {
		return invalid
	}
	*c = read
	return nil
}
