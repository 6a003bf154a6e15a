// Package pagediff tells which lines of an edited page are new wordings of lines that it had before.
// A line is the text of a fact: its context, such as headings, then ": ", and then its own words.
package pagediff

import (
	"iter"
	"slices"
	"strings"
	"unicode"
)

// None is the partner of a line that has none.
const None = -1

// A Match says which old line a new one continues.
type Match struct {
	// Old is the index of the old line, or None.
	Old int
	// Edited says that the line's own words differ. Otherwise at most its context does.
	Edited bool
}

type diff struct {
	before, after []string
	matches       []Match
	taken         map[int]bool // the old lines that have a partner
}

// Compare returns a match for each line of after. same gives, for each of those, the index of the
// line of before that it is known to repeat, or None.
func Compare(before, after []string, same []int) []Match {
	d := diff{before: before, after: after, taken: map[int]bool{}}
	for _, old := range same {
		d.matches = append(d.matches, Match{Old: old})
		d.taken[old] = true
	}
	d.matchOwnWords()
	d.matchEdits(slices.All)
	d.matchEdits(slices.Backward)
	return d.matches
}

// A group is some old and new lines, by index, that have no partners yet.
type group struct{ before, after []int }

// mostPairs bounds the comparisons in one group. In a larger one, no line is plainly the same as another.
const mostPairs = 10_000

// pair matches the lines of g that are more like each other than either is like any other line.
// A score of 0 rules a pair out.
func (d *diff) pair(g group, edited bool, score func(before, after string) float64) {
	if len(g.before)*len(g.after) > mostPairs {
		return
	}
	bestOld, bestNew := map[int]best{}, map[int]best{}
	for _, old := range g.before {
		for _, line := range g.after {
			s := score(d.before[old], d.after[line])
			bestOld[line] = bestOld[line].with(old, s)
			bestNew[old] = bestNew[old].with(line, s)
		}
	}
	for line, old := range bestOld {
		if back := bestNew[old.index]; old.isClear() && back.isClear() && back.index == line {
			d.matches[line] = Match{Old: old.index, Edited: edited}
			d.taken[old.index] = true
		}
	}
}

// A best is the line with the highest score so far.
type best struct {
	index int
	score float64
	tied  bool
}

func (b best) with(index int, score float64) best {
	if score > b.score {
		return best{index: index, score: score}
	}
	b.tied = b.tied || score == b.score
	return b
}

func (b best) isClear() bool { return b.score > 0 && !b.tied }

// matchOwnWords pairs lines that have the same words in another context, wherever they are.
func (d *diff) matchOwnWords() {
	groups := map[string]group{}
	add := func(text string, to func(*group)) {
		key := strings.Join(words(ownWords(text)), " ")
		g := groups[key]
		to(&g)
		groups[key] = g
	}
	for old, text := range d.before {
		if !d.taken[old] {
			add(text, func(g *group) { g.before = append(g.before, old) })
		}
	}
	for line, text := range d.after {
		if d.matches[line].Old == None {
			add(text, func(g *group) { g.after = append(g.after, line) })
		}
	}
	delete(groups, "")
	for _, g := range groups {
		d.pair(g, false, func(before, after string) float64 {
			// A word or two, such as a value after a label, can end lines that have nothing else in common.
			was, is := words(before), words(after)
			if len(words(ownWords(before))) < 3 && shared(was, is) < len(was) {
				return 0
			}
			return likeness(was, is)
		})
	}
}

// matchEdits pairs lines that are alike, and that follow the same matched line when the page is read in an order.
func (d *diff) matchEdits(inOrder func([]string) iter.Seq2[int, string]) {
	groups := map[int]group{}
	anchor := None
	for old := range inOrder(d.before) {
		if d.taken[old] {
			anchor = old
			continue
		}
		groups[anchor] = group{before: append(groups[anchor].before, old)}
	}
	anchor = None
	for line := range inOrder(d.after) {
		if old := d.matches[line].Old; old != None {
			anchor = old
			continue
		}
		g := groups[anchor]
		g.after = append(g.after, line)
		groups[anchor] = g
	}
	for _, g := range groups {
		alone := len(g.before) == 1 && len(g.after) == 1
		d.pair(g, true, func(before, after string) float64 { return editScore(before, after, alone) })
	}
}

// editScore says how alike two lines are apart from their context, or returns 0 if they are not plainly
// the same line. It takes less if each is alone in its place.
func editScore(before, after string, alone bool) float64 {
	const (
		alike      = 0.6
		alikeAlone = 0.5
		// What follows the shared context may still hold headings, which make lines look more alike than they are.
		contextDiscount = 0.15
	)
	was, is := withoutSharedContext(before, after)
	if alone && was != before && isNumber(was) && isNumber(is) { // "Port: 80" and "Port: 81"
		return alikeAlone
	}
	score := likeness(words(was), words(is)) - contextDiscount
	if own := words(ownWords(before)); len(own) > 1 {
		score = max(score, likeness(own, words(ownWords(after))))
	}
	if score >= alike || alone && score >= alikeAlone {
		return score
	}
	return 0
}

func isNumber(text string) bool {
	return !strings.Contains(text, " ") && strings.ContainsFunc(text, unicode.IsDigit)
}

func withoutSharedContext(a, b string) (string, string) {
	for {
		contextA, restA, inA := strings.Cut(a, ": ")
		contextB, restB, inB := strings.Cut(b, ": ")
		if !inA || !inB || contextA != contextB {
			return a, b
		}
		a, b = restA, restB
	}
}

// ownWords returns what follows the last label on the first line of a text.
func ownWords(text string) string {
	first, _, _ := strings.Cut(text, "\n")
	if at := strings.LastIndex(first, ": "); at >= 0 {
		return text[at+len(": "):]
	}
	return text
}

// words returns the words of a text, in lower case. In a script that has no spaces, each character is one.
func words(text string) []string {
	var spaced strings.Builder
	for _, r := range strings.ToLower(text) {
		switch {
		case unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai):
			spaced.WriteString(" " + string(r) + " ")
		case unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark):
			spaced.WriteRune(r)
		default:
			spaced.WriteByte(' ')
		}
	}
	return strings.Fields(spaced.String())
}

// likeness is the share of all their words that two texts have in common.
func likeness(a, b []string) float64 {
	return 2 * float64(shared(a, b)) / float64(max(1, len(a)+len(b)))
}

func shared(a, b []string) (n int) {
	left := map[string]int{}
	for _, word := range a {
		left[word]++
	}
	for _, word := range b {
		if left[word] > 0 {
			left[word]--
			n++
		}
	}
	return n
}
