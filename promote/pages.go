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

// pages holds Markdown files, by their paths in the repository.
type pages map[string][]byte

const learningsPage = "learnings.md"

// marker returns the HTML comment that ties a line of the docs to a fact. Readers do not see it. It
// is a stored format.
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

// edit replaces a page's lines with what change returns. change is given the page's line ending to
// use for new lines, and the other lines keep their bytes.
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

// insert adds a list item at the end of a passage's section. It returns false if the page no longer
// has that section.
func (ps pages) insert(path string, near coverage.Passage, text string) bool {
	var section *coverage.Section
	// If several sections have the same heading, take the last that starts before the passage.
	for _, s := range coverage.Sections(ps[path]) {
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

// appendToLearningsSection adds a list item under a page's Learnings heading, which it adds if need be.
func (ps pages) appendToLearningsSection(path, text string) {
	for _, s := range coverage.Sections(ps[path]) {
		if strings.EqualFold(s.Heading, "Learnings") {
			ps.addItem(path, s.End, text)
			return
		}
	}
	if len(bytes.TrimSpace(ps[path])) > 0 {
		ps.edit(path, func(lines []string, newline string) []string {
			if !blank(lines[len(lines)-1]) {
				lines = append(lines, newline)
			}
			return append(lines, "## Learnings"+newline)
		})
	}
	ps.appendLearning(path, text)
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

// replace puts text in place of a fact and its marker. was is the fact's original text.
//
// A person may have moved the fact into a paragraph of their own. So unless the fact is a whole
// list item, only the sentences just before the marker are replaced: as many of them as was has.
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
