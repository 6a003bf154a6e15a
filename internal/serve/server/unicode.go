package server

import (
	"bytes"
	"errors"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"
)

// checkUnicode refuses JSON in which the decoder would silently replace a character.
func checkUnicode(data []byte) error {
	if !utf8.Valid(data) {
		return errors.New("it is not valid UTF-8")
	}
	for {
		i := bytes.IndexByte(data, '\\')
		if i < 0 {
			return nil
		}
		data = data[i:]
		switch r := escaped(data); {
		case !utf16.IsSurrogate(r):
			data = data[min(2, len(data)):]
		case utf16.DecodeRune(r, escaped(data[escapeLen:])) == utf8.RuneError:
			return errors.New("it has half of a surrogate pair, which is no character; was a text cut in the middle of one?")
		default:
			data = data[2*escapeLen:]
		}
	}
}

const escapeLen = len(`\u0000`)

// escaped returns the code that data opens with as \uXXXX, or 0.
func escaped(data []byte) rune {
	if len(data) < escapeLen || !bytes.HasPrefix(data, []byte(`\u`)) {
		return 0
	}
	code, _ := strconv.ParseUint(string(data[2:escapeLen]), 16, 16) // the decoder refuses what is not hex
	return rune(code)
}
