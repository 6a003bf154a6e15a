package chat_test

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/loam-memory/loam/chat"
)

func FuzzMessageReadsBackTheSame(f *testing.F) {
	for _, seed := range []string{
		`{"role": "user", "name": "Ana", "content": "Hi"}`,
		`{"role": "developer", "content": [{"type": "text", "text": "a"}, {"text": "b"}], "audio": null}`,
		`{"role": "assistant", "content": null, "refusal": "No", "annotations": []}`,
		`{"role": "assistant", "tool_calls": [{"id": "1", "type": "function", "function": {"name": "f", "arguments": "{}"}}]}`,
		`{"role": "tool", "tool_call_id": "1", "content": [{"type": "image_url"}]}`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var m, again chat.Message
		if json.Unmarshal(data, &m) != nil {
			return
		}
		written, err := json.Marshal(m)
		if err == nil {
			err = json.Unmarshal(written, &again)
		}
		if diff := cmp.Diff(m, again, cmpopts.EquateEmpty()); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", written, err, diff)
		}
		var plain struct{ Content string }
		if json.Unmarshal(data, &plain) == nil && plain.Content != "" && m.Content != plain.Content && bytes.Count(bytes.ToLower(data), []byte("content")) == 1 {
			t.Errorf("the content %q became %q", plain.Content, m.Content)
		}
	})
}
