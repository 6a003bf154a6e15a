package eval

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/loam-memory/loam/internal/textfile"
	"github.com/loam-memory/loam/memory"
)

const maxFileBytes = 64 << 20

// Read reads questions from JSON Lines or a JSON array. One bad question fails the whole file,
// because a score for the rest could be mistaken for the score of all.
func Read(r io.Reader) ([]Question, error) {
	data, err := io.ReadAll(io.LimitReader(textfile.NewReader(r), maxFileBytes+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxFileBytes {
		return nil, memory.Errorf(memory.ErrTooLarge, "the file is over the limit of %d MiB; split it up", maxFileBytes>>20)
	}
	dec := json.NewDecoder(bytes.NewReader(data))
	lineAt := func(offset int64) int {
		next := bytes.TrimLeft(data[offset:], ", \t\r\n")
		return 1 + bytes.Count(data[:len(data)-len(next)], []byte("\n"))
	}
	var end string
	if bytes.HasPrefix(bytes.TrimLeft(data, space), []byte("[")) {
		_, _ = dec.Token()
		end = "]"
	}
	var questions []Question
	for dec.More() {
		start := dec.InputOffset()
		q, err := readQuestion(dec)
		if err != nil {
			return nil, memory.Errorf(memory.ErrInvalid,
				`line %d: %w; a question is {"scope": "…", "query": "…", "refs": ["…"], "group": "…"}`, lineAt(start), err)
		}
		questions = append(questions, q)
	}
	switch rest := dec.InputOffset(); {
	case string(bytes.Trim(data[rest:], space)) != end:
		return nil, memory.Errorf(memory.ErrInvalid,
			"line %d: the file is cut short, or goes on after its end; give one JSON array, or JSON Lines", lineAt(rest))
	case len(questions) == 0:
		return nil, memory.Errorf(memory.ErrInvalid, "the file has no questions")
	}
	return questions, nil
}

const space = " \t\r\n"

func readQuestion(dec *json.Decoder) (Question, error) {
	var q struct {
		Scope, Query string
		Refs         []label
		Group        label
	}
	if err := dec.Decode(&q); err != nil {
		return Question{}, err
	}
	if strings.TrimSpace(q.Query) == "" || len(q.Refs) == 0 || slices.Contains(q.Refs, "") {
		return Question{}, errors.New("the query or the refs are missing")
	}
	question := Question{Scope: q.Scope, Query: q.Query, Group: string(q.Group)}
	for _, ref := range q.Refs {
		question.Refs = append(question.Refs, string(ref))
	}
	return question, nil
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
