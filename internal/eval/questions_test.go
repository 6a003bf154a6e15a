package eval

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/loam-memory/loam/memory"
)

func FuzzReadTakesAllOfAFileOrNone(f *testing.F) {
	const q = `{"scope": "a", "query": "b?", "refs": ["c", 4], "group": 5}`
	for _, seed := range []string{q + "\n" + q, "[" + q + ",\n" + q + "]\n", "[" + q, "[" + q + "]\n[" + q + "]", q + "}\n" + q, "[]"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		questions, err := Read(bytes.NewReader(file))
		if err != nil {
			if !errors.Is(err, memory.ErrInvalid) {
				t.Fatal(err)
			}
			return
		}
		written, _ := json.Marshal(questions)
		if again, err := Read(bytes.NewReader(written)); err != nil || !cmp.Equal(again, questions) {
			t.Errorf("%s reads back as %v, %v", written, again, err)
		}
		if file[0] > 0x7f { // a byte order mark
			return
		}
		count := 0
		for dec := json.NewDecoder(bytes.NewReader(file)); ; {
			var value json.RawMessage
			if err := dec.Decode(&value); errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				t.Fatalf("what is not JSON was read: %v", err)
			}
			list := []json.RawMessage{value}
			if strings.HasPrefix(string(value), "[") {
				_ = json.Unmarshal(value, &list)
			}
			count += len(list)
		}
		if len(questions) != count {
			t.Errorf("read %d questions of %d", len(questions), count)
		}
	})
}
