package core

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/loam-memory/loam/internal/search/text"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/policy"
)

// Invalid returns a [memory.ErrInvalid].
func Invalid(format string, args ...any) error {
	return memory.Errorf(memory.ErrInvalid, format, args...)
}

// TooLarge returns a [memory.ErrTooLarge].
func TooLarge(format string, args ...any) error {
	return memory.Errorf(memory.ErrTooLarge, format, args...)
}

// Conflict returns a [memory.ErrConflict].
func Conflict(format string, args ...any) error {
	return memory.Errorf(memory.ErrConflict, format, args...)
}

// CheckSize refuses a size that is over its limit. In these checks, what names the value in the error.
func CheckSize(what string, size, limit int) error {
	if size <= limit {
		return nil
	}
	name := fmt.Sprint(limit, " bytes")
	if limit >= 1<<20 {
		name = fmt.Sprint(limit>>20, " MiB")
	} else if limit >= 1<<10 {
		name = fmt.Sprint(limit>>10, " KiB")
	}
	return TooLarge("the %s is %d bytes; the limit is %s", what, size, name)
}

// CheckText refuses a text that is too long, or that a store could not hold.
func CheckText(what, s string, limit int) error {
	switch {
	case len(s) > limit:
		return CheckSize(what, len(s), limit)
	case !utf8.ValidString(s):
		return Invalid("the %s is not valid UTF-8; convert it first", what)
	case strings.ContainsRune(s, 0):
		return Invalid("the %s has a NUL byte; is it binary, or UTF-16?", what)
	}
	return nil
}

// CheckName is CheckText for a short name on one line.
func CheckName(what, s string) error {
	if strings.ContainsFunc(s, unicode.IsControl) {
		return Invalid("the %s has a line break or another control character", what)
	}
	return CheckText(what, s, memory.MaxNameBytes)
}

// CheckActor checks an actor's names.
func CheckActor(a memory.Actor) error {
	return cmp.Or(CheckName("user", a.User), CheckName("agent", a.Agent), CheckName("session", a.Session))
}

// CheckOneOf refuses a value that is not a known one.
func CheckOneOf[T ~string](what string, v T, known []T) error {
	if slices.Contains(known, v) {
		return nil
	}
	names := make([]string, len(known))
	for i, k := range known {
		names[i] = string(k)
	}
	return Invalid("unknown %s %.40q; use one of %s", what, v, strings.Join(names, ", "))
}

// CheckImportance refuses an importance that is out of range.
func CheckImportance(n int) error {
	if n < 1 || n > 5 {
		return Invalid("importance %d is out of range; use 1 to 5", n)
	}
	return nil
}

// CleanScope normalises and checks a scope. A blank one becomes empty.
func CleanScope(scope string) (string, error) {
	scope = policy.NormalizeScope(scope)
	if n := strings.Count(scope, "/") + 1; n > memory.MaxScopeSegments {
		return "", TooLarge("the scope has %d segments; the limit is %d", n, memory.MaxScopeSegments)
	}
	return scope, cmp.Or(CheckSize("scope", len(scope), memory.MaxScopeBytes), CheckName("scope", scope))
}

// CleanTags trims tags, and drops blanks and repeats in any letter case.
func CleanTags(tags []string) ([]string, error) {
	var clean []string
	for _, tag := range tags {
		tag = strings.TrimSpace(tag)
		if err := CheckName("tag", tag); err != nil {
			return nil, err
		}
		if tag != "" && !HasTag(clean, tag) {
			clean = append(clean, tag)
		}
		if len(clean) > memory.MaxTags {
			return nil, TooLarge("%d tags given; the limit is %d", len(tags), memory.MaxTags)
		}
	}
	return clean, nil
}

// HasTag reports whether a tag is among tags, in any letter case.
func HasTag(tags []string, tag string) bool {
	return slices.ContainsFunc(tags, func(t string) bool { return strings.EqualFold(t, tag) })
}

// CleanTimes puts times in their stored form.
func CleanTimes(times ...*time.Time) error {
	for _, t := range times {
		*t = storedTime(*t)
		if t.Year() < 1 || t.Year() > 9999 {
			return Invalid("the year %d is out of range; use 1 to 9999", t.Year())
		}
	}
	return nil
}

// CleanLimit checks a limit on results, and returns standard in place of zero.
func CleanLimit(limit, standard int) (int, error) {
	switch {
	case limit < 0:
		return 0, Invalid("the limit is %d; it cannot be negative", limit)
	case limit > memory.MaxResults:
		return 0, TooLarge("%d results asked for; the limit is %d", limit, memory.MaxResults)
	}
	return cmp.Or(limit, standard), nil
}

// checkMemory checks the fields of a memory that is about to be stored.
func checkMemory(m *memory.Memory) error {
	err := cmp.Or(
		CheckText("text", m.Text, memory.MaxTextBytes),
		CheckOneOf("kind", m.Kind, memory.Kinds()),
		CheckOneOf("status", m.Status, memory.Statuses()),
		CheckImportance(m.Importance),
		CheckActor(memory.Actor{User: m.User, Agent: m.Agent, Session: m.Session}),
		CheckName("key", m.Key),
		CheckName("speaker", m.Speaker),
		CheckText("ref", m.Ref, memory.MaxRefBytes),
		checkMetadata(m.Metadata, memory.MaxMetadataBytes),
	)
	if err != nil {
		return err
	}
	switch {
	case text.Blank(m.Text):
		return Invalid("the text is blank")
	case m.Key != "" && m.Kind != memory.Fact && m.Kind != memory.Working:
		return Invalid("only facts and working memories have a key, and this is of kind %s", m.Kind)
	case m.Kind == memory.Working && m.Session == "":
		return memory.Errorf(memory.ErrIdentityRequired, "a working memory needs a session")
	case m.Private && m.User == "":
		return memory.Errorf(memory.ErrIdentityRequired, "a private memory needs a user")
	}
	return nil
}

func checkMetadata(metadata map[string]string, mostBytes int) error {
	size := 0
	for name, value := range metadata {
		size += len(name) + len(value)
	}
	err := CheckSize("metadata", size, mostBytes)
	for name, value := range metadata {
		err = cmp.Or(err, CheckText("metadata", name, size), CheckText("metadata", value, size))
	}
	return err
}

// CheckLinks checks the form of links that come from outside.
func CheckLinks(links []memory.Link) error {
	for _, link := range links {
		if !memory.ValidID(link.To) {
			return Invalid("a link points to %.40q, which is not an id", link.To)
		}
		known := []memory.LinkType{memory.Supersedes, memory.DerivedFrom, memory.ContestedBy}
		if err := CheckOneOf("link type", link.Type, known); err != nil {
			return err
		}
	}
	return nil
}
