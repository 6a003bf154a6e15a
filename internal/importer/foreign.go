package importer

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/loam-memory/loam/memory"
)

// unmarshal reads one record of another tool, whose unknown fields do not matter.
func unmarshal(data []byte, record any) error {
	if !utf8.Valid(data) {
		return errEncoding
	}
	err := json.Unmarshal(data, record)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%q holds a JSON %s, which this format does not have there; correct it, or check the choice of format",
			wrong.Field, wrong.Value)
	}
	if _, ok := errors.AsType[*json.SyntaxError](err); ok {
		return errors.New("not valid JSON; mend or remove it")
	}
	return err
}

// A date is a time in JSON, in any spelling that is not ambiguous.
type date struct{ time.Time }

func (d *date) UnmarshalJSON(data []byte) (err error) {
	if v := jsonValue(data).tidy(); v.kind != null && v.filled() {
		d.Time, err = v.time("")
	}
	return err
}

// paragraphs joins the texts that are not blank.
func paragraphs(texts ...string) string {
	var kept []string
	for _, text := range texts {
		if text = strings.TrimSpace(text); text != "" {
			kept = append(kept, text)
		}
	}
	return strings.Join(kept, "\n\n")
}

// converters make rows of one record of each JSON format.
var converters = map[Format]func(record []byte) ([]Row, error){
	MCPMemory: convert(mcpRecord.rows),
	Mem0:      convert(mem0Record.rows),
	Engram:    convert(engramExport.rows),
	Rig:       convert(rigRecord.rows),
	ChatGPT:   convert(chatGPTConversation.rows),
	Claude:    convert(claudeConversation.rows),
}

func convert[T any](rows func(T) ([]Row, error)) func([]byte) ([]Row, error) {
	return func(data []byte) ([]Row, error) {
		var record T
		if err := unmarshal(data, &record); err != nil {
			return nil, err
		}
		return rows(record)
	}
}

func lacks(field string) error {
	return fmt.Errorf("the record has no %q; remove it, or check the choice of format", field)
}

// A foreignID is a string or a number.
type foreignID string

func (id *foreignID) UnmarshalJSON(data []byte) error {
	s, err := jsonValue(data).string()
	*id = foreignID(s)
	return err
}

// A level is an importance, in any spelling.
type level int

func (l *level) UnmarshalJSON(data []byte) error {
	v := jsonValue(data)
	if v.placeholder() {
		return nil
	}
	n, err := v.importance()
	*l = level(n)
	return err
}

// A tagList is a list, or one string of tags.
type tagList []string

func (t *tagList) UnmarshalJSON(data []byte) (err error) {
	*t, err = jsonValue(data).tags()
	return err
}

// withoutEmpty deletes the pairs whose value is empty, and returns the map.
func withoutEmpty(pairs map[string]string) map[string]string {
	maps.DeleteFunc(pairs, func(_, value string) bool { return value == "" })
	return pairs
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
