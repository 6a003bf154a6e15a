package promote

import (
	"bytes"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/loam-memory/loam/internal/promotion/coverage"
)

// pages is Markdown files, by their paths in the repository.
type pages map[string][]byte

const learningsPage = "learnings.md"

// A marker is an HTML comment, so readers do not see it. It is a stored format.
func marker(id string) string { return "<!-- loam:" + id + " -->" }

var (
	markerPattern = regexp.MustCompile(`<!-- loam:([0-9a-z]{12}) -->`)
	listItem      = regexp.MustCompile(`^\s*([-*+]|\d+[.)])\s+`)
	blockPrefix   = regexp.MustCompile(`^[\s>|]*(([-*+]|\d+[.)]|#+)\s+)?`)
	endsBlock     = regexp.MustCompile("^\\s*($|#|\\||```|~~~|---|===)|-->\\s*$")
	sentenceEnd   = regexp.MustCompile(`([.!?|]|-->)\s+`)
	bullet        = regexp.MustCompile(`^[-*+] `)
)

// markers returns the path of each id's marker.
func (ps pages) markers() map[string]string {
	found := map[string]string{}
	for _, path := range slices.Sorted(maps.Keys(ps)) {
		for _, match := range markerPattern.FindAllSubmatch(ps[path], -1) {
			found[string(match[1])] = path
		}
	}
	return found
}

// edit changes a page's lines. Those that change leaves keep their bytes, and new ones get the page's line ending.
func (ps pages) edit(path string, change func(lines []string, newline string) []string) {
	newline := "\n"
	if bytes.Contains(ps[path], []byte("\r\n")) {
		newline = "\r\n"
	}
	lines := slices.Collect(strings.Lines(string(ps[path])))
	if n := len(lines); n > 0 && !strings.HasSuffix(lines[n-1], "\n") {
		lines[n-1] += newline
	}
	ps[path] = []byte(strings.Join(change(lines, newline), ""))
}

func blank(line string) bool { return strings.TrimSpace(line) == "" }

// insert adds a list item at the end of a passage's section, and reports whether that is still there.
func (ps pages) insert(path string, near coverage.Passage, text string) bool {
	var section *coverage.Section
	for _, s := range coverage.Sections(ps[path]) { // of two with one heading, the last that starts before it
		if s.Heading == near.Heading && (section == nil || s.Line <= near.Line) {
			section = &s
		}
	}
	if section != nil {
		ps.addItem(path, section.End, text)
	}
	return section != nil
}

func (ps pages) appendLearning(path, text string) {
	if len(bytes.TrimSpace(ps[path])) == 0 {
		ps[path] = []byte("# Learnings\n")
	}
	ps.addItem(path, bytes.Count(bytes.TrimRight(ps[path], " \t\r\n"), []byte("\n"))+1, text)
}

// addItem adds a list item after a line, joining any list that ends there.
func (ps pages) addItem(path string, after int, text string) {
	ps.edit(path, func(lines []string, newline string) []string {
		added := []string{newline, "- " + text + newline}
		if after > 0 && bullet.MatchString(lines[after-1]) {
			added = []string{lines[after-1][:2] + text + newline}
		}
		if after < len(lines) && !blank(lines[after]) {
			added = append(added, newline)
		}
		return slices.Insert(lines, after, added...)
	})
}

// replace puts text in place of a fact and its marker. People may have moved the fact among
// words of their own, so unless it has a list item to itself, it is taken to be as many
// sentences before the marker as it had at first.
func (ps pages) replace(id, was, text string) {
	for path, content := range ps {
		if !bytes.Contains(content, []byte(marker(id))) {
			continue
		}
		ps.edit(path, func(lines []string, _ string) []string {
			last := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, marker(id)) })
			first := last
			for first > 0 && !listItem.MatchString(lines[first]) && !endsBlock.MatchString(lines[first-1]) {
				first--
			}
			prefix := blockPrefix.FindString(lines[first])
			before, after, _ := strings.Cut(strings.Join(lines[first:last+1], "")[len(prefix):], marker(id))
			kept := ""
			if first < last || !blank(after) || !listItem.MatchString(prefix) || markerPattern.MatchString(before) {
				ends := sentenceEnd.FindAllStringIndex(strings.TrimRight(before, " \t\r\n"), -1)
				if n := len(ends) - 1 - len(sentenceEnd.FindAllString(strings.TrimSpace(was), -1)); n >= 0 {
					kept = before[:ends[n][1]]
				}
			}
			if !blank(kept + text + after) {
				return slices.Replace(lines, first, last+1, strings.TrimRight(prefix+kept+text, " ")+after)
			}
			if first > 0 && blank(lines[first-1]) && (last+1 == len(lines) || blank(lines[last+1])) {
				first--
			}
			return slices.Delete(lines, first, last+1)
		})
	}
}

func (ps pages) changedFrom(old pages) pages {
	changed := maps.Clone(ps)
	maps.DeleteFunc(changed, func(path string, content []byte) bool { return bytes.Equal(content, old[path]) })
	return changed
}

func (ps pages) diff(old pages) string {
	var all strings.Builder
	for _, path := range slices.Sorted(maps.Keys(ps)) {
		all.Write(diff.Diff("a/"+path, old[path], "b/"+path, ps[path]))
	}
	return all.String()
}
