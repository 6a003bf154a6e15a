package importer

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestChatMessagesBecomePrivateEpisodes(t *testing.T) {
	const private = `"kind":"episode","text":"a","private":true`
	check(t,
		gives(`{"session_id":"s","ts":1760000000,"text":"a"}`, `1 {`+private+`,"at":"2025-10-09T08:53:20Z","session":"s"}`),
		gives("session_id;ts;text\ns;1760000000;a\n", `2 {`+private+`,"at":"2025-10-09T08:53:20Z","session":"s"}`),
		gives(`[{"sessionId":"s","messageId":0,"type":"user","message":"a","timestamp":"2025-10-09T08:53:20Z"}]`,
			"ignored messageId", `1 {`+private+`,"at":"2025-10-09T08:53:20Z","session":"s","speaker":"user"}`),
		gives(`[{"role":"user","content":"a"},{"role":"tool","content":"a"}]`,
			`1 {`+private+`,"speaker":"user"}`, `1 {`+private+`,"speaker":"tool"}`),
		gives("Sender,Message\nAna,a\n", `2 {`+private+`,"speaker":"Ana"}`),
		gives(`{"type":"message","ts":"1760000000","text":"a"}`, "ignored type", `1 {`+private+`,"at":"2025-10-09T08:53:20Z"}`),
		gives(`{"session_id":"s","ts":"soon","text":"a"}`, "ignored ts", `1 {`+private+`,"session":"s"}`),
	)
}

func TestRowsWithAnOwnerArePrivate(t *testing.T) {
	const bobs = `{"text":"a","private":true,"user":"bob"}`
	check(t,
		gives("memory,user_id\na,bob\nb,\n", "2 "+bobs, "3 b"),
		gives(`{"text":"a","userId":"bob","role":"user"}`, "ignored role", "1 "+bobs),
		gives(`{"user_id":"bob","memories":[{"text":"a"}]}`+"\n"+`{"text":"b"}`, "1 "+bobs, "2 b"),
		gives(`{"memories":[{"text":"a"}],"user_id":"bob"}`, "1 "+bobs),
		gives(`{"text":"a","visibility":"Private"}`, `1 {"text":"a","private":true}`),
		gives(`{"text":"a","is_private":true}`, `1 {"text":"a","private":true}`),
	)
}

func TestOtherRowsStayShared(t *testing.T) {
	check(t,
		gives(`{"text":"a","role":"user","user_id":"bob","private":false}`, "ignored role", "ignored user_id", "1 a"),
		gives(`{"text":"a","role":"user","kind":"fact"}`, "ignored role", `1 {"kind":"fact","text":"a"}`),
		gives(`{"text":"a","session_id":"s","speaker":"user","user":"bob"}`, `1 {"text":"a","user":"bob","session":"s","speaker":"user"}`),
		gives("text,role,type,ts,visibility\na,manager,decision,1760000000,team\n",
			"ignored role", "ignored type", "ignored ts", "ignored visibility", "2 a"),
		gives(`{"text":"a","type":"model"}`, "ignored type", "1 a"),
	)
}

func TestAGeminiSessionIsRefused(t *testing.T) {
	const (
		session = `{"sessionId":"s","projectHash":"5eb9","startTime":"2026-03-01T09:30:00Z"`
		reply   = `{"id":"m","timestamp":"2026-03-01T09:30:00Z","type":"gemini","content":"a"}`
		refusal = "invalid: the file is a Gemini CLI session…"
	)
	check(t, gives(session+"}\n"+reply, refusal), gives(session+`,"messages":[`+reply+"]}", refusal))
}

func TestPagesAndMem0RecordsKeepTheirPrivacy(t *testing.T) {
	for _, c := range []struct{ name, file, want string }{
		{"a.json", `{"results":[{"id":"1","memory":"Has asthma","userId":"bob","createdAt":"2025-02-03T10:00:00Z"}]}`,
			`1 {"text":"Has asthma","private":true,"at":"2025-02-03T10:00:00Z","user":"bob","ref":"1"}`},
		{"a.json", `{"userId":"bob","results":[{"memory":"a","hash":"h"}]}`, `1 {"text":"a","private":true,"user":"bob"}`},
		{"a.md", "---\nprivate: true\n---\na", `4 {"text":"a","private":true,"ref":"a.md:4"}`},
		{"a.md", "---\nvisibility: Personal\n---\na", `4 {"text":"a","private":true,"ref":"a.md:4"}`},
		{"a.md", "---\nprivate: false\n---\na", `4 {"text":"a","ref":"a.md:4"}`},
		{"A.LOCAL.MD", "a", `1 {"text":"a","private":true,"ref":"A.LOCAL.MD:1"}`},
		{"a.md", "- a *(2026-03-01, private, 7hq2m4x9c1ab)*",
			`1 {"text":"a *(2026-03-01, private, 7hq2m4x9c1ab)*","private":true,"ref":"a.md:1"}`},
	} {
		if diff := cmp.Diff([]string{c.want}, recognised(c.file, c.name)[1:]); diff != "" {
			t.Errorf("%q (-want +got):\n%s", c.file, diff)
		}
	}
}

func TestAMem0MemoryLastsThroughItsExpirationDate(t *testing.T) {
	for _, name := range []string{"expiration_date", "expirationDate"} {
		got := recognised(`[{"memory":"a","hash":"h","`+name+`":"2030-01-31"}]`, "a.json")
		if diff := cmp.Diff([]string{"mem0", `1 {"text":"a","expires_at":"2030-02-01T00:00:00Z"}`}, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestAPageOfALongerListIsReported(t *testing.T) {
	const results = `"results":[{"memory":"a","user_id":"bob"}]`
	for file, want := range map[string]bool{
		`{"count":250,"next":"https://example.com/?page=2",` + results + `}`: true,
		`{` + results + `,"next":"https://example.com/?page=2"}`:             true,
		`{"count":1,"next":null,` + results + `}`:                            false,
	} {
		got := false
		transcript(strings.NewReader(file), Options{Format: Mem0, Partial: func() { got = true }})
		if got != want {
			t.Errorf("%s: partial is %t", file, got)
		}
	}
}
