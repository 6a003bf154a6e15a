package importer

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestWhatWasSaidIsReadOnceAndWithoutMarkup(t *testing.T) {
	user := func(content string) string {
		return `{"type":"user","uuid":"u","sessionId":"s","message":{"content":` + content + `}}`
	}
	queued := func(operation, text string) string {
		return `{"type":"queue-operation","sessionId":"s","operation":"` + operation + `","content":"` + text + `"}`
	}
	attached := func(mode, prompt string) string {
		return `{"type":"attachment","sessionId":"s","attachment":{"type":"queued_command","commandMode":"` + mode + `","prompt":` + prompt + `}}`
	}
	const refused = `[{"type":"tool_result","content":"The user doesn't want to proceed with this tool use. `
	for name, test := range map[string]struct {
		file string
		want []string
	}{
		"mid-turn": {lines(queued("enqueue", "a"), queued("remove", "a"), attached("prompt", `[{"type":"text","text":"a"}]`),
			attached("task-notification", `"done"`)), []string{"a"}},
		"joined":     {lines(queued("enqueue", "a"), queued("enqueue", "b"), user(`"a\nb"`)), []string{"a\nb"}},
		"never sent": {lines(queued("enqueue", "a"), queued("enqueue", "b"), queued("popAll", "b")), []string{"a"}},
		"commands": {lines(user(`"<command-name>/fix</command-name>\n<command-args>the test</command-args>"`),
			user(`"<bash-input>make</bash-input>"`)), []string{"/fix the test", "!make"}},
		"refusals": {lines(user(refused+`STOP."}]`), user(refused+`The user provided the following reason for the rejection: no"}]`),
			user(`[{"type":"tool_result","content":"log: the user said: hi"}]`)), []string{"no"}},
		"answers": {`{"type":"user","uuid":"u","sessionId":"s","toolUseResult":{"questions":[{"options":[{"label":"A"}]}],` +
			`"answers":{"1":"A","2":"mine"}}}`, []string{"mine"}},
		"edited away": {`[{"chat_messages":[{"uuid":"1","text":"hi"},{"uuid":"2","parent_message_uuid":"1","text":"old"},` +
			`{"uuid":"3","parent_message_uuid":"2","text":"reply"},{"uuid":"4","parent_message_uuid":"1","text":"new"}]}]`, []string{"hi", "new"}},
		"citations": {`[{"current_node":"a","mapping":{"a":{"message":{"author":{"role":"assistant"},"content":{"parts":` +
			`["See \ue200entity\ue202[\"city\",\"Oslo\"]\ue201 \ue200cite\ue202turn0search3\ue201.【1†source】"]}}}}}]`, []string{"See Oslo."}},
		"engram chunk": {`{"sessions":[{"id":"s","project":"p","directory":"/x"}],"prompts":[{"id":1,"session_id":"s","content":"why"}]}`,
			[]string{"why"}},
		"empty observation": {`{"exported_at":"2026-01-01","observations":[{"title":"Session summary: ","content":" "}]}`, nil},
		"first codex": {lines(`{"id":"s","timestamp":"2025-05-01T08:00:00Z","instructions":""}`), []string{
			"the file is a Codex session in its first layout, which is not supported; Codex's history.jsonl holds the prompts"}},
	} {
		format, r := Recognise(strings.NewReader(test.file), "-")
		var got []string
		for row, err := range Read(r, Options{Format: format}) {
			if err != nil {
				row.Text = err.Error()
			}
			got = append(got, row.Text)
		}
		if diff := cmp.Diff(test.want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}
