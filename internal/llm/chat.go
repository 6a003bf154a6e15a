package llm

import (
	"context"
	"errors"

	"github.com/loam-memory/loam/memory"
)

// A Message is one turn of a chat. Its role is "system", "user" or "assistant".
type Message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// A Prompt asks for the next turn of a chat.
type Prompt struct {
	Messages []Message
	// MaxTokens bounds the reply; 0 leaves that to the service.
	MaxTokens int
	// JSON asks for one JSON object. OpenAI requires that the messages ask for JSON too.
	JSON bool
}

// A Reply is what the model said.
type Reply struct {
	Text string
	// Truncated says that a token limit or a content filter cut Text short.
	Truncated bool
	// The tokens used, or 0 if the service does not say.
	PromptTokens, CompletionTokens int
}

// Chat returns the model's reply to a prompt.
func (c *Client) Chat(ctx context.Context, p Prompt) (Reply, error) {
	var answer struct {
		Choices []struct {
			Message struct{ Content, Refusal string }
			Finish  string `json:"finish_reason"`
		}
		Usage struct {
			Prompt     int `json:"prompt_tokens"`
			Completion int `json:"completion_tokens"`
		}
	}
	// Every service knows max_tokens, but OpenAI refuses it for its newer models.
	useCompletionLimit := c.wantsCompletionLimit.Load()
	err := c.post(ctx, "chat/completions", c.chatRequest(p, useCompletionLimit), &answer)
	switch {
	case errors.Is(err, errWantsCompletionLimit) && !useCompletionLimit:
		c.wantsCompletionLimit.Store(true)
		return c.Chat(ctx, p)
	case err != nil:
		return Reply{}, err
	case len(answer.Choices) == 0:
		return Reply{}, c.unavailable("sent no reply; check the URL and the model")
	case answer.Choices[0].Message.Refusal != "":
		return Reply{}, c.errorf(memory.ErrInvalid, "declined to answer this input")
	}
	choice := answer.Choices[0]
	return Reply{
		Text:             choice.Message.Content,
		Truncated:        choice.Finish == "length" || choice.Finish == "content_filter",
		PromptTokens:     answer.Usage.Prompt,
		CompletionTokens: answer.Usage.Completion,
	}, nil
}

func (c *Client) chatRequest(p Prompt, useCompletionLimit bool) map[string]any {
	request := map[string]any{"messages": p.Messages}
	if c.opts.Model != "" {
		request["model"] = c.opts.Model
	}
	if p.MaxTokens > 0 && useCompletionLimit {
		request["max_completion_tokens"] = p.MaxTokens
	} else if p.MaxTokens > 0 {
		request["max_tokens"] = p.MaxTokens
	}
	if p.JSON {
		request["response_format"] = map[string]string{"type": "json_object"}
	}
	return request
}
