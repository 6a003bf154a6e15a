// Package textfile turns the bytes of a file into text.
package textfile

import (
	"bytes"
	"encoding/binary"
	"io"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/transform"
)

// NewReader returns r as UTF-8, without its byte-order mark. It decodes r if that mark is
// UTF-16's. Damage in either encoding comes out as invalid UTF-8, for the caller to refuse.
func NewReader(r io.Reader) io.Reader { return transform.NewReader(r, new(decoder)) }

// A decoder picks an encoding by the byte-order mark.
type decoder struct {
	chosen transform.Transformer // nil until the start has been seen
}

var decodersByMark = map[string]transform.Transformer{
	"\xef\xbb\xbf": transform.Nop,
	"\xff\xfe":     utf16Decoder{order: binary.LittleEndian},
	"\xfe\xff":     utf16Decoder{order: binary.BigEndian},
}

func (d *decoder) Reset() { d.chosen = nil }

func (d *decoder) Transform(dst, src []byte, atEOF bool) (nDst, nSrc int, err error) {
	const longestMark = 3
	markSize := 0
	if d.chosen == nil {
		if len(src) < longestMark && !atEOF {
			return 0, 0, transform.ErrShortSrc
		}
		d.chosen = transform.Nop
		for mark, forMark := range decodersByMark {
			if bytes.HasPrefix(src, []byte(mark)) {
				d.chosen, markSize = forMark, len(mark)
			}
		}
	}
	nDst, nSrc, err = d.chosen.Transform(dst, src[markSize:], atEOF)
	return nDst, markSize + nSrc, err
}

// A utf16Decoder keeps damage visible. The one in golang.org/x/text writes U+FFFD for half of a
// surrogate pair, which cannot be told from a U+FFFD in the text.
type utf16Decoder struct {
	transform.NopResetter
	order binary.ByteOrder
}

// invalid is neither UTF-8 nor Windows-1252.
const invalid = "\x81\x81\x81"

func (d utf16Decoder) Transform(dst, src []byte, atEOF bool) (nDst, nSrc int, err error) {
	const pairSize = 4
	for nSrc < len(src) {
		if len(src)-nSrc < pairSize && !atEOF {
			return nDst, nSrc, transform.ErrShortSrc
		}
		if len(dst)-nDst < utf8.UTFMax {
			return nDst, nSrc, transform.ErrShortDst
		}
		r, size, isSound := d.next(src[nSrc:])
		if isSound {
			nDst += utf8.EncodeRune(dst[nDst:], r)
		} else {
			nDst += copy(dst[nDst:], invalid)
		}
		nSrc += size
	}
	return nDst, nSrc, nil
}

// next returns the first character of src, and how many bytes it or the damage in its place takes.
func (d utf16Decoder) next(src []byte) (r rune, size int, isSound bool) {
	if len(src) < 2 {
		return 0, len(src), false
	}
	r = rune(d.order.Uint16(src))
	if !utf16.IsSurrogate(r) {
		return r, 2, true
	}
	if len(src) >= 4 {
		if pair := utf16.DecodeRune(r, rune(d.order.Uint16(src[2:]))); pair != unicode.ReplacementChar {
			return pair, 4, true
		}
	}
	return 0, 2, false
}
