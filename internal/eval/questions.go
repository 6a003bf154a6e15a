package eval

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/loam-memory/loam/memory"
)

// Read reads questions from JSON Lines or a JSON array. One bad question fails the
// file: a figure from the rest would pass for that of the whole.
func Read(r io.Reader) ([]Question, error) {
	data, err := io.ReadAll(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	if err != nil {
		return nil, err
	}
	dec := json.NewDecoder(bytes.NewReader(data))
	if bytes.HasPrefix(bytes.TrimSpace(data), []byte("[")) {
		_, _ = dec.Token()
	}
	var questions []Question
	for dec.More() {
		next := bytes.TrimLeft(data[dec.InputOffset():], ", \t\r\n")
		var q struct {
			Scope, Query string
			Refs         []label
			Group        label
		}
		err := dec.Decode(&q)
		if err == nil && (strings.TrimSpace(q.Query) == "" || len(q.Refs) == 0 || slices.Contains(q.Refs, "")) {
			err = errors.New("the query or the refs are missing")
		}
		if err != nil {
			line := 1 + bytes.Count(data[:len(data)-len(next)], []byte("\n"))
			return nil, memory.Errorf(memory.ErrInvalid, `line %d: %w; a question is {"scope": "…", "query": "…", "refs": ["…"], "group": "…"}`, line, err)
		}
		question := Question{Scope: q.Scope, Query: q.Query, Group: string(q.Group)}
		for _, ref := range q.Refs {
			question.Refs = append(question.Refs, string(ref))
		}
		questions = append(questions, question)
	}
	if len(questions) == 0 {
		return nil, memory.Errorf(memory.ErrInvalid, "the file has no questions")
	}
	return questions, nil
}

// A label is a string that may be written as a number.
type label string

func (l *label) UnmarshalJSON(data []byte) error {
	if data[0] >= '0' && data[0] <= '9' {
		*l = label(data)
		return nil
	}
	return json.Unmarshal(data, (*string)(l))
}
