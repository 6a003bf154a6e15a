package textfile

import (
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

func TestTextIsDecodedAndDamageStaysVisible(t *testing.T) {
	for file, want := range map[string]string{
		"":                                 "",
		"é":                                "é",
		"\ufeffé\ufffd":                    "é\ufffd",
		"\ufeffa\xe9":                      "a\xe9",
		"\xff\xfe\xe9\x00\x3d\xd8\x80\xde": "é🚀",
		"\xfe\xff\x00\xe9\xd8\x3d\xde\x80": "é🚀",
		"\xff\xfea\x00\xfd\xff":            "a\ufffd",
		"\xfe\xff\x00a\xff\xfd":            "a\ufffd",
		"\xff\xfe\x3d\xd8a\x00":            "\x81\x81\x81a",
		"\xff\xfe\x30\xde\xfd\xff":         "\x81\x81\x81\ufffd",
		"\xff\xfea\x00b":                   "a\x81\x81\x81",
	} {
		for _, r := range []io.Reader{strings.NewReader(file), iotest.OneByteReader(strings.NewReader(file))} {
			if got, err := io.ReadAll(NewReader(r)); err != nil || string(got) != want {
				t.Errorf("%q: got %q, %v; want %q", file, got, err, want)
			}
		}
	}
}
