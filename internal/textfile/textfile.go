// Package textfile turns the bytes of a file into text.
package textfile

import (
	"bytes"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// NewReader returns r as UTF-8, without its byte-order mark. It decodes r if that mark is
// UTF-16's. Damage in either encoding comes out as invalid UTF-8, for the caller to refuse.
func NewReader(r io.Reader) io.Reader {
	return transform.NewReader(r, damageKeeper{unicode.BOMOverride(transform.Nop)})
}

// A damageKeeper stops a decoder from hiding damage. The UTF-16 decoder writes U+FFFD for
// half of a surrogate pair, and has no option to fail instead.
type damageKeeper struct{ transform.Transformer }

var (
	replacement = []byte("\ufffd")
	// invalid is as long as replacement, and is neither UTF-8 nor Windows-1252.
	invalid = []byte("\x81\x81\x81")
)

func (d damageKeeper) Transform(dst, src []byte, atEOF bool) (nDst, nSrc int, err error) {
	nDst, nSrc, err = d.Transformer.Transform(dst, src, atEOF)
	if bytes.Contains(dst[:nDst], replacement) && !hasReplacement(src[:nSrc]) {
		copy(dst, bytes.ReplaceAll(dst[:nDst], replacement, invalid))
	}
	return nDst, nSrc, err
}

// hasReplacement reports whether src itself holds U+FFFD, in UTF-8 or in UTF-16 of either byte order.
func hasReplacement(src []byte) bool {
	return bytes.Contains(src, replacement) || bytes.Contains(src, []byte("\xfd\xff")) || bytes.Contains(src, []byte("\xff\xfd"))
}
