package importer

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
)

type chatGPTConversation struct {
	ID, Title      string
	ConversationID string `json:"conversation_id"`
	Created        date   `json:"create_time"`
	CurrentNode    string `json:"current_node"`
	Mapping        map[string]struct {
		Parent  string
		Message *chatGPTMessage
	}
}

type chatGPTMessage struct {
	Author    struct{ Role string }
	Recipient string
	Created   date `json:"create_time"`
	Content   struct {
		Type  string `json:"content_type"`
		Text  string
		Parts []chatGPTPart
	}
	Metadata struct {
		Hidden bool `json:"is_visually_hidden_from_conversation"`
	}
}

// A chatGPTPart is a string, or an object that has text if it is speech.
type chatGPTPart struct{ Text string }

func (p *chatGPTPart) UnmarshalJSON(data []byte) error {
	if data[0] == '{' {
		return json.Unmarshal(data, (*struct{ Text string })(p))
	}
	return json.Unmarshal(data, &p.Text)
}

// wasShown reports whether the user saw m in the conversation.
func (m *chatGPTMessage) wasShown() bool {
	isSpeaker := m.Author.Role == "user" || m.Author.Role == "assistant"
	isForTool := m.Recipient != "" && m.Recipient != "all"
	internalTypes := []string{"thoughts", "reasoning_recap", "user_editable_context", "model_editable_context"}
	return isSpeaker && !isForTool && !m.Metadata.Hidden && !slices.Contains(internalTypes, m.Content.Type)
}

// text returns what m says, or "" if the user never saw it.
func (m *chatGPTMessage) text() string {
	if m == nil || !m.wasShown() {
		return ""
	}
	texts := []string{m.Content.Text}
	for _, part := range m.Content.Parts {
		texts = append(texts, part.Text)
	}
	return paragraphs(texts...)
}

// rows returns the branch that the user last saw, without the edits and replies that it replaced.
func (c chatGPTConversation) rows() (rows []Row, _ error) {
	if c.Mapping == nil {
		return nil, lacks("mapping")
	}
	if _, ok := c.Mapping[c.CurrentNode]; !ok && len(c.Mapping) > 0 {
		return nil, errors.New(`the conversation's "current_node" is not among its messages; export it again`)
	}
	for id := c.CurrentNode; id != ""; {
		node := c.Mapping[id]
		delete(c.Mapping, id) // parents may form a loop
		m := node.Message
		if text := m.text(); text != "" {
			rows = append(rows, turn(cmp.Or(c.ConversationID, c.ID), id, m.Author.Role, text, m.Created))
		}
		id = node.Parent
	}
	slices.Reverse(rows)
	return conversation(rows, c.Title, c.Created), nil
}

type claudeConversation struct {
	UUID, Name string
	Created    date `json:"created_at"`
	Messages   []struct {
		UUID, Sender, Text string
		Content            blocks
		Created            date `json:"created_at"`
	} `json:"chat_messages"`
}

func (c claudeConversation) rows() (rows []Row, _ error) {
	if c.Messages == nil {
		return nil, lacks("chat_messages")
	}
	for _, m := range c.Messages {
		if m.Sender == "human" {
			m.Sender = "user"
		}
		if row := turn(c.UUID, m.UUID, m.Sender, cmp.Or(string(m.Content), m.Text), m.Created); row.Text != "" {
			rows = append(rows, row)
		}
	}
	return conversation(rows, c.Name, c.Created), nil
}

// conversation gives each turn the conversation's title. A turn with no date gets that of the turn before it.
func conversation(turns []Row, title string, began date) []Row {
	at := began.Time
	metadata := withoutEmpty(map[string]string{"title": title})
	for i := range turns {
		at = cmp.Or(turns[i].At, at)
		turns[i].At = at
		turns[i].Metadata = metadata
	}
	return turns
}
