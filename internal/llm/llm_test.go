package llm

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/loam-memory/loam/memory"
)

// A script is a service that gives its answers in order, and then repeats the last. It
// needs no socket, so it runs on synctest's clock.
type script struct {
	answers      []answer
	urls, bodies []string
}

type answer struct {
	status           int // 0 never answers
	body, retryAfter string
}

var good = answer{status: 200, body: `{"data": [{"index": 1, "embedding": [3, 4]}, {"index": 0, "embedding": [1, 2e-60]}]}`}

func (s *script) RoundTrip(r *http.Request) (*http.Response, error) {
	a := s.answers[min(len(s.urls), len(s.answers)-1)]
	body, _ := io.ReadAll(r.Body)
	s.urls, s.bodies = append(s.urls, r.URL.String()), append(s.bodies, string(body))
	if a.status == 0 {
		<-r.Context().Done()
		return nil, r.Context().Err()
	}
	header := http.Header{"Retry-After": {a.retryAfter}, "Location": {"/elsewhere"}}
	return &http.Response{StatusCode: a.status, Header: header, Body: io.NopCloser(strings.NewReader(a.body))}, nil
}

func scripted(t *testing.T, address string, answers ...answer) (*Client, *script) {
	t.Helper()
	s := &script{answers: answers}
	c, err := New(cmp.Or(address, "https://u:secret@llm.test/v1?key=secret"), Options{Model: "m", APIKey: "secret", HTTPClient: &http.Client{Transport: s}})
	if err != nil {
		t.Fatal(err)
	}
	return c, s
}

func embed(ctx context.Context, c *Client) error {
	_, err := c.Embeddings(ctx, []string{"secret a", "secret b"})
	return err
}

func wantError(t *testing.T, err, kind error, text string) {
	t.Helper()
	if !errors.Is(err, kind) || !strings.Contains(err.Error(), text) || strings.Contains(err.Error(), "secret") {
		t.Errorf("got %v, want a %v error with %q and no secret", err, kind, text)
	}
}

func TestEmbeddingsAreMatchedByIndexAtEachFormOfURL(t *testing.T) {
	for address, want := range map[string]string{
		"http://llm.test":                     "http://llm.test/v1/embeddings",
		"http://llm.test/v1/":                 "http://llm.test/v1/embeddings",
		"http://llm.test/v1/chat/completions": "http://llm.test/v1/embeddings",
		"http://llm.test/embeddings":          "http://llm.test/embeddings",
		"http://llm.test/x/embeddings/?v=1":   "http://llm.test/x/embeddings?v=1",
	} {
		c, s := scripted(t, address, good)
		got, err := c.Embeddings(t.Context(), []string{"a", "b"})
		if err != nil || !reflect.DeepEqual(got, [][]float32{{1, 0}, {3, 4}}) || s.urls[0] != want || s.bodies[0] != `{"model":"m","input":["a","b"]}` {
			t.Errorf("%s: got %v, %v from %v with %v", address, got, err, s.urls, s.bodies)
		}
	}
}

func TestFailuresAreToldApart(t *testing.T) {
	invalid, down, forbidden := memory.ErrInvalid, memory.ErrUnavailable, memory.ErrForbidden
	second := func(item string) string { return `{"data": [{"index": 0, "embedding": [1]}, ` + item + `]}` }
	for _, c := range []struct {
		status int
		body   string
		kind   error
		text   string
		calls  int
	}{
		{413, `<html>`, invalid, "too large", 1},
		{400, `{"error": {"message": "This model's maximum context length is 8192 tokens"}}`, invalid, "too large", 1},
		{400, `{"error": {"code": "max_tokens_per_request"}}`, invalid, "too large", 1},
		{400, `{"error": "the input length exceeds the context length"}`, invalid, "too large", 1},
		{500, `{"error": {"code": 500, "message": "input (992 tokens) is too large to process"}}`, invalid, "too large", 1},
		{400, `{"error": {"message": "secret a", "param": "input"}}`, invalid, "the input", 1},
		{422, `{"detail": [{"loc": ["body", "input", 0], "input": "secret a"}]}`, invalid, "the input", 1},
		{422, `{"detail": [{"loc": ["body", "model"], "input": "secret too long"}]}`, down, `no model "m"`, 1},
		{400, `{"error": {"message": "input_type is required"}}`, down, "refused the request", 1},
		{400, `{"error": {"message": "max_tokens is too large", "param": "max_tokens"}}`, down, "lower it", 1},
		{400, `{"error": {"message": "Invalid model name passed in"}}`, down, `no model "m"`, 1},
		{400, `{"error": "this model does not support embeddings"}`, down, "choose another", 1},
		{404, `{"error": {"message": "model \"m\" not found"}}`, down, `no model "m"`, 1},
		{404, `404 page not found`, down, "check the URL", 1},
		{307, ``, down, "check the URL", 1},
		{401, `{"error": {"message": "Incorrect API key: secret"}}`, forbidden, "API key", 1},
		{400, `[{"error": {"message": "API key not valid"}}]`, forbidden, "API key", 1},
		{429, `{"error": {"code": "insufficient_quota"}}`, down, "billing", 1},
		{429, `{"error": {"message": "Request too large"}}`, down, "rate", 4},
		{408, ``, down, "408", 4},
		{500, `secret`, down, "500", 4},
		{501, ``, down, "does not offer", 1},
		{0, ``, down, "did not answer in 1m", 4},
		{200, `secret`, down, "check the URL", 1},
		{200, strings.Repeat(" ", maxAnswerBytes+1), down, "64 MiB", 1},
		{200, `{"data": []}`, down, "0 vectors for 2", 1},
		{200, second(`{"index": 0, "embedding": [1]}`), down, "indexes", 1},
		{200, second(`{"index": 2, "embedding": [1]}`), down, "indexes", 1},
		{200, second(`{"index": 1, "embedding": []}`), down, "empty", 1},
		{200, second(`{"index": 1, "embedding": [1, 2]}`), down, "differ in length", 1},
		{200, second(`{"index": 1, "embedding": [null]}`), down, "finite", 1},
		{200, second(`{"index": 1, "embedding": [1e39]}`), down, "finite", 1},
	} {
		synctest.Test(t, func(t *testing.T) {
			client, s := scripted(t, "", answer{status: c.status, body: c.body})
			wantError(t, embed(t.Context(), client), c.kind, c.text)
			if len(s.urls) != c.calls {
				t.Errorf("%d %.80s: %d calls, want %d", c.status, c.body, len(s.urls), c.calls)
			}
		})
	}
}

func TestRetryWaitsAsLongAsAsked(t *testing.T) {
	for retryAfter, want := range map[string][2]time.Duration{
		"7":                             {7 * time.Second, 7 * time.Second},
		"Sat, 01 Jan 2000 00:00:09 GMT": {9 * time.Second, 9 * time.Second},
		"soon":                          {250 * time.Millisecond, 500 * time.Millisecond},
	} {
		synctest.Test(t, func(t *testing.T) {
			c, _ := scripted(t, "", answer{status: 503, retryAfter: retryAfter}, good)
			start := time.Now()
			if err := embed(t.Context(), c); err != nil || time.Since(start) < want[0] || time.Since(start) > want[1] {
				t.Errorf("%q: got %v after %v", retryAfter, err, time.Since(start))
			}
		})
	}
}

func TestLongRetryAfterFailsAtOnceAndHoldsLaterCalls(t *testing.T) {
	for retryAfter, deadline := range map[string]time.Duration{"120": time.Hour, "10": 5 * time.Second} {
		synctest.Test(t, func(t *testing.T) {
			c, s := scripted(t, "", answer{status: 429, retryAfter: retryAfter}, good)
			ctx, cancel := context.WithTimeout(t.Context(), deadline)
			defer cancel()
			start := time.Now()
			wantError(t, embed(ctx, c), memory.ErrUnavailable, "try again in")
			wantError(t, embed(ctx, c), memory.ErrUnavailable, "429")
			if len(s.urls) != 1 || time.Since(start) != 0 {
				t.Errorf("%d calls in %v", len(s.urls), time.Since(start))
			}
			time.Sleep(2 * time.Minute)
			if err := embed(t.Context(), c); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestCallEndsWithItsContext(t *testing.T) {
	for _, status := range []int{0, 503} {
		synctest.Test(t, func(t *testing.T) {
			c, _ := scripted(t, "", answer{status: status})
			ctx, cancel := context.WithCancel(t.Context())
			time.AfterFunc(time.Millisecond, cancel)
			wantError(t, embed(ctx, c), context.Canceled, "")
		})
	}
}

func TestDroppedConnectionIsExplainedWithoutTheURL(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	defer server.Close()
	c, _ := New(server.URL+"/secret?key=secret", Options{})
	again, err := c.attempt(t.Context(), "embeddings", nil, nil)
	if wantError(t, err, memory.ErrUnavailable, "check the URL"); !again {
		t.Error("it would not be tried again")
	}
}

func TestChatLearnsTheNameOfTheLimit(t *testing.T) {
	c, s := scripted(t, "",
		answer{status: 400, body: `{"error": {"message": "not supported; use max_completion_tokens", "param": "max_tokens"}}`},
		answer{status: 200, body: `{"choices": [{"message": {"content": "{", "refusal": null}, "finish_reason": "length"}], "usage": {"prompt_tokens": 9, "completion_tokens": 1}}`},
		answer{status: 200, body: `{"choices": []}`},
		answer{status: 200, body: `{"choices": [{"message": {"content": null, "refusal": "secret"}}]}`})
	p := Prompt{Messages: []Message{{"user", "hi"}}, MaxTokens: 1, JSON: true}
	if got, err := c.Chat(t.Context(), p); err != nil || got != (Reply{"{", true, 9, 1}) {
		t.Errorf("got %+v, %v", got, err)
	}
	_, err := c.Chat(t.Context(), p)
	wantError(t, err, memory.ErrUnavailable, "no reply")
	_, err = c.Chat(t.Context(), p)
	wantError(t, err, memory.ErrInvalid, "declined")
	const rest = `":1,"messages":[{"role":"user","content":"hi"}],"model":"m","response_format":{"type":"json_object"}}`
	if want := []string{`{"max_tokens` + rest, `{"max_completion_tokens` + rest}; !slices.Equal(slices.Compact(s.bodies), want) {
		t.Errorf("sent %q", s.bodies)
	}
}
