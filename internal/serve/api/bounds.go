package api

import (
	"bytes"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/loam-memory/loam/memory"
)

// A decoded value takes up to a hundred times the bytes of its JSON, so values are limited as well as bytes.
const (
	// MaxListItems is the limit on the items of one JSON array.
	MaxListItems = 50_000
	// MaxValues is the limit on all the values of a request, at any depth.
	MaxValues = 500_000
)

// maxErrorBytes is the most of an error's message that is sent, since it may quote the request.
const maxErrorBytes = 2 << 10

// CountValues returns the number of values in some JSON, without decoding them, or an error if it has
// more than [MaxValues], or an array of more than maxItems. It stops counting at a syntax error, which
// is for the decoder to report.
func CountValues(data []byte, maxItems int) (int, error) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	values := 0
	for {
		container, length := decoder.StackIndex(decoder.StackDepth())
		if container == '[' && length > int64(maxItems) {
			return 0, memory.Errorf(memory.ErrTooLarge, "a list in the request is over the limit of %d items; split it up", maxItems)
		}
		if values > MaxValues {
			return 0, memory.Errorf(memory.ErrTooLarge, "the request is over the limit of %d JSON values; split it up", MaxValues)
		}
		token, err := decoder.ReadToken()
		if err != nil {
			return values, nil //nolint:nilerr // the input has ended, or is not JSON
		}
		isName := container == '{' && length%2 == 0
		if !isName && token.Kind() != ']' {
			values++
		}
	}
}

// Abridge cuts the middle out of an error's message, if it is very long.
func Abridge(message string) string {
	if len(message) <= maxErrorBytes {
		return message
	}
	const half = maxErrorBytes / 2
	return strings.ToValidUTF8(message[:half]+" … "+message[len(message)-half:], "")
}
