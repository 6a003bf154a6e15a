package importer

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"time"

	"github.com/loam-memory/loam/memory"
)

// MaxPageRows is the most rows of a [Page] that are followed from one import to the next.
const MaxPageRows = 20_000

// maxSectionBytes is as much as a request to a server can hold.
const maxSectionBytes = 32 << 20

// A Section is some rows, with what the engine must know of the file that they came from.
// It is written as one line of JSON, followed by the rows as JSON Lines.
type Section struct {
	// Bytes is the length of the rows.
	Bytes int `json:"bytes"`
	// Page is set if the rows are all that a Markdown page says.
	Page *Page `json:"page,omitempty"`
	// Repeats says, by a row's line in the section, how many identical rows were in the file's earlier parts.
	Repeats map[int]uint32 `json:"repeats,omitempty"`
	// Began is when the engine took the file's first part.
	Began time.Time `json:"began,omitzero"`

	Rows []byte `json:"-"`
}

// A Page says which Markdown file some rows came from.
type Page struct {
	// ID is the same for one file however it is named, and in every clone of its repository.
	ID string `json:"id"`
	// Copy differs between those clones.
	Copy string `json:"copy"`
	// Name is the file as the user named it.
	Name string `json:"name"`
	// Path is the file's absolute path, and InRepository its path from the top of its repository, if it has one.
	Path         string `json:"path"`
	InRepository string `json:"in_repository,omitempty"`
}

// Encode writes the section.
func (s Section) Encode(w io.Writer) error {
	s.Bytes = len(s.Rows)
	if err := json.NewEncoder(w).Encode(s); err != nil {
		return err
	}
	_, err := w.Write(s.Rows)
	return err
}

// ReadSection returns the next section of r, or [io.EOF].
func ReadSection(r *bufio.Reader) (Section, error) {
	var s Section
	header, err := r.ReadBytes('\n')
	if err != nil && (len(header) == 0 || !errors.Is(err, io.EOF)) {
		return s, err
	}
	if json.Unmarshal(header, &s) != nil || s.Bytes < 0 || s.Bytes > maxSectionBytes || s.Page != nil && s.Page.ID == "" {
		return s, memory.Errorf(memory.ErrInvalid, "a section does not start with a valid header; send plain rows without 'sections'")
	}
	s.Rows, err = io.ReadAll(io.LimitReader(r, int64(s.Bytes)))
	if err == nil && len(s.Rows) < s.Bytes {
		return s, memory.Errorf(memory.ErrInvalid, "a section is cut short; send it again")
	}
	return s, err
}
