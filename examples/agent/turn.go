package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/loam-memory/loam/chat"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/session"
)

// A participant is the agent, or one of its tasks.
type participant interface {
	Begin(ctx context.Context, input string) ([]chat.Message, error)
	Tools() []session.Tool
	Call(ctx context.Context, name string, c session.Call) (any, error)
	State() *session.State
	End(context.Context, chat.Turn) error
}

type model struct{ url, name, key string }

// turn calls the model, and the tools that it asks for, until it has a reply.
func (m model) turn(ctx context.Context, who participant, input string) (string, error) {
	messages, err := who.Begin(ctx, input)
	if err != nil {
		return "", err
	}
	id := memory.NewID()
	start := len(messages) - 1 // the user's input, where this turn begins
	for range 10 {
		reply, err := m.complete(ctx, messages, who.Tools())
		if err != nil {
			return "", err
		}
		messages = append(messages, reply)
		if len(reply.ToolCalls) == 0 {
			err := who.State().Set("turn:reply", reply.Content)
			return reply.Content, errors.Join(err, who.End(ctx, chat.Turn{ID: id, Messages: messages[start:]}))
		}
		for _, call := range reply.ToolCalls {
			// This host approves every commit. Another might ask its user first.
			result, err := who.Call(ctx, call.Function.Name, session.Call{
				Arguments: []byte(call.Function.Arguments),
				RequestID: fmt.Sprint(id, len(messages)),
				Approved:  true,
			})
			if err != nil {
				result = map[string]string{"error": err.Error()}
			}
			content, _ := json.Marshal(result) // a tool's result marshals
			messages = append(messages, chat.Message{Role: chat.Tool, ToolCallID: call.ID, Content: string(content)})
		}
	}
	return "", errors.New("the model keeps calling tools")
}

func (m model) complete(ctx context.Context, messages []chat.Message, tools []session.Tool) (reply chat.Message, _ error) {
	var declared []any
	for _, t := range tools {
		function := map[string]any{"name": t.Name, "description": t.Description, "parameters": t.Schema}
		declared = append(declared, map[string]any{"type": "function", "function": function})
	}
	body, err := json.Marshal(map[string]any{"model": m.name, "messages": messages, "tools": declared})
	if err != nil {
		return reply, err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, strings.TrimSuffix(m.url, "/")+"/chat/completions", bytes.NewReader(body))
	if err != nil {
		return reply, err
	}
	req.Header = http.Header{"Content-Type": {"application/json"}, "Authorization": {"Bearer " + m.key}}
	resp, err := (&http.Client{Timeout: 5 * time.Minute}).Do(req)
	if err != nil {
		return reply, err
	}
	defer resp.Body.Close()
	var answer struct {
		Choices []struct{ Message chat.Message }
	}
	if err := json.NewDecoder(resp.Body).Decode(&answer); err != nil || len(answer.Choices) == 0 {
		return reply, errors.Join(fmt.Errorf("the model answered %s, with no reply", resp.Status), err)
	}
	return answer.Choices[0].Message, nil
}
