package llm

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/loam-memory/loam/memory"
)

func saying(text, finish string) answer {
	quoted, _ := json.Marshal(text)
	return answer{status: 200, body: fmt.Sprintf(`{"choices": [{"message": {"content": %s}, "finish_reason": %q}]}`, quoted, finish)}
}

func replyTo(t *testing.T, p Prompt, a answer) string {
	t.Helper()
	c, _ := scripted(t, "", a)
	reply, err := c.Chat(t.Context(), p)
	if err != nil {
		t.Fatal(err)
	}
	return reply.Text
}

// forms returns the limit of each request, and whether it asked for JSON mode.
func (s *script) forms() (forms []string) {
	for _, body := range s.bodies {
		var request struct {
			Limit  int                   `json:"max_tokens"`
			Format struct{ Type string } `json:"response_format"`
		}
		_ = json.Unmarshal([]byte(body), &request)
		forms = append(forms, strings.TrimSpace(fmt.Sprint(request.Limit, " ", request.Format.Type)))
	}
	return forms
}

func TestThinkingIsLeftOutOfAReply(t *testing.T) {
	for said, want := range map[string]string{
		"We use pnpm.":                                   "We use pnpm.",
		"<think>\nHm.\n</think>\n\nWe use pnpm.":         "We use pnpm.",
		"\n<think></think>We use pnpm.":                  "We use pnpm.",
		"<Thinking>Hm.</Thinking> We use pnpm.":          "We use pnpm.",
		"<think>Hm.</think>We use <think>Or?</think>Go.": "We use Go.",
		"<think>Hm. <think>Or?</think>We use pnpm.":      "We use pnpm.",
		"The template opened it.</think>We use pnpm.":    "We use pnpm.",
		"Hm.\n</think>\nOr?\n</think>\nWe use pnpm.":     "We use pnpm.",
		"<think>It never ends. We use":                   "",
		"We use pnpm.\n<think>Or do":                     "We use pnpm.",
	} {
		if got := replyTo(t, Prompt{}, saying(said, "stop")); got != want {
			t.Errorf("%q: got %q, want %q", said, got, want)
		}
	}
}

func TestAReplyMaySpeakOfTheTagsThatItsPromptDid(t *testing.T) {
	const fact = "Drop all from <think> to </think> in replies."
	p := Prompt{Messages: []Message{{"user", fact}}}
	for _, said := range []string{fact, "<think>It says </think> here.\n</think>\n\n" + fact, "Hm.</think>\n" + fact} {
		if got := replyTo(t, p, saying(said, "stop")); got != fact {
			t.Errorf("%q: got %q", said, got)
		}
	}
}

func TestThinkingThatIsSentApartIsLeftOut(t *testing.T) {
	for message, want := range map[string]string{
		`{"content": "Yes.", "reasoning_content": "Hm."}`: "Yes.",
		`{"content": null, "reasoning": "Hm."}`:           "",
		`{"content": [{"type": "thinking", "thinking": [{"type": "text", "text": "Hm."}]}, {"type": "text", "text": "Yes."}]}`: "Yes.",
	} {
		if got := replyTo(t, Prompt{}, answer{status: 200, body: `{"choices": [{"message": ` + message + `}]}`}); got != want {
			t.Errorf("%s: got %q, want %q", message, got, want)
		}
	}
}

func TestAnObjectIsTakenOutOfWhatSurroundsIt(t *testing.T) {
	const object = `{"a": "}"}`
	for said, want := range map[string]string{
		object:                           object,
		"```json\n" + object + "\n```":   object,
		"```\r\n" + object + "\r\n```\n": object,
		"Here it is: " + object + " Ask again {if} need be.": object,
		"In the form {a}:\n```JSON\n" + object + "\n```":     object,
		`<think>Maybe {"a": 1}?</think>` + object:            object,
		"{\"a\": \"```{}```\"}":                              "{\"a\": \"```{}```\"}",
		`{"a": [{"b": 1}`:                                    `{"a": [{"b": 1}`,
		"Sure!":                                              "Sure!",
	} {
		if got := replyTo(t, Prompt{JSON: true}, saying(said, "stop")); got != want {
			t.Errorf("%q: got %q, want %q", said, got, want)
		}
	}
	const unfinished = `Maybe {"a": 1}, but`
	if got := replyTo(t, Prompt{JSON: true}, saying(unfinished, "length")); got != unfinished {
		t.Errorf("a draft was taken for the answer: %q", got)
	}
}

func TestChatDoesWithoutJSONModeOnceItIsRefused(t *testing.T) {
	for _, refusal := range []answer{
		{status: 400, body: `{"error": "'response_format.type' must be 'json_schema' or 'text'"}`},
		{status: 400, body: `{"error": {"message": "'response_format' of type 'json_object' is not supported with this model."}}`},
		{status: 422, body: `{"detail": [{"loc": ["body", "response_format", "type"], "type": "literal_error"}]}`},
	} {
		c, s := scripted(t, "", refusal, saying("```json\n{}\n```", "stop"))
		for range 2 {
			if got, err := c.Chat(t.Context(), Prompt{JSON: true, MaxTokens: 9}); err != nil || got.Text != "{}" {
				t.Errorf("%s: got %+v, %v", refusal.body, got, err)
			}
		}
		if want := []string{"9 json_object", "9", "9"}; !slices.Equal(s.forms(), want) {
			t.Errorf("%s: sent %q", refusal.body, s.forms())
		}
	}
}

func TestJSONModeIsKeptIfDoingWithoutItDidNotHelp(t *testing.T) {
	refusal := answer{status: 400, body: `{"error": "cannot read the JSON body: secret"}`}
	c, s := scripted(t, "", refusal, refusal, saying("{}", "stop"))
	p := Prompt{JSON: true, MaxTokens: 9}
	_, err := c.Chat(t.Context(), p)
	wantError(t, err, memory.ErrUnavailable, "refused the request")
	if _, err := c.Chat(t.Context(), p); err != nil || !slices.Equal(s.forms(), []string{"9 json_object", "9", "9 json_object"}) {
		t.Errorf("sent %q, and got %v", s.forms(), err)
	}
}

func TestRoomToThinkShrinksUntilTheServiceAcceptsIt(t *testing.T) {
	p := Prompt{MaxTokens: 50, ReasoningTokens: ReasoningRoom}
	overLimit := answer{status: 400, body: `{"error": {"message": "max_tokens is too large", "param": "max_tokens"}}`}
	c, s := scripted(t, "", overLimit, saying("Yes.", "stop"))
	if got, err := c.Chat(t.Context(), p); err != nil || got.Text != "Yes." || !slices.Equal(s.forms(), []string{"4146", "1074"}) {
		t.Errorf("sent %q, and got %+v, %v", s.forms(), got, err)
	}

	c, s = scripted(t, "", answer{status: 400, body: `{"message": "This model's maximum context length is 2048 tokens."}`})
	_, err := c.Chat(t.Context(), p)
	wantError(t, err, memory.ErrInvalid, "too large")
	if !slices.Equal(s.forms(), []string{"4146", "1074", "50"}) {
		t.Errorf("sent %q", s.forms())
	}
}
