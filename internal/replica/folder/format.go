package folder

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/replica"
	"github.com/loam-memory/loam/internal/textfile"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/policy"
)

// This file has the stored format, which docs/sync.md describes.

const (
	formatVersion = 1
	// factsDir holds a bucket for each prefix of an id.
	factsDir = "facts"

	maxFileBytes = 8 << 20 // enough for the longest text, even if JSON escapes all of it
)

var errFileTooLarge = fmt.Errorf("it is over the limit of %d MiB for a file", maxFileBytes>>20)

// A document is what a file holds: one state of a fact, one use of it, or its erasure.
type document struct {
	Format int `json:"loam_format"`
	replica.Copy
	Use *use `json:"use,omitempty"`
	// Withdrawn marks a file that tells nothing any more. It had a name or a reason which an erasure has since blanked.
	Withdrawn bool `json:"withdrawn,omitempty"`
}

// A use is a [memory.Use] as a folder holds it.
type use struct {
	User  string `json:"user,omitempty"`
	Agent string `json:"agent,omitempty"`
	Day   string `json:"day"`
	// Occasion tells one conversation's use of the fact from another's. It is empty if there was no conversation.
	Occasion string `json:"occasion,omitempty"`
}

// encodeFact returns the file for a fact's state, with its scope relative to the folder's.
func encodeFact(fact replica.Copy, scope string) ([]byte, error) {
	fact.Scope = "." + strings.TrimPrefix(fact.Scope, scope)
	fact.Uses = nil
	return encode(document{Format: formatVersion, Copy: fact})
}

func encodeUse(id string, u use) ([]byte, error) {
	return encode(struct {
		Format int    `json:"loam_format"`
		ID     string `json:"id"`
		Use    use    `json:"use"`
	}{formatVersion, id, u})
}

// encodeErasure returns one line, so that it stays whole if git's union merge joins it to a fact.
func encodeErasure(id string) []byte {
	return fmt.Appendf(nil, `{"loam_format": %d, "id": %q, "erased": true}`+"\n", formatVersion, id)
}

func encodeWithdrawal(id string) []byte {
	return fmt.Appendf(nil, `{"loam_format": %d, "id": %q, "withdrawn": true}`+"\n", formatVersion, id)
}

func encode(value any) ([]byte, error) {
	var file bytes.Buffer
	encoder := json.NewEncoder(&file)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return nil, err
	}
	if file.Len() > maxFileBytes {
		return nil, errFileTooLarge
	}
	return file.Bytes(), nil
}

var conflictMarker = regexp.MustCompile(`(?m)^(<{7}|>{7})`)

// decode returns the documents of a file, with their scopes placed under the folder's. They are all about one id.
func decode(raw []byte, scope string) ([]document, error) {
	text, err := io.ReadAll(textfile.NewReader(bytes.NewReader(raw)))
	if err != nil {
		return nil, err
	}
	if conflictMarker.Match(text) {
		return nil, errors.New("it has a git conflict marker; keep either side")
	}
	var documents []document
	decoder := json.NewDecoder(bytes.NewReader(text))
	for {
		var value json.RawMessage
		err := decoder.Decode(&value)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, damaged(err)
		}
		doc, err := decodeDocument(value, scope)
		if err != nil {
			return nil, err
		}
		if len(documents) > 0 && doc.ID != documents[0].ID {
			return nil, errors.New("it is about more than one fact")
		}
		documents = append(documents, doc)
	}
	if len(documents) == 0 {
		return nil, damaged(errors.New("empty"))
	}
	return documents, nil
}

func damaged(cause error) error {
	return fmt.Errorf("it is damaged (%w); restore it from git, or delete it", cause)
}

func decodeDocument(value json.RawMessage, scope string) (document, error) {
	if !utf8.Valid(value) {
		return document{}, damaged(errors.New("not UTF-8"))
	}
	// Decoding goes on past a field of the wrong type, so a newer format is known by its number.
	var doc document
	err := json.Unmarshal(value, &doc)
	switch {
	case doc.Format > formatVersion:
		return doc, fmt.Errorf("it has format %d, and this Loam reads format %d; upgrade Loam", doc.Format, formatVersion)
	case err != nil:
		return doc, damaged(err)
	case doc.Format < 1:
		return doc, errors.New("it has no loam_format, so it is not one of Loam's files")
	case !memory.ValidID(doc.ID):
		return doc, damaged(fmt.Errorf("%.40q is not an id", doc.ID))
	case doc.Erased, doc.Withdrawn:
		return doc, nil
	case doc.Use != nil:
		return doc, doc.Use.check()
	case doc.Kind != memory.Fact || doc.Private:
		return doc, errors.New("it is not a shared fact, and a folder holds nothing else")
	}
	segments := strings.Split(doc.Scope, "/")
	climbs := slices.ContainsFunc(segments, func(s string) bool { return strings.TrimSpace(s) == ".." })
	if segments[0] != "." || climbs {
		return doc, fmt.Errorf("its scope %.80q is not the folder's own, which is \".\", or one below it", doc.Scope)
	}
	doc.Scope = policy.NormalizeScope(scope + doc.Scope[1:])
	return doc, nil
}

var occasionForm = regexp.MustCompile(`^([0-9a-f]{16})?$`)

func (u use) check() error {
	day, err := time.Parse(time.DateOnly, u.Day)
	if err != nil || day.Year() < 1970 {
		return damaged(fmt.Errorf("%.40q is not the day of a use", u.Day))
	}
	if !occasionForm.MatchString(u.Occasion) {
		return damaged(fmt.Errorf("%.40q is not an occasion", u.Occasion))
	}
	return core.CheckActor(memory.Actor{User: core.Unverified(u.User), Agent: u.Agent})
}

func bucketOf(id string) string { return id[:2] }

// shortHash returns 16 hex digits.
func shortHash(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:8])
}
