package importer

import (
	"cmp"
	"encoding/json"
	"regexp"
	"strconv"
	"strings"

	"github.com/loam-memory/loam/memory"
)

// A claudeCodeSession reads a transcript of Claude Code.
type claudeCodeSession struct {
	queue queue
	// dir is the latest working folder, for the lines that name none.
	dir string
}

func (t *claudeCodeSession) finish() []Row { return t.queue.drain() }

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

// readLine returns the rows of a line, or adds them to the queue.
func (t *claudeCodeSession) readLine(data []byte, number int) (rows []Row, _ error) {
	var l transcriptLine
	err := unmarshal(data, &l)
	t.dir = cmp.Or(l.Cwd, t.dir)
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
		r.Dir = t.dir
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
	return rows, nil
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
	injected = regexp.MustCompile(`(?s)<loam-memories\b[^>]*>.*?</loam-memories>|(?m:^)<loam-memories\b[^>]*>\n.*`)
	// escaped matches them as Gemini CLI passes them on.
	escaped = regexp.MustCompile(`(?s)&lt;loam-memories\b.*?&gt;.*?&lt;/loam-memories&gt;|(?m:^)&lt;loam-memories\b[^\n]*&gt;\n.*`)
	// referencedFiles matches the files that Gemini CLI appends to a prompt that names them.
	referencedFiles = regexp.MustCompile(`(?s)\n--- Content from referenced files ---.*`)
	// editorContext matches what Codex's editor extension puts before a prompt.
	editorContext = regexp.MustCompile(`(?s)\A# (?:Context from my IDE setup|Files mentioned by the user):.*?\n## My request for Codex:`)
	interrupted   = regexp.MustCompile(`\A\[Request interrupted by user[^\]]*\]`)
	wrapperTag    = regexp.MustCompile(`</?(?:system-reminder|command-(?:name|message|args|contents)|local-command-[a-z]+|` +
		`bash-(?:input|stdout|stderr)|ide_[a-z_]+|task-notification|user-prompt-submit-hook|hook_context|system_notification)>`)
)

// Spoken returns a message without what a coding client and Loam's hooks put in it.
func Spoken(text string) string {
	text = editorContext.ReplaceAllString(text, "")
	text = referencedFiles.ReplaceAllString(text, "")
	if strings.Contains(text, "<") || strings.HasPrefix(text, "[") {
		text = withoutWrappers(interrupted.ReplaceAllString(injected.ReplaceAllString(text, ""), ""))
	}
	return strings.TrimSpace(escaped.ReplaceAllString(text, ""))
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
