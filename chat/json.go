package chat

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// UnmarshalJSON also accepts the other parts of OpenAI's messages: a name, a refusal, the role
// "developer", and content given as a list of texts. Unknown fields are accepted only if they are
// null.
func (m *Message) UnmarshalJSON(data []byte) error {
	type plain Message
	var in struct {
		plain
		Content       json.RawMessage `json:"content"`
		Name, Refusal string
	}
	var fields map[string]json.RawMessage
	if err := cmp.Or(json.Unmarshal(data, &fields), json.Unmarshal(data, &in)); err != nil {
		if bad, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			err = fmt.Errorf("%s cannot be of type %s", strings.TrimSpace("a message "+strings.TrimPrefix(bad.Field, "plain.")), bad.Value)
		}
		return err
	}
	known := []string{"role", "speaker", "name", "content", "refusal", "annotations", "tool_calls", "tool_call_id", "extra"}
	for name, value := range fields {
		if !slices.Contains(known, name) && string(value) != "null" {
			return fmt.Errorf("a message has the unknown field %.40q", name)
		}
	}
	content, err := textOf(in.Content)
	*m = Message(in.plain)
	m.Content = cmp.Or(content, in.Refusal)
	m.Speaker = cmp.Or(m.Speaker, in.Name)
	if m.Role == "developer" {
		m.Role = System
	}
	return err
}

func textOf(content json.RawMessage) (text string, _ error) {
	if content == nil || json.Unmarshal(content, &text) == nil {
		return text, nil
	}
	var parts []struct{ Text *string }
	var texts []string
	err := json.Unmarshal(content, &parts)
	for _, part := range parts {
		if part.Text != nil {
			texts = append(texts, *part.Text)
		}
	}
	if err != nil || len(texts) < len(parts) {
		return "", errors.New("a message's content must be text, or a list of texts; describe an image or a file in words")
	}
	return strings.Join(texts, "\n"), nil
}
