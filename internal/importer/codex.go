package importer

import (
	"cmp"
	"encoding/json"
	"strconv"
)

// A codexSession reads a rollout file of Codex. It takes the messages from the events that the user was shown,
// because the response_item lines mix them with text that Codex injects in the user's name.
type codexSession struct {
	id, dir    string
	isSubagent bool
	// previous is the latest message. A file may have each message in both the present and the earlier kind of event.
	previous codexMessage
}

type codexMessage struct {
	id, speaker, text string
	isItem            bool // it came in the present kind of event
}

func (s *codexSession) readLine(data []byte, number int) ([]Row, error) {
	var line struct {
		Type      string
		Timestamp date
		Payload   json.RawMessage
	}
	if err := unmarshal(data, &line); err != nil {
		return nil, err
	}
	if line.Type == "session_meta" || line.Type == "turn_context" {
		return nil, s.readContext(line.Payload, line.Type == "session_meta")
	}
	if line.Type != "event_msg" || s.isSubagent {
		return nil, nil
	}
	message, err := readCodexEvent(line.Payload)
	if err != nil || message.speaker == "" {
		return nil, err
	}
	if message.isItem != s.previous.isItem && message.speaker == s.previous.speaker && message.text == s.previous.text {
		s.previous = codexMessage{}
		return nil, nil
	}
	s.previous = message
	ref := cmp.Or(message.id, message.speaker+"-"+strconv.FormatInt(line.Timestamp.UnixMilli(), 10))
	return spokenTurn(s.id, s.dir, ref, message.speaker, message.text, line.Timestamp, number), nil
}

func (s *codexSession) finish() []Row { return nil }

// readContext reads the header of the session, or of a turn.
func (s *codexSession) readContext(payload json.RawMessage, isSession bool) error {
	var header struct {
		ID, Cwd string
		Source  any // a word such as "cli", or an object for a session that Codex itself began
	}
	if err := unmarshal(payload, &header); err != nil {
		return err
	}
	s.dir = cmp.Or(header.Cwd, s.dir)
	if isSession && s.id == "" { // a fork goes on to repeat its parent's header
		source, _ := header.Source.(map[string]any)
		s.id = header.ID
		s.isSubagent = source["subagent"] != nil
	}
	return nil
}

var codexSpeakers = map[string]string{
	"UserMessage": "user", "AgentMessage": "assistant", // items
	"user_message": "user", "agent_message": "assistant", // the earlier events
}

// readCodexEvent returns the message in an event, which has no speaker if the event is of another kind.
func readCodexEvent(payload json.RawMessage) (codexMessage, error) {
	var event struct {
		Type string
		Item struct{ Type string }
	}
	if err := unmarshal(payload, &event); err != nil {
		return codexMessage{}, err
	}
	if speaker := codexSpeakers[event.Type]; speaker != "" {
		var said struct{ Message, Kind string }
		err := unmarshal(payload, &said)
		if cmp.Or(said.Kind, "plain") != "plain" { // the environment, or the text of AGENTS.md
			return codexMessage{}, err
		}
		return codexMessage{speaker: speaker, text: paragraphs(said.Message)}, err
	}
	speaker := codexSpeakers[event.Item.Type]
	if event.Type != "item_completed" || speaker == "" {
		return codexMessage{}, nil
	}
	var said struct {
		Item struct {
			ID      string
			Content []struct{ Text string }
		}
	}
	err := unmarshal(payload, &said)
	var texts []string
	for _, part := range said.Item.Content {
		texts = append(texts, part.Text)
	}
	return codexMessage{id: said.Item.ID, speaker: speaker, text: paragraphs(texts...), isItem: true}, err
}
