package llm

import (
	"context"
	"errors"
	"slices"

	"github.com/loam-memory/loam/memory"
)

// ReasoningRoom is how many tokens a model is usually given to think in.
const ReasoningRoom = 4096

// A Message is one turn of a chat. Its role is "system", "user" or "assistant".
type Message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// A Prompt asks for the next turn of a chat. It sets no temperature, since some models refuse any.
type Prompt struct {
	Messages []Message
	// MaxTokens is how long the reply may need to be; 0 leaves the limit to the service.
	MaxTokens int
	// ReasoningTokens is added to MaxTokens, because services count a model's thinking against the
	// same limit. If the service refuses the sum, the model gets less room to think, or none.
	ReasoningTokens int
	// JSON asks for one JSON object. The messages must ask for it too: OpenAI requires that, and
	// some services have no other way.
	JSON bool
}

// A Reply is what the model said.
type Reply struct {
	// Text has none of the model's thinking. If the prompt asked for JSON, and the reply holds an
	// object, it is that object alone.
	Text string
	// Truncated says that a token limit or a content filter cut the reply short.
	Truncated bool
	// The tokens used, thinking included, or 0 if the service does not say.
	PromptTokens, CompletionTokens int
}

// A completion is a service's answer to a chat request.
type completion struct {
	Choices []struct {
		Message struct {
			Content content
			Refusal string
		}
		Finish string `json:"finish_reason"`
	}
	Usage struct {
		Prompt     int `json:"prompt_tokens"`
		Completion int `json:"completion_tokens"`
	}
}

// Chat returns the model's reply to a prompt.
func (c *Client) Chat(ctx context.Context, p Prompt) (Reply, error) {
	answer, err := c.complete(ctx, p)
	switch {
	case err != nil:
		return Reply{}, err
	case len(answer.Choices) == 0:
		return Reply{}, c.unavailable("sent no reply; check the URL and the model")
	case answer.Choices[0].Message.Refusal != "":
		return Reply{}, c.errorf(memory.ErrInvalid, "declined to answer this input")
	}
	choice := answer.Choices[0]
	promptHasTags := slices.ContainsFunc(p.Messages, func(m Message) bool { return thinkingTag.MatchString(m.Content) })
	reply := Reply{
		Text:             withoutThinking(string(choice.Message.Content), promptHasTags),
		Truncated:        choice.Finish == "length" || choice.Finish == "content_filter",
		PromptTokens:     answer.Usage.Prompt,
		CompletionTokens: answer.Usage.Completion,
	}
	if p.JSON && !reply.Truncated { // an object in an unfinished reply may be only a draft
		reply.Text = objectIn(reply.Text)
	}
	return reply, nil
}

// complete sends a prompt. If the service refuses a part of the request that can be left out or put
// another way, it asks again. The client keeps to the form that worked.
func (c *Client) complete(ctx context.Context, p Prompt) (answer completion, _ error) {
	useCompletionLimit := c.wantsCompletionLimit.Load()
	p.JSON = p.JSON && !c.refusesJSONMode.Load()
	droppedJSONMode := false
	for {
		err := c.post(ctx, "chat/completions", c.chatRequest(p, useCompletionLimit), &answer)
		if err == nil && droppedJSONMode {
			c.refusesJSONMode.Store(true)
		}
		refused, isRefusal := errors.AsType[*refusalError](err)
		switch {
		case !isRefusal:
			return answer, err
		case !useCompletionLimit && refused.wantsCompletionLimit():
			useCompletionLimit = true
			c.wantsCompletionLimit.Store(true)
		case p.JSON && refused.blamesJSONMode():
			p.JSON = false
			droppedJSONMode = true
		case p.MaxTokens > 0 && p.ReasoningTokens > 0 && refused.blamesLength():
			p.ReasoningTokens = lessRoom(p.ReasoningTokens)
		default:
			return answer, err
		}
	}
}

// lessRoom returns a quarter of some reasoning tokens, or none if that would be too few to think in.
func lessRoom(tokens int) int {
	const fewest = 512
	if tokens/4 < fewest {
		return 0
	}
	return tokens / 4
}

func (c *Client) chatRequest(p Prompt, useCompletionLimit bool) map[string]any {
	request := map[string]any{"messages": p.Messages}
	if c.opts.Model != "" {
		request["model"] = c.opts.Model
	}
	limit := "max_tokens" // every service knows it, but OpenAI refuses it for its newer models
	if useCompletionLimit {
		limit = "max_completion_tokens"
	}
	if p.MaxTokens > 0 {
		request[limit] = p.MaxTokens + p.ReasoningTokens
	}
	if p.JSON {
		request["response_format"] = map[string]string{"type": "json_object"}
	}
	return request
}
