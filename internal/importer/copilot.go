package importer

import (
	"cmp"
	"encoding/json"
	"strings"
)

// A copilotSession reads the events.jsonl of Copilot CLI.
type copilotSession struct{ id, dir string }

type copilotEvent struct {
	Type, ID  string
	AgentID   string // set on a subagent's events
	Timestamp date
	Data      json.RawMessage
}

func (s *copilotSession) readLine(data []byte, number int) ([]Row, error) {
	var event copilotEvent
	if err := unmarshal(data, &event); err != nil {
		return nil, err
	}
	switch event.Type {
	case "session.start", "session.resume", "session.context_changed":
		var session struct {
			SessionID, Cwd string
			Context        struct{ Cwd string }
		}
		err := unmarshal(event.Data, &session)
		s.id = cmp.Or(s.id, session.SessionID)
		s.dir = cmp.Or(session.Context.Cwd, session.Cwd, s.dir)
		return nil, err
	case "user.message", "assistant.message":
		return s.readMessage(event, number)
	}
	return nil, nil
}

func (s *copilotSession) readMessage(event copilotEvent, number int) ([]Row, error) {
	var message struct {
		// Content is what was typed. The prompt with the client's additions is in another field.
		Content string
		// Source names what wrote a prompt in the user's place, such as a skill.
		Source                  string
		ParentToolCallID        string
		IsAutopilotContinuation bool
	}
	if err := unmarshal(event.Data, &message); err != nil {
		return nil, err
	}
	speaker := strings.TrimSuffix(event.Type, ".message")
	isSubagent := event.AgentID != "" || message.ParentToolCallID != ""
	isInjected := speaker == "user" && (cmp.Or(message.Source, "user") != "user" || message.IsAutopilotContinuation)
	if isSubagent || isInjected {
		return nil, nil
	}
	return spokenTurn(s.id, s.dir, event.ID, speaker, message.Content, event.Timestamp, number), nil
}

func (s *copilotSession) finish() []Row { return nil }
