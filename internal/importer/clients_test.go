package importer

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestTranscriptsGiveOnlyWhatWasSaid(t *testing.T) {
	const (
		codexHeader  = `{"type":"session_meta","payload":{"id":"s","cwd":"/a","source":"cli"}}`
		geminiHeader = `{"sessionId":"s","projectHash":"h"}`
		block        = `&lt;loam-memories&gt;\n- a fact\n&lt;/loam-memories&gt;`
	)
	codexEvent := func(payload string) string { return `{"type":"event_msg","payload":` + payload + `}` }
	for name, test := range map[string]struct {
		file string
		want []string
	}{
		"codex, in both kinds of event": {lines(codexHeader,
			codexEvent(`{"type":"user_message","message":"<environment_context/>","kind":"environment_context"}`),
			codexEvent(`{"type":"user_message","message":"Hi"}`),
			codexEvent(`{"type":"item_completed","item":{"type":"UserMessage","id":"1","content":[{"text":"Hi"}]}}`),
			codexEvent(`{"type":"item_completed","item":{"type":"Reasoning","content":["hm"]}}`),
			`{"type":"turn_context","payload":{"cwd":"/b"}}`,
			codexEvent(`{"type":"user_message","message":"# Context from my IDE setup:\nx\n## My request for Codex:\nFix it"}`),
			codexEvent(`{"type":"agent_message","message":"Done"}`),
		), []string{"/a user: Hi", "/b user: Fix it", "/b assistant: Done"}},
		"codex subagent": {lines(`{"type":"session_meta","payload":{"id":"s","source":{"subagent":"review"}}}`, codexHeader,
			codexEvent(`{"type":"user_message","message":"Review this"}`),
		), nil},
		"gemini": {lines(geminiHeader,
			`{"id":"1","type":"user","content":[{"text":"<hook_context>`+block+`</hook_context>\n\nHi"}]}`,
			`{"id":"2","type":"gemini","content":"Hel"}`,
			`{"id":"3","type":"user","content":[{"functionResponse":{}},{"text":"a tool's output"}]}`,
			`{"id":"2","type":"gemini","content":"Hello"}`,
			`{"id":"4","type":"user","content":"Wrong"}`,
			`{"$rewindTo":"4"}`,
			`{"id":"5","type":"user","content":[{"text":"See @a `+block+`"},{"text":"\n--- Content from referenced files ---"},"b"]}`,
			`{"id":"6","type":"user","content":"A template","displayContent":[{"text":"/fix unit"}]}`,
			`{"id":"7","type":"info","content":"Request cancelled."}`,
		), []string{" user: Hi", " assistant: Hello", " user: See @a", " user: /fix unit"}},
		"gemini, as one record": {
			lines(`{`, `"sessionId":"s","projectHash":"h",`, `"messages":[{"id":"1","type":"user","content":"Hi"}]}`),
			[]string{" user: Hi"},
		},
		"gemini subagent": {lines(`{"sessionId":"s","projectHash":"h","kind":"subagent"}`, `{"id":"1","type":"user","content":"Go"}`), nil},
		"saved as an array": {lines("[", codexHeader, "]"), []string{
			"the file is a JSON array, but a transcript has one object on each line; import the client's own file",
		}},
		"copilot": {lines(`{"type":"session.start","data":{"sessionId":"s","context":{"cwd":"/a"}}}`,
			`{"type":"user.message","data":{"content":"Hi\n<loam-memories>\n- a fact\n</loam-memories>"}}`,
			`{"type":"user.message","data":{"content":"A skill's text","source":"skill-pdf"}}`,
			`{"type":"user.message","agentId":"x","data":{"content":"Search"}}`,
			`{"type":"assistant.message","data":{"content":"Found","parentToolCallId":"c"}}`,
			`{"type":"user.message",`,
			`{"type":"session.context_changed","data":{"cwd":"/b"}}`,
			`{"type":"assistant.message","data":{"content":"Hello"}}`,
		), []string{"/a user: Hi", "line 6: not valid JSON; mend or remove it", "/b assistant: Hello"}},
	} {
		format, r := Recognise(strings.NewReader(test.file), "-")
		var got []string
		for row, err := range Read(r, Options{Format: format}) {
			if err != nil {
				got = append(got, err.Error())
				continue
			}
			got = append(got, row.Dir+" "+row.Speaker+": "+row.Text)
		}
		if diff := cmp.Diff(test.want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestThePlanOfASessionWithNoTranscriptIsNotImported(t *testing.T) {
	dir := filepath.Join(t.TempDir(), ".copilot", "session-state")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, "plan.md"), []byte("- A private plan\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	var s Source
	defer s.Close()
	if err := s.Folder(dir, ""); err == nil {
		t.Errorf("took %v", s.Files)
	}
}
