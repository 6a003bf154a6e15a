package main

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/loam-memory/loam/chat"
)

func say(text string) chat.Message { return chat.Message{Role: chat.Assistant, Content: text} }

func remember(key, text string) chat.Message {
	arguments, _ := json.Marshal(map[string]string{"key": key, "text": text})
	return chat.Message{Role: chat.Assistant, ToolCalls: []chat.ToolCall{{ID: "call_1", Type: "function", Function: chat.Function{Name: "remember", Arguments: string(arguments)}}}}
}

func TestAPreferenceIsInItsSlotOnTheNextRunAndFollowsACorrection(t *testing.T) {
	store := filepath.Join(t.TempDir(), "agent.db")
	for _, step := range []struct {
		user, input string
		script      []chat.Message
		instructed  string // in the first call to the model
	}{
		{"ana", "I am vegan", []chat.Message{remember("diet", "vegan"), say("Noted")}, "diet: unknown\n"},
		{"ana", "Hello", []chat.Message{say("Hello")}, "diet: vegan\n"},
		{"bo", "Hello", []chat.Message{say("Hello")}, "diet: unknown\n"},
		{"ana", "I eat fish now", []chat.Message{remember("diet", "pescatarian"), say("Noted")}, "diet: vegan\n"},
		{"ana", "/dinner quick", []chat.Message{say("Sardines")}, "diet: pescatarian\nDo not repeat the last one: unknown"},
		{"ana", "/dinner again", []chat.Message{say("Trout")}, "the last one: Sardines"},
		{"ana", "/trip I live in Porto", []chat.Message{remember("home", "Porto"), say("Braga")}, "home: unknown"},
		{"ana", "/trip another", []chat.Message{say("Aveiro")}, "home: Porto"},
	} {
		instructions := make(chan string, len(step.script))
		service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			var request struct{ Messages []chat.Message }
			_ = json.NewDecoder(r.Body).Decode(&request)
			_ = json.NewEncoder(w).Encode(map[string]any{"choices": []any{map[string]any{"message": step.script[len(instructions)]}}})
			instructions <- request.Messages[0].Content
		}))
		var out strings.Builder
		err := run(t.Context(), model{url: service.URL}, store, step.user, strings.NewReader(step.input), &out)
		if service.Close(); err != nil {
			t.Fatal(err)
		}
		if got := <-instructions; !strings.Contains(got, step.instructed) || out.String() != step.script[len(step.script)-1].Content+"\n" {
			t.Fatalf("for %q, the agent said %q, and was instructed:\n%s", step.input, &out, got)
		}
	}
}
