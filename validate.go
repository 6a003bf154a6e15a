package loam

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/loam-memory/loam/internal/text"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/policy"
)

func invalid(format string, args ...any) error {
	return memory.Errorf(memory.ErrInvalid, format, args...)
}

func tooLarge(format string, args ...any) error {
	return memory.Errorf(memory.ErrTooLarge, format, args...)
}

func conflict(format string, args ...any) error {
	return memory.Errorf(memory.ErrConflict, format, args...)
}

func checkSize(what string, size, limit int) error {
	if size <= limit {
		return nil
	}
	name := fmt.Sprint(limit, " bytes")
	if limit >= 1<<20 {
		name = fmt.Sprint(limit>>20, " MiB")
	} else if limit >= 1<<10 {
		name = fmt.Sprint(limit>>10, " KiB")
	}
	return tooLarge("the %s is %d bytes; the limit is %s", what, size, name)
}

func checkText(what, s string, limit int) error {
	switch {
	case len(s) > limit:
		return checkSize(what, len(s), limit)
	case !utf8.ValidString(s):
		return invalid("the %s is not valid UTF-8; convert it first", what)
	case strings.ContainsRune(s, 0):
		return invalid("the %s has a NUL byte; is it binary, or UTF-16?", what)
	}
	return nil
}

func checkName(what, s string) error {
	if strings.ContainsFunc(s, unicode.IsControl) {
		return invalid("the %s has a line break or another control character", what)
	}
	return checkText(what, s, memory.MaxNameBytes)
}

func checkActor(a memory.Actor) error {
	return cmp.Or(checkName("user", a.User), checkName("agent", a.Agent), checkName("session", a.Session))
}

func checkOneOf[T ~string](what string, v T, known []T) error {
	if slices.Contains(known, v) {
		return nil
	}
	names := make([]string, len(known))
	for i, k := range known {
		names[i] = string(k)
	}
	return invalid("unknown %s %.40q; use one of %s", what, v, strings.Join(names, ", "))
}

func checkImportance(n int) error {
	if n < 1 || n > 5 {
		return invalid("importance %d is out of range; use 1 to 5", n)
	}
	return nil
}

func cleanScope(scope string) (string, error) {
	scope = policy.NormalizeScope(scope)
	if n := strings.Count(scope, "/") + 1; n > memory.MaxScopeSegments {
		return "", tooLarge("the scope has %d segments; the limit is %d", n, memory.MaxScopeSegments)
	}
	return scope, cmp.Or(checkSize("scope", len(scope), memory.MaxScopeBytes), checkName("scope", scope))
}

// cleanTags trims tags, and drops blanks and repeats in any letter case.
func cleanTags(tags []string) ([]string, error) {
	var clean []string
	for _, tag := range tags {
		tag = strings.TrimSpace(tag)
		if err := checkName("tag", tag); err != nil {
			return nil, err
		}
		if tag != "" && !hasTag(clean, tag) {
			clean = append(clean, tag)
		}
		if len(clean) > memory.MaxTags {
			return nil, tooLarge("%d tags given; the limit is %d", len(tags), memory.MaxTags)
		}
	}
	return clean, nil
}

func hasTag(tags []string, tag string) bool {
	return slices.ContainsFunc(tags, func(t string) bool { return strings.EqualFold(t, tag) })
}

// cleanTimes puts times in their stored form.
func cleanTimes(times ...*time.Time) error {
	for _, t := range times {
		if *t = stamp(*t); t.Year() < 1 || t.Year() > 9999 {
			return invalid("the year %d is out of range; use 1 to 9999", t.Year())
		}
	}
	return nil
}

func cleanLimit(limit, standard int) (int, error) {
	switch {
	case limit < 0:
		return 0, invalid("the limit is %d; it cannot be negative", limit)
	case limit > memory.MaxResults:
		return 0, tooLarge("%d results asked for; the limit is %d", limit, memory.MaxResults)
	}
	return cmp.Or(limit, standard), nil
}

// checkMemory checks the fields of a memory that is about to be stored.
func checkMemory(m *memory.Memory) error {
	if err := cmp.Or(
		checkText("text", m.Text, memory.MaxTextBytes),
		checkOneOf("kind", m.Kind, memory.Kinds()),
		checkOneOf("status", m.Status, memory.Statuses()),
		checkImportance(m.Importance),
		checkActor(memory.Actor{User: m.User, Agent: m.Agent, Session: m.Session}),
		checkName("key", m.Key), checkName("speaker", m.Speaker), checkText("ref", m.Ref, memory.MaxRefBytes),
		checkMetadata(m.Metadata),
	); err != nil {
		return err
	}
	switch {
	case text.Blank(m.Text):
		return invalid("the text is blank")
	case m.Key != "" && m.Kind != memory.Fact && m.Kind != memory.Working:
		return invalid("only facts and working memories have a key, and this is of kind %s", m.Kind)
	case m.Kind == memory.Working && m.Session == "":
		return memory.Errorf(memory.ErrIdentityRequired, "a working memory needs a session")
	case m.Private && m.User == "":
		return memory.Errorf(memory.ErrIdentityRequired, "a private memory needs a user")
	}
	return nil
}

func checkMetadata(metadata map[string]string) error {
	size := 0
	for name, value := range metadata {
		size += len(name) + len(value)
	}
	err := checkSize("metadata", size, memory.MaxMetadataBytes)
	for name, value := range metadata {
		err = cmp.Or(err, checkText("metadata", name, size), checkText("metadata", value, size))
	}
	return err
}
