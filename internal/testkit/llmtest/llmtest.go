// Package llmtest is a language model for tests, served on loopback in the form of OpenAI's chat API.
package llmtest

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

// A Request is what the model was asked.
type Request struct {
	Model, APIKey string
	// Text is the last message.
	Text string
}

// Two replies are not sent as text.
const (
	// Down fails the request, in a way that a client does not retry at once.
	Down = "(down)"
	// Hang never answers.
	Hang = "(hang)"
)

// A Service answers chat requests until its test ends.
type Service struct {
	URL string

	mu       sync.Mutex
	reply    func(Request) string
	requests []Request
}

// Start returns a service that gives one reply to everything.
func Start(t testing.TB, reply string) *Service {
	s := new(Service)
	s.Say(reply)
	server := httptest.NewServer(http.HandlerFunc(s.serve))
	t.Cleanup(server.Close)
	s.URL = server.URL + "/v1"
	return s
}

// Say sets the reply to everything from now on.
func (s *Service) Say(reply string) { s.Answer(func(Request) string { return reply }) }

// Answer has a function reply from now on.
func (s *Service) Answer(reply func(Request) string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.reply = reply
}

// Requests returns what has been asked so far.
func (s *Service) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

func (s *Service) serve(w http.ResponseWriter, r *http.Request) {
	var body struct {
		Model    string
		Messages []struct{ Content string }
	}
	if json.NewDecoder(r.Body).Decode(&body) != nil || len(body.Messages) == 0 || r.URL.Path != "/v1/chat/completions" {
		w.WriteHeader(http.StatusBadRequest)
		return
	}
	request := Request{
		Model:  body.Model,
		APIKey: strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "),
		Text:   body.Messages[len(body.Messages)-1].Content,
	}
	s.mu.Lock()
	s.requests = append(s.requests, request)
	reply := s.reply
	s.mu.Unlock()

	switch text := reply(request); text {
	case Down:
		w.WriteHeader(http.StatusNotFound)
	case Hang:
		<-r.Context().Done()
	default:
		choice := map[string]any{"message": map[string]string{"role": "assistant", "content": text}, "finish_reason": "stop"}
		_ = json.NewEncoder(w).Encode(map[string]any{"choices": []any{choice}})
	}
}
