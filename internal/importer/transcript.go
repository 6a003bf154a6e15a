package importer

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"iter"
	"regexp"
	"strconv"
	"strings"

	"github.com/loam-memory/loam/memory"
)

// Transcript yields what the user and the assistant said in a Claude Code
// transcript, as private episodes with no scope. r may be the tail of a file that
// is being written: a broken first or last line is passed over. Errors are as for [Read].
func Transcript(r io.Reader) iter.Seq2[Row, error] {
	return Read(r, Options{Format: ClaudeCode})
}

type transcriptFile struct {
	in      *input
	pending []Row // made, but not returned yet
	queue   queue
	// dir is the latest working folder, for the lines that name none.
	dir string
}

func (t *transcriptFile) next() (Row, error) {
	in := t.in
	for len(t.pending) == 0 && len(in.peek(1)) > 0 {
		var line []byte
		var ended bool
		number := in.line
		err := in.parse(func(data []byte, final bool) error {
			line, _, ended = bytes.Cut(data, []byte("\n"))
			if !ended && !final {
				return errShort
			}
			return nil
		})
		if err == nil && len(bytes.TrimSpace(line)) > 0 {
			err = t.readLine(bytes.TrimPrefix(line, []byte(bom)), number)
		}
		whole := bytes.HasSuffix(bytes.TrimSpace(line), []byte("}"))
		in.skipLine()
		// The first line of a file's tail, and the last of a file that is being written, may be cut short.
		mayBeCut := number == 1 || !ended || !whole && len(in.peek(1)) == 0
		switch {
		case errors.Is(err, errTooLarge): // an image, or a tool's output
		case err != nil && !mayBeCut:
			return Row{}, &RowError{number, err.Error()}
		}
	}
	if len(t.pending) == 0 {
		t.pending = t.queue.drain()
	}
	if len(t.pending) == 0 {
		return Row{}, io.EOF
	}
	row := t.pending[0]
	t.pending = t.pending[1:]
	return row, nil
}

// A transcriptLine has the fields of every type of line in which somebody speaks.
type transcriptLine struct {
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
func (l *transcriptLine) said() (content json.RawMessage, ok bool) {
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

// readLine adds the rows of a line to those that are pending, or to the queue.
func (t *transcriptFile) readLine(data []byte, number int) error {
	var l transcriptLine
	err := unmarshal(data, &l)
	t.dir = cmp.Or(l.Cwd, t.dir)
	content, isMessage := l.said()
	isBroken := l.Type == "" && !json.Valid(data)
	if !isMessage && !isBroken {
		return nil
	}
	var message blocks
	if err == nil && len(content) > 0 {
		err = unmarshal(content, &message)
	}
	if err != nil {
		return err
	}
	row := func(ref, speaker, text string) Row {
		r := turn(l.SessionID, ref, speaker, text, l.Timestamp)
		r.Dir = t.dir
		r.Line = number
		return r
	}
	add := func(r Row) {
		if r.Text != "" {
			t.pending = append(t.pending, r)
		}
	}
	text := Spoken(string(message))
	if l.Type == "assistant" {
		add(row(l.UUID, "assistant", text))
		return nil
	}

	text = cmp.Or(text, typedCommand(string(message)))
	moment := strconv.FormatInt(l.Timestamp.UnixMilli(), 10) // stands in for an id
	switch {
	case l.Operation == "enqueue":
		t.queue.waiting = append(t.queue.waiting, row(QueuedRefPrefix+moment, "user", text))
	case l.Operation == "popAll": // the user took it back, to edit it
		t.queue.settle(text)
	case l.Type == "attachment":
		t.queue.settle(text)
		add(row(cmp.Or(l.Attachment.SourceUUID, l.UUID, "typed-"+moment), "user", text))
	case l.Type == "user":
		t.queue.settle(text)
		add(row(l.UUID, "user", text))
		for i, remark := range append(rejectionReasons(content), typedAnswers(l.ToolUseResult)...) {
			add(row(cmp.Or(l.UUID, moment)+remarkMark+strconv.Itoa(i+1), "user", remark))
		}
	}
	return nil
}

// turn returns the row for one message of a conversation.
func turn(session, ref, speaker, text string, at date) Row {
	return Row{Memory: memory.Memory{
		Kind: memory.Episode, Private: true, Session: session, Ref: ref,
		Speaker: speaker, Text: strings.TrimSpace(text), At: at.Time,
	}}
}

// blocks is the text of a message's content, which is a string or a list of blocks.
type blocks string

func (b *blocks) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return json.Unmarshal(data, (*string)(b))
	}
	var list []struct{ Type, Text string }
	err := json.Unmarshal(data, &list)
	var texts []string
	for _, block := range list {
		if block.Type == "text" {
			texts = append(texts, block.Text)
		}
	}
	*b = blocks(paragraphs(texts...))
	return err
}

var (
	// injected matches the memories that Loam's hooks added to a message, even if the client cut them short.
	injected    = regexp.MustCompile(`(?s)<loam-memories\b[^>]*>.*?</loam-memories>|(?m:^)<loam-memories\b[^>]*>\n.*`)
	interrupted = regexp.MustCompile(`\A\[Request interrupted by user[^\]]*\]`)
	wrapperTag  = regexp.MustCompile(`</?(?:system-reminder|command-(?:name|message|args|contents)|local-command-[a-z]+|` +
		`bash-(?:input|stdout|stderr)|ide_[a-z_]+|task-notification|user-prompt-submit-hook)>`)
)

// Spoken returns a message without what Claude Code and Loam's hooks put in it.
func Spoken(text string) string {
	if strings.Contains(text, "<") || strings.HasPrefix(text, "[") {
		text = withoutWrappers(interrupted.ReplaceAllString(injected.ReplaceAllString(text, ""), ""))
	}
	return strings.TrimSpace(text)
}

// withoutWrappers removes each wrapperTag that is closed, with what it encloses. It pairs the tags
// itself, since a pattern would search to the end of the text for each tag that is never closed.
func withoutWrappers(text string) string {
	tags := wrapperTag.FindAllStringIndex(text, -1)
	lastOffset := map[string]int{} // by tag
	for _, tag := range tags {
		lastOffset[text[tag[0]:tag[1]]] = tag[0]
	}
	var out strings.Builder
	done := 0
	for _, tag := range tags {
		start, end := tag[0], tag[1]
		closer := "</" + text[start+len("<"):end]
		if start >= done && lastOffset[closer] > start {
			out.WriteString(text[done:start])
			done = start + strings.Index(text[start:], closer) + len(closer)
		}
	}
	return out.String() + text[done:]
}
