package importer

import (
	"cmp"
	"encoding/json"
	"strconv"
)

// A claudeCodeSession reads a transcript of Claude Code.
type claudeCodeSession struct {
	queue queue
	// dir is the latest working folder, for the lines that name none.
	dir string
}

func (s *claudeCodeSession) finish() []Row { return s.queue.drain() }

// A claudeCodeLine has the fields of every type of line in which somebody speaks.
type claudeCodeLine struct {
	Type, UUID, SessionID, Cwd                               string
	Timestamp                                                date
	IsSidechain, IsMeta, IsCompactSummary, IsAPIErrorMessage bool

	// These belong to a line of type user or assistant.
	Message       struct{ Content json.RawMessage }
	ToolUseResult json.RawMessage

	// Attachment may be a message that was typed while the agent worked.
	Attachment struct {
		Type, CommandMode string
		Prompt            json.RawMessage
		IsMeta            bool
		SourceUUID        string `json:"source_uuid"`
	}

	// These belong to a line of type queue-operation.
	Operation string
	Content   json.RawMessage
}

// said returns the content of the line's message. It reports false if the line is not a message of either speaker.
func (l *claudeCodeLine) said() (content json.RawMessage, ok bool) {
	if l.IsSidechain || l.IsMeta || l.IsCompactSummary || l.IsAPIErrorMessage {
		return nil, false
	}
	switch l.Type {
	case "user", "assistant":
		return l.Message.Content, true
	case "attachment":
		a := l.Attachment
		return a.Prompt, a.Type == "queued_command" && !a.IsMeta && cmp.Or(a.CommandMode, "prompt") == "prompt"
	case "queue-operation":
		return l.Content, true
	}
	return nil, false
}

// readLine returns the rows of a line, or adds them to the queue.
func (s *claudeCodeSession) readLine(data []byte, number int) (rows []Row, _ error) {
	var l claudeCodeLine
	err := unmarshal(data, &l)
	s.dir = cmp.Or(l.Cwd, s.dir)
	content, isMessage := l.said()
	isBroken := l.Type == "" && !json.Valid(data)
	if !isMessage && !isBroken {
		return nil, nil
	}
	var message blocks
	if err == nil && len(content) > 0 {
		err = unmarshal(content, &message)
	}
	if err != nil {
		return nil, err
	}
	row := func(ref, speaker, text string) Row {
		r := turn(l.SessionID, ref, speaker, text, l.Timestamp)
		r.Dir = s.dir
		r.Line = number
		return r
	}
	add := func(r Row) {
		if r.Text != "" {
			rows = append(rows, r)
		}
	}
	text := Spoken(string(message))
	if l.Type == "assistant" {
		add(row(l.UUID, "assistant", text))
		return rows, nil
	}

	text = cmp.Or(text, typedCommand(string(message)))
	moment := strconv.FormatInt(l.Timestamp.UnixMilli(), 10) // stands in for an id
	switch {
	case l.Operation == "enqueue":
		s.queue.waiting = append(s.queue.waiting, row(QueuedRefPrefix+moment, "user", text))
	case l.Operation == "popAll": // the user took it back, to edit it
		s.queue.settle(text)
	case l.Type == "attachment":
		s.queue.settle(text)
		add(row(cmp.Or(l.Attachment.SourceUUID, l.UUID, "typed-"+moment), "user", text))
	case l.Type == "user":
		s.queue.settle(text)
		add(row(l.UUID, "user", text))
		for i, remark := range append(rejectionReasons(content), typedAnswers(l.ToolUseResult)...) {
			add(row(cmp.Or(l.UUID, moment)+remarkMark+strconv.Itoa(i+1), "user", remark))
		}
	}
	return rows, nil
}
