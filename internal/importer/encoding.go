package importer

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/loam-memory/loam/internal/textfile"
)

// The byte-order marks of UTF-8 and UTF-16.
const (
	bom              = "\ufeff"
	littleEndianMark = "\xff\xfe"
	bigEndianMark    = "\xfe\xff"
)

// decode returns r as UTF-8, with every line ending as "\n". Damage is passed on as invalid
// UTF-8, for the row that holds it to report. isUnicode says that the file is certainly
// UTF-8 or UTF-16, and so not Windows-1252.
func decode(r io.Reader) (text io.Reader, isUnicode bool) {
	head, r := peek(r, 512)
	hasMark := hasByteOrderMark(head)
	if !hasMark {
		mark := missingUTF16Mark(head)
		hasMark = mark != ""
		r = io.MultiReader(strings.NewReader(mark), r)
	}
	return &lineEnds{r: textfile.NewReader(r)}, hasMark
}

func hasByteOrderMark(head []byte) bool {
	return hasAnyPrefix(head, bom, littleEndianMark, bigEndianMark)
}

// twoASCIIUnits matches two ASCII characters in UTF-16, in which the other half of each is zero.
var twoASCIIUnits = regexp.MustCompile(`[\t-~]\x00[\t-~]\x00`)

// missingUTF16Mark returns the byte-order mark that head lacks, or "" if it is not UTF-16.
// Imports accept UTF-16 without a mark, which x/text does not recognise.
func missingUTF16Mark(head []byte) string {
	at := twoASCIIUnits.FindIndex(head)
	isBinary := bytes.Contains(head, []byte("\x00\x00\x00"))
	hasFewZeros := bytes.Count(head, []byte{0}) <= len(head)/64 // as in UTF-8 with one damaged row
	switch {
	case at == nil, isBinary, hasFewZeros:
		return ""
	case at[0]%2 == 0:
		return littleEndianMark
	}
	return bigEndianMark
}

// peek returns the first n bytes of r, or all if it is shorter, and a reader to use in its place.
func peek(r io.Reader, n int) ([]byte, io.Reader) {
	buffered := bufio.NewReaderSize(r, n)
	head, err := buffered.Peek(n)
	if err != nil && !errors.Is(err, io.EOF) {
		return head, io.MultiReader(bytes.NewReader(head), failedReader{err})
	}
	return head, buffered
}

type failedReader struct{ err error }

func (f failedReader) Read([]byte) (int, error) { return 0, f.err }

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

// fromWindows1252 decodes a cell of CSV as Excel saves it in Western Europe and the Americas. It refuses
// undefined bytes and long runs outside ASCII, which show that the text is in some other encoding.
func fromWindows1252(b []byte) ([]byte, error) {
	const longestRun = 4
	run := 0
	for _, c := range b {
		run++
		if c < utf8.RuneSelf {
			run = 0
		}
		if run > longestRun {
			return nil, errEncoding
		}
	}
	text, err := charmap.Windows1252.NewDecoder().Bytes(b)
	if err != nil || bytes.ContainsRune(text, utf8.RuneError) {
		return nil, errEncoding
	}
	return text, nil
}
