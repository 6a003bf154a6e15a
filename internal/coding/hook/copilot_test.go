package hook

import "testing"

func TestALaggingCopilotTranscriptHasNoFreshReply(t *testing.T) {
	const (
		prompt  = `{"type":"user.message","data":{"content":"Fix it"}}` + "\n"
		working = `{"type":"assistant.message","data":{"content":"Looking.","toolRequests":[{"name":"view"}]}}` + "\n"
		done    = `{"type":"assistant.message","data":{"content":"Fixed.","toolRequests":[]}}` + "\n"
		stopped = `{"type":"hook.end","data":{"hookType":"agentStop"}}` + "\n"
	)
	for _, test := range []struct {
		name, transcript string
		want             bool
	}{
		{"nothing written", "", false},
		{"only the prompt", prompt, false},
		{"a call of a tool", prompt + working, false},
		{"half of the reply's line", prompt + done[:40], false},
		{"only the turn before", prompt + done + stopped, false},
		{"the whole turn", prompt + done + stopped + prompt + working + done, true},
	} {
		if got := endsWithFreshReply([]byte(test.transcript)); got != test.want {
			t.Errorf("%s: got %t, want %t", test.name, got, test.want)
		}
	}
}
