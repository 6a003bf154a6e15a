package importer

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"iter"
	"regexp"
	"strings"

	"github.com/loam-memory/loam/memory"
)

// Transcript yields what the user and the assistant said in a Claude Code
// transcript, as private episodes with no scope. r may be the tail of a file that
// is being written: a broken first or last line is passed over. Errors are as for [Read].
func Transcript(r io.Reader) iter.Seq2[Row, error] {
	return Read(r, Options{Format: ClaudeCode})
}

type transcriptFile struct{ in *input }

func (t *transcriptFile) next() (Row, error) {
	in := t.in
	for len(in.peek(1)) > 0 {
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
		var row Row
		if err == nil && len(bytes.TrimSpace(line)) > 0 {
			row, err = transcriptLine(bytes.TrimPrefix(line, []byte(bom)))
		}
		whole := bytes.HasSuffix(bytes.TrimSpace(line), []byte("}"))
		in.skipLine()
		// The first line of a file's tail, and the last of a file that is being written, may be cut short.
		mayBeCut := number == 1 || !ended || !whole && len(in.peek(1)) == 0
		switch {
		case errors.Is(err, errTooLarge): // an image, or a tool's output
		case err != nil && !mayBeCut:
			return Row{}, &RowError{number, err.Error()}
		case row.Text != "":
			row.Line = number
			return row, nil
		}
	}
	return Row{}, io.EOF
}

// transcriptLine returns a row without text for a line in which nobody speaks.
func transcriptLine(data []byte) (Row, error) {
	var l struct {
		Type, UUID, SessionID, Cwd                               string
		Timestamp                                                date
		IsSidechain, IsMeta, IsCompactSummary, IsAPIErrorMessage bool
		Message                                                  struct{ Content blocks }
	}
	err := unmarshal(data, &l)
	isMessage := l.Type == "user" || l.Type == "assistant"
	isBroken := l.Type == "" && !json.Valid(data)
	isGenerated := l.IsSidechain || l.IsMeta || l.IsCompactSummary || l.IsAPIErrorMessage
	if !isMessage && !isBroken || isGenerated {
		return Row{}, nil
	}
	if err != nil {
		return Row{}, err
	}
	row := turn(l.SessionID, l.UUID, l.Type, Spoken(string(l.Message.Content)), l.Timestamp)
	row.Dir = l.Cwd
	return row, nil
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
