package importer

import (
	"encoding/binary"
	"strings"
	"testing"
	"unicode/utf16"
)

func toUTF16(s string, order binary.AppendByteOrder) string {
	var b []byte
	for _, unit := range utf16.Encode([]rune(s)) {
		b = order.AppendUint16(b, unit)
	}
	return string(b)
}

func TestUnicodeIsReadInAnyEncoding(t *testing.T) {
	for _, file := range []string{"text\r\ncafé 明天 🚀\r\n", "\r" + `{"text":"café 明天 🚀"}`} {
		for _, mark := range []string{"", bom} {
			check(t,
				gives(mark+file, "2 café 明天 🚀"),
				gives(toUTF16(mark+file, binary.LittleEndian), "2 café 明天 🚀"),
				gives(toUTF16(mark+file, binary.BigEndian), "2 café 明天 🚀"),
			)
		}
	}
}

func TestUTF16WithoutAMarkMayBeginOutsideASCII(t *testing.T) {
	const file = "明天的笔记\r\ntext\r\n一 \ufffd\r\n"
	check(t, gives(toUTF16(file, binary.LittleEndian), "3 一 \ufffd"), gives(toUTF16(file, binary.BigEndian), "3 一 \ufffd"))
}

func TestAFewZerosDoNotMakeAFileUTF16(t *testing.T) {
	long := strings.Repeat("x", 200)
	file := `{"text":"a"}` + "\n" + "{\"text\":\"b\x00c\x00\"}\n" + `{"text":"` + long + `"}`
	check(t, gives(file, "1 a", "line 2: …", "3 "+long))
}

func TestCSVMayBeWindows1252(t *testing.T) {
	check(t, gives("text;gr\xf6\xdfe\n\x93caf\xe9\x94 \x80;1\n", "ignored größe", "2 “café” €"))
}

func TestDamageIsNotTakenForWindows1252(t *testing.T) {
	const refusal = "not valid UTF-8; save the file as UTF-8"
	check(t,
		gives("text\ncafé\ncaf\xc3\nb\n", "2 café", "line 3: "+refusal, "4 b"),
		gives(bom+"text\ncaf\xe9\n", "line 2: "+refusal),
		gives("text\n\xef\xf0\xe8\xe2\xe5\xf2\n", "line 2: "+refusal), // Windows-1251
		gives(toUTF16("text\na", binary.LittleEndian)+"\x3d\xd8"+toUTF16("\nb", binary.LittleEndian), "line 2: "+refusal, "3 b"),
	)
}
