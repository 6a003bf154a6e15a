package replica

import (
	"bytes"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/memory"
)

const (
	quotedPattern  = `"(?:[^"\\]|\\.)*"`
	tagListPattern = `\[((?:` + quotedPattern + ` ?)*)\]`
)

var (
	quoted = regexp.MustCompile(quotedPattern)
	// changeText matches what [core.DescribeChange] writes.
	changeText = regexp.MustCompile(`^(?:importance \d → ([1-5])(?:, |$))?` +
		`(?:pinned \w+ → (true|false)(?:, |$))?` +
		`(?:tags ` + tagListPattern + ` → ` + tagListPattern + `(?:, |$))?` +
		`(?:expires \S+ → ([^\s,]+)(?:, |$))?` +
		`(anchored afresh)?$`)
)

// A change is what one entry did to a memory's settings. What it left alone is empty.
type change struct {
	importance, pinned, expires string
	tagsBefore, tagsAfter       []string
	anchored                    bool
}

func changeOf(e memory.AuditEntry) change {
	if e.Action != memory.ActionSet {
		return change{}
	}
	parts := changeText.FindStringSubmatch(e.Change)
	if parts == nil {
		return change{}
	}
	return change{
		importance: parts[1], pinned: parts[2], tagsBefore: parseTags(parts[3]), tagsAfter: parseTags(parts[4]),
		expires: parts[5], anchored: parts[6] != "",
	}
}

func parseTags(list string) []string {
	var tags []string
	for _, q := range quoted.FindAllString(list, memory.MaxTags) {
		tag, err := strconv.Unquote(q)
		if err == nil && strings.TrimSpace(tag) != "" && core.CheckName("tag", tag) == nil {
			tags = append(tags, tag)
		}
	}
	return tags
}

// applySettings gives each of m's settings the value of its latest change. One that no entry changed stays as it is.
func applySettings(m *memory.Memory, entries []memory.AuditEntry) {
	hasTag := map[string]bool{}
	var latestTags []string
	for _, e := range entries {
		c := changeOf(e)
		if importance, err := strconv.Atoi(c.importance); err == nil {
			m.Importance = importance
		}
		if c.pinned != "" {
			m.Pinned = c.pinned == "true"
		}
		if c.expires == "never" {
			m.ExpiresAt = time.Time{}
		} else if t, err := time.Parse(time.RFC3339Nano, c.expires); err == nil && core.CleanTimes(&t) == nil {
			m.ExpiresAt = t
		}
		for _, tag := range slices.Concat(c.tagsBefore, c.tagsAfter) {
			isAfter := slices.Contains(c.tagsAfter, tag)
			if isAfter != slices.Contains(c.tagsBefore, tag) {
				hasTag[tag] = isAfter
			}
			latestTags = c.tagsAfter
		}
	}
	if len(hasTag) > 0 || latestTags != nil {
		m.Tags = changedTags(m.Tags, hasTag, latestTags)
	}
}

// changedTags applies the changes in hasTag to some tags. They come in the order of the latest list, and then by name.
func changedTags(tags []string, hasTag map[string]bool, latest []string) []string {
	var kept []string
	for _, tag := range slices.Sorted(slices.Values(tags)) {
		if _, changed := hasTag[tag]; !changed {
			kept = append(kept, tag)
		}
	}
	for _, tag := range slices.Sorted(maps.Keys(hasTag)) {
		if hasTag[tag] && !core.HasTag(kept, tag) && len(kept) < memory.MaxTags {
			kept = append(kept, tag)
		}
	}
	place := func(tag string) int {
		if i := slices.Index(latest, tag); i >= 0 {
			return i
		}
		return len(latest)
	}
	slices.SortStableFunc(kept, func(a, b string) int { return place(a) - place(b) })
	return kept
}

// latestAnchors returns the anchors of the copy that was anchored last. An entry does not say what they became.
func latestAnchors(a, b Copy) *memory.Anchors {
	timeOfA := lastAnchored(a)
	timeOfB := lastAnchored(b)
	var takeB bool
	switch {
	case !timeOfA.Equal(timeOfB):
		takeB = timeOfB.After(timeOfA)
	case timeOfA.IsZero():
		takeB = wasRecordedFirst(b, a)
	default:
		jsonOfA, _ := json.Marshal(a.Anchors) // they hold only strings and booleans
		jsonOfB, _ := json.Marshal(b.Anchors)
		takeB = bytes.Compare(jsonOfB, jsonOfA) > 0
	}
	if takeB {
		return b.Anchors.Clone()
	}
	return a.Anchors.Clone()
}

func lastAnchored(c Copy) time.Time {
	for _, e := range slices.Backward(c.Audit) {
		if changeOf(e).anchored {
			return e.Time
		}
	}
	return time.Time{}
}
