//go:build clients

package realclients

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
)

type object = map[string]any

// A model is a mock of the four model APIs that the clients speak. It keeps each request, and gives a set reply.
type model struct {
	url string

	mu       sync.Mutex
	reply    string
	calls    []toolCall
	requests []string
}

// A toolCall is made before the reply. Only the Messages API makes them.
type toolCall struct {
	name  string
	input object
}

func newModel(t *testing.T) *model {
	m := &model{}
	server := httptest.NewServer(m)
	t.Cleanup(server.Close)
	m.url = server.URL
	return m
}

// script forgets the requests so far, and sets what the model does next.
func (m *model) script(reply string, calls ...toolCall) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.reply = reply
	m.calls = calls
	m.requests = nil
}

// received returns the requests that offered tools. The others are a client's chores, such as making up a title.
func (m *model) received() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.requests
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// The mock is also the clients' proxy, so that what they ask of other hosts ends here.
	if r.Method == http.MethodConnect || r.URL.IsAbs() {
		http.Error(w, "this test has no network", http.StatusForbidden)
		return
	}
	body, _ := io.ReadAll(r.Body)
	var request struct{ Tools []json.RawMessage }
	if err := json.Unmarshal(body, &request); err != nil {
		http.NotFound(w, r)
		return
	}

	m.mu.Lock()
	defer m.mu.Unlock()
	var call *toolCall
	if len(request.Tools) > 0 {
		m.requests = append(m.requests, string(body))
		if len(m.calls) > 0 {
			call = &m.calls[0]
			m.calls = m.calls[1:]
		}
	}
	w.Header().Set("Content-Type", "text/event-stream")
	id := fmt.Sprint(len(m.requests))
	switch path := r.URL.Path; {
	case path == "/v1/messages":
		streamMessage(w, id, m.reply, call)
	case path == "/v1/responses":
		streamResponse(w, id, m.reply)
	case path == "/v1/chat/completions":
		streamCompletion(w, id, m.reply)
	case strings.HasSuffix(path, ":streamGenerateContent"):
		streamContent(w, m.reply)
	default:
		http.NotFound(w, r)
	}
}

// send writes a server-sent event, which is named after its type if it has one.
func send(w io.Writer, event object) {
	if name, ok := event["type"]; ok {
		fmt.Fprintf(w, "event: %s\n", name)
	}
	fmt.Fprintf(w, "data: %s\n\n", encode(event))
}

func encode(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}

// streamMessage speaks Anthropic's Messages API.
func streamMessage(w io.Writer, id, reply string, call *toolCall) {
	block := object{"type": "text", "text": ""}
	delta := object{"type": "text_delta", "text": reply}
	reason := "end_turn"
	if call != nil {
		block = object{"type": "tool_use", "id": "toolu_" + id, "name": call.name, "input": object{}}
		delta = object{"type": "input_json_delta", "partial_json": encode(call.input)}
		reason = "tool_use"
	}
	usage := object{"input_tokens": 10, "output_tokens": 5}
	send(w, object{"type": "message_start", "message": object{
		"id": "msg_" + id, "type": "message", "role": "assistant", "model": "mock", "content": []any{}, "usage": usage,
	}})
	send(w, object{"type": "content_block_start", "index": 0, "content_block": block})
	send(w, object{"type": "content_block_delta", "index": 0, "delta": delta})
	send(w, object{"type": "content_block_stop", "index": 0})
	send(w, object{"type": "message_delta", "delta": object{"stop_reason": reason}, "usage": usage})
	send(w, object{"type": "message_stop"})
}

// streamResponse speaks OpenAI's Responses API.
func streamResponse(w io.Writer, id, reply string) {
	send(w, object{"type": "response.created", "response": object{"id": "resp_" + id}})
	send(w, object{"type": "response.output_item.done", "output_index": 0, "item": object{
		"id": "msg_" + id, "type": "message", "role": "assistant", "content": []object{{"type": "output_text", "text": reply}},
	}})
	usage := object{"input_tokens": 10, "output_tokens": 5, "total_tokens": 15}
	send(w, object{"type": "response.completed", "response": object{"id": "resp_" + id, "usage": usage}})
}

// streamCompletion speaks OpenAI's Chat Completions API.
func streamCompletion(w io.Writer, id, reply string) {
	choices := []object{
		{"index": 0, "delta": object{"role": "assistant", "content": reply}},
		{"index": 0, "delta": object{}, "finish_reason": "stop"},
	}
	for _, choice := range choices {
		send(w, object{"id": "chat_" + id, "object": "chat.completion.chunk", "created": 1, "model": "mock", "choices": []object{choice}})
	}
	fmt.Fprint(w, "data: [DONE]\n\n")
}

// streamContent speaks the Gemini API.
func streamContent(w io.Writer, reply string) {
	content := object{"role": "model", "parts": []object{{"text": reply}}}
	send(w, object{
		"candidates":    []object{{"index": 0, "content": content, "finishReason": "STOP"}},
		"usageMetadata": object{"promptTokenCount": 10, "candidatesTokenCount": 5, "totalTokenCount": 15},
	})
}
