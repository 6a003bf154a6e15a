package importer

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/transform"
)

const bom = "\ufeff"

// decode returns r as UTF-8 if it is UTF-16, with every line ending as "\n".
// Damage is passed on as invalid UTF-8, for the row that holds it to report.
func decode(r io.Reader) io.Reader {
	buffered := bufio.NewReader(r)
	head, err := buffered.Peek(512)
	r = buffered
	if err != nil && err != io.EOF {
		r = io.MultiReader(bytes.NewReader(head), failedReader{err})
	}
	if order := utf16Order(head); order != nil {
		r = transform.NewReader(r, fromUTF16{order: order})
	}
	return &lineEnds{r: r}
}

type failedReader struct{ err error }

func (f failedReader) Read([]byte) (int, error) { return 0, f.err }

// utf16Order returns nil unless head is UTF-16. Without a byte-order mark, that
// shows in the zero halves of its ASCII characters.
func utf16Order(head []byte) binary.ByteOrder {
	var zeros [2]int
	for i, c := range head {
		if c == 0 {
			zeros[i%2]++
		}
	}
	many := func(i int) bool { return zeros[i] > max(1, len(head)/64) && zeros[i] > 4*zeros[1-i] }
	switch {
	case bytes.HasPrefix(head, []byte("\xff\xfe")), many(1) && head[0] != 0:
		return binary.LittleEndian
	case bytes.HasPrefix(head, []byte("\xfe\xff")), many(0):
		return binary.BigEndian
	}
	return nil
}

// fromUTF16 differs from x/text's decoder in not hiding damage behind U+FFFD.
type fromUTF16 struct {
	transform.NopResetter
	order binary.ByteOrder
}

func (u fromUTF16) Transform(dst, src []byte, atEOF bool) (nDst, nSrc int, err error) {
	for nSrc < len(src) {
		rest := src[nSrc:]
		if len(dst)-nDst < utf8.UTFMax {
			return nDst, nSrc, transform.ErrShortDst
		}
		if len(rest) < 4 && !atEOF {
			return nDst, nSrc, transform.ErrShortSrc
		}
		r, size := rune(-1), min(2, len(rest))
		if size == 2 {
			r = rune(u.order.Uint16(rest))
		}
		if utf16.IsSurrogate(r) && len(rest) >= 4 {
			if pair := utf16.DecodeRune(r, rune(u.order.Uint16(rest[2:]))); pair != utf8.RuneError {
				r, size = pair, 4
			}
		}
		if nSrc += size; utf8.ValidRune(r) {
			nDst += utf8.EncodeRune(dst[nDst:], r)
		} else {
			dst[nDst] = 0x81 // valid in neither UTF-8 nor Windows-1252
			nDst++
		}
	}
	return nDst, nSrc, nil
}

// lineEnds turns CRLF and a lone CR into LF.
type lineEnds struct {
	r       io.Reader
	afterCR bool
}

func (l *lineEnds) Read(p []byte) (int, error) {
	n, err := l.r.Read(p)
	if !l.afterCR && bytes.IndexByte(p[:n], '\r') < 0 {
		return n, err
	}
	out := p[:0]
	for _, c := range p[:n] {
		if c == '\r' {
			out = append(out, '\n')
		} else if c != '\n' || !l.afterCR {
			out = append(out, c)
		}
		l.afterCR = c == '\r'
	}
	return len(out), err
}

var errEncoding = errors.New("not valid UTF-8; save the file as UTF-8")

// fromWindows1252 decodes b, unless it has the undefined bytes or the long runs
// outside ASCII that betray another encoding.
func fromWindows1252(b []byte) ([]byte, error) {
	out, run := make([]byte, 0, len(b)), 0
	for _, c := range b {
		if run++; c < utf8.RuneSelf {
			run = 0
		}
		r := charmap.Windows1252.DecodeByte(c)
		if r == utf8.RuneError || run > 4 {
			return nil, errEncoding
		}
		out = utf8.AppendRune(out, r)
	}
	return out, nil
}
