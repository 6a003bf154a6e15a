package llm

import (
	"encoding/json"
	"strings"
	"testing"
)

func FuzzTheObjectIsFoundWhateverTheModelThought(f *testing.F) {
	f.Add(`maybe {"verdict": "duplicate"}`, "they differ")
	f.Add("<think>", "see ```json {} and {")
	f.Add("a", "```{}")
	f.Fuzz(func(t *testing.T, thought, reason string) {
		if found := objectIn(thought); found != thought && (!json.Valid([]byte(found)) || !strings.Contains(thought, found)) {
			t.Fatalf("found %q", found)
		}
		object, _ := json.Marshal(map[string]string{"reason": reason})
		for _, form := range []string{"OBJECT", "```json\nOBJECT\n```", "Here it is: OBJECT. Anything else?"} {
			reply := "<think>" + thought + "\n</think>\n" + strings.Replace(form, "OBJECT", string(object), 1)
			if found := objectIn(withoutThinking(reply, false)); found != string(object) {
				t.Fatalf("found %q in %q", found, reply)
			}
		}
	})
}
