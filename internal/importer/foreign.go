package importer

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"
)

// unmarshal reads one record of another tool, whose unknown fields do not matter.
func unmarshal(data []byte, record any) error {
	if !utf8.Valid(data) {
		return errEncoding
	}
	err := json.Unmarshal(data, record)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%q holds a JSON %s, which this format does not have there; correct it, or check --format", wrong.Field, wrong.Value)
	}
	if _, ok := errors.AsType[*json.SyntaxError](err); ok {
		return errors.New("not valid JSON; mend or remove it")
	}
	return err
}

// A date is a time in any spelling that has one meaning.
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
