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
	if m.Author.Role == "assistant" {
		return WithoutCitations(paragraphs(texts...))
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
	Created    date            `json:"created_at"`
	Leaf       string          `json:"current_leaf_message_uuid"`
	Messages   []claudeMessage `json:"chat_messages"`
}

type claudeMessage struct {
	UUID, Sender, Text string
	Parent             string `json:"parent_message_uuid"`
	Content            blocks
	Created            date `json:"created_at"`
}

// shownBranch returns the messages without those that an edit or a retry replaced.
// Where the export does not name the branch that was shown, it is the one with the latest message.
func (c claudeConversation) shownBranch() []claudeMessage {
	const root = "00000000-0000-4000-8000-000000000000" // the parent of a first message, which some exports give as null
	if len(c.Messages) > 1 && c.Messages[1].Parent != "" {
		for i := range c.Messages {
			c.Messages[i].Parent = cmp.Or(c.Messages[i].Parent, root)
		}
	}
	byID := map[string]claudeMessage{}
	var latest claudeMessage
	for _, m := range c.Messages {
		byID[m.UUID] = m
		if !m.Created.Before(latest.Created.Time) {
			latest = m
		}
	}
	leaf := latest.UUID
	if _, ok := byID[c.Leaf]; ok && c.Leaf != "" {
		leaf = c.Leaf
	}
	shown := map[string]bool{}
	for id := leaf; id != "" && !shown[id]; id = byID[id].Parent {
		shown[id] = true
	}
	// A message is replaced only if its line of parents meets the shown branch. So an export
	// that has no parents, or a gap in them, loses nothing.
	children := map[string][]string{}
	var forks []string
	for _, m := range c.Messages {
		if shown[m.UUID] && m.Parent != "" {
			forks = append(forks, m.Parent)
		} else if m.Parent != "" {
			children[m.Parent] = append(children[m.Parent], m.UUID)
		}
	}
	if leaf == c.Leaf {
		forks = append(forks, leaf)
	}
	replaced := map[string]bool{}
	for i := 0; i < len(forks); i++ {
		for _, id := range children[forks[i]] {
			replaced[id] = true
			forks = append(forks, id)
		}
		delete(children, forks[i])
	}
	return slices.DeleteFunc(c.Messages, func(m claudeMessage) bool { return replaced[m.UUID] })
}

func (c claudeConversation) rows() (rows []Row, _ error) {
	if c.Messages == nil {
		return nil, lacks("chat_messages")
	}
	for _, m := range c.shownBranch() {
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
