package textfile

import (
	"bytes"
	"encoding/binary"
	"io"
	"slices"
	"testing"
	"testing/iotest"
	"unicode/utf16"
	"unicode/utf8"
)

func FuzzUTF16IsDecodedAndItsDamageKept(f *testing.F) {
	f.Add([]byte("a\x00\x3d\xd8\x80\xde\xfd\xff"), false)
	f.Add([]byte("\xd8\x3d\x00a\x00"), true)
	f.Fuzz(func(t *testing.T, data []byte, isBigEndian bool) {
		mark, order := "\xff\xfe", binary.ByteOrder(binary.LittleEndian)
		if isBigEndian {
			mark, order = "\xfe\xff", binary.BigEndian
		}
		units := make([]uint16, len(data)/2)
		for i := range units {
			units[i] = order.Uint16(data[2*i:])
		}
		want := utf16.Decode(units)
		isSound := len(data)%2 == 0 && slices.Equal(utf16.Encode(want), units)

		file := append([]byte(mark), data...)
		for _, r := range []io.Reader{bytes.NewReader(file), iotest.OneByteReader(bytes.NewReader(file))} {
			got, err := io.ReadAll(NewReader(r))
			if err != nil || utf8.Valid(got) != isSound || isSound && string(got) != string(want) {
				t.Fatalf("got %q, %v; the file is sound: %v", got, err, isSound)
			}
		}
	})
}

func FuzzAnyOtherFileLosesOnlyItsMark(f *testing.F) {
	f.Add([]byte("\ufeffcaf\xe9 \ufffd"))
	f.Add([]byte("\xef\xbb"))
	f.Fuzz(func(t *testing.T, file []byte) {
		if bytes.HasPrefix(file, []byte("\xff\xfe")) || bytes.HasPrefix(file, []byte("\xfe\xff")) {
			return
		}
		got, err := io.ReadAll(NewReader(iotest.OneByteReader(bytes.NewReader(file))))
		if err != nil || !bytes.Equal(got, bytes.TrimPrefix(file, []byte("\ufeff"))) {
			t.Fatalf("got %q, %v", got, err)
		}
	})
}
