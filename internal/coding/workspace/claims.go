package workspace

import (
	"os"
	"path/filepath"
	"strings"
)

// Claims is a folder that records which of this machine's repositories took each scope first.
// It holds digests, and no names. If it is "" or cannot be written, no scope has an owner.
type Claims string

func (c Claims) file(scope string) string {
	return filepath.Join(string(c), digest(strings.ToLower(scope)))
}

// owner returns the id of the repository that took a scope, or "".
func (c Claims) owner(scope string) string {
	if c == "" {
		return ""
	}
	id, _ := os.ReadFile(c.file(scope))
	return string(id)
}

// take gives a scope to a repository unless another has it, and reports whether the repository may use it.
func (c Claims) take(scope, id string) bool {
	if c != "" && c.owner(scope) == "" {
		_ = c.create(scope, id) // fails if another process got there first
	}
	owner := c.owner(scope)
	return owner == "" || owner == id
}

// create writes a claim under another name and then links it, so that nobody reads half of one.
func (c Claims) create(scope, id string) error {
	if err := os.MkdirAll(string(c), 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(string(c), "draft-")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	defer draft.Close()
	if _, err := draft.WriteString(id); err != nil {
		return err
	}
	return os.Link(draft.Name(), c.file(scope))
}
