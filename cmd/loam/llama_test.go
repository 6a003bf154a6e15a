//go:build slow

package main

import (
	"errors"
	"net"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/chat"
	"github.com/loam-memory/loam/chat/remote"
	"github.com/loam-memory/loam/internal/llm"
	"github.com/loam-memory/loam/memory"
)

// startLlama runs llama.cpp's server on loopback, and returns its URL once it has loaded the model.
// Its context is smaller than the room that Loam leaves for thinking.
func startLlama(t *testing.T, apiKey string) string {
	model := os.Getenv("LOAM_TEST_GGUF")
	if model == "" {
		t.Skip("LOAM_TEST_GGUF is not set; .ci/check-llama runs this test")
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	equal(t, err, nil)
	host, port, _ := net.SplitHostPort(free.Addr().String())
	equal(t, free.Close(), nil)
	server := command(t.TempDir(), "llama-server", "--model", model, "--host", host, "--port", port, "--api-key", apiKey,
		"--ctx-size", "512", "--parallel", "1", "--threads", "1", "--temp", "0")
	equal(t, server.Start(), nil)
	t.Cleanup(func() {
		_ = server.Process.Kill()
		_ = server.Wait()
	})
	url := "http://" + free.Addr().String()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		if response, err := http.Get(url + "/health"); err == nil {
			response.Body.Close()
			if response.StatusCode == http.StatusOK {
				return url
			}
		}
	}
	t.Fatal("llama-server did not start")
	return ""
}

// The model is far too small to judge or summarise well, so this checks only that the two sides understand each other.
func TestTheProtocolOfLlamaCpp(t *testing.T) {
	c := newCoder(t)
	url := startLlama(t, "right-key")
	c.configure("llm: " + url + "\nllm_api_key: right-key\n")

	t.Run("a reply that is cut short says so, and counts its tokens", func(t *testing.T) {
		client, err := llm.New(url, llm.Options{APIKey: "right-key"})
		equal(t, err, nil)
		reply, err := client.Chat(t.Context(), llm.Prompt{MaxTokens: 3, Messages: []llm.Message{{Role: "user", Content: "Tell a long story."}}})
		equal(t, []any{err, reply.Truncated, reply.CompletionTokens, reply.Text != ""}, []any{nil, true, 3, true})
	})

	t.Run("a wrong key and a long input are told apart", func(t *testing.T) {
		for key, kind := range map[string]error{"wrong-key": memory.ErrForbidden, "right-key": memory.ErrInvalid} {
			model, err := remote.New(url, remote.Options{APIKey: key})
			equal(t, err, nil)
			_, err = model.ReplyJSON(t.Context(), []chat.Message{{Role: chat.User, Content: strings.Repeat("JSON, please. ", 1000)}})
			if !errors.Is(err, kind) {
				t.Errorf("with %s: got %v, want %v", key, err, kind)
			}
		}
	})

	c.movePort()
	equal(t, strings.Contains(c.raw("", "doctor"), "it answers"), true)
	jobs := map[string]loam.JobStatus{}
	for _, j := range run[loam.Upkept](t, c.home, "upkeep").Jobs {
		jobs[j.Name] = j
	}
	equal(t, jobs["verdicts"], loam.JobStatus{Name: "verdicts", Done: 1})
	t.Logf("review:\n%s", c.raw("", "review", "--json", "--scope", "repo/shop"))

	t.Logf("context:\n%s", c.summarise("s"))
	equal(t, len(c.stored("summary")), 1)
}
