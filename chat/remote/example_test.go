package remote_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/loam-memory/loam/chat"
	"github.com/loam-memory/loam/chat/remote"
)

func Example() {
	// This stands in for a service such as Ollama, at http://localhost:11434/v1.
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"choices": [{"message": {"content": "<think>Easy.</think> {\"sum\": 4}"}}]}`)
	}))
	defer service.Close()

	// To have an engine use the model, set it as loam.Options.LanguageModel.
	model, err := remote.New(service.URL+"/v1", remote.Options{Model: "qwen3"})
	if err != nil {
		log.Print(err)
		return
	}
	reply, err := model.ReplyJSON(context.Background(), []chat.Message{{Role: chat.User, Content: "Add 2 and 2, in JSON."}})
	fmt.Println(model.Name(), reply, err)
	// Output: qwen3 {"sum": 4} <nil>
}
