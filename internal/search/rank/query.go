package rank

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/loam-memory/loam/internal/search/dates"
	"github.com/loam-memory/loam/internal/search/index"
	"github.com/loam-memory/loam/internal/search/meaning"
	"github.com/loam-memory/loam/internal/search/text"
)

// A Query is what to rank by.
type Query struct {
	Text string
	// Now is the time that "yesterday" counts from.
	Now time.Time
	// User is who asks, and so whom "I" names, beside the speaker "user".
	User string
	// Literal takes Text as plain words: no dates, speakers or near spellings.
	Literal bool
	// Meaning is Text as an embedder sees it, if there is one.
	Meaning meaning.Query
	// Among is the memories that closeness is judged against, whatever their status.
	Among index.Filter
}

// A term is a query's term, weighed against the shards searched.
type term struct {
	text   string
	weight float32 // how rare it is, and how sure we are that it was meant
	// name marks a speaker's name, which tells little inside the turns of a conversation.
	name bool
	// identifier marks the name of a thing that only a few memories speak of, or that is only a tag.
	// Some of those are code.
	identifier, code bool
}

// A reading is a query understood in the light of the shards searched.
type reading struct {
	terms     []term
	asked     float32  // the weight of its words but names and dates, whether or not any memory has them
	length    int      // in terms, with function words
	speakers  []string // terms that name speakers
	days      []days
	asksWhen  bool
	onlyNames bool // every word names a speaker
	foreign   bool // apart from dates it has several words, and no memory has any
}

// days runs from one day up to another.
type days struct{ from, to int32 }

// maxTerms bounds the work for a query that is a whole pasted page. Its rarest
// terms are kept.
const maxTerms = 128

func read(q Query, views []index.View) reading {
	var r reading
	terms := text.Terms(q.Text)
	r.length = len(terms)
	// The words of the query's dates, and whether each is relative: "yesterday" in a
	// memory means another day.
	relative := map[string]bool{}
	inDate := func(term string) bool { _, ok := relative[term]; return ok }
	if !q.Literal {
		mentions := dates.Mentions(q.Text, q.Now)
		r.days, r.asksWhen = daysOf(mentions, views), asksWhen(terms)
		for _, m := range mentions {
			for _, t := range text.Terms(q.Text[m.Start:m.End]) {
				relative[t.Text] = m.Relative
			}
		}
		if slices.ContainsFunc(terms, isFirstPerson) {
			for _, t := range text.Terms("user human " + q.User) {
				r.speakers = append(r.speakers, t.Text)
			}
		}
	}

	var unknown []text.Term
	terms, r.onlyNames = searchTerms(terms), len(terms) > 0
	for _, t := range terms {
		found := term{text: t.Text, weight: rarity(views, t.Text)}
		if holders := frequency(views, t.Text); holders <= fewHolders {
			found.code = isCode(t)
			found.identifier = found.code || holders == 0 || holders <= namesakes && isName(t, q.Text)
		}
		if t.Class == text.Fragment || relative[t.Text] {
			found.weight *= faintWeight
		}
		named := !q.Literal && some(views, func(v index.View) bool { return v.Speakers(t.Text) != nil })
		r.onlyNames = r.onlyNames && named
		if named {
			r.speakers = append(r.speakers, t.Text)
			found.name = !isRole(t.Text)
		}
		if some(views, func(v index.View) bool { return v.Frequency(t.Text) > 0 || v.Tagged(t.Text) != nil }) {
			r.terms = append(r.terms, found)
			if !found.name && !inDate(t.Text) {
				r.asked += found.weight
			}
		} else if !q.Literal && !named && !inDate(t.Text) && (t.Class == text.Content || t.Class == text.Compound) {
			unknown = append(unknown, t)
		}
	}
	guesses, weight := guessAll(views, unknown, len(terms))
	r.terms = append(r.terms, guesses...)
	r.asked += weight
	r.foreign = len(unknown) > 1 &&
		!slices.ContainsFunc(r.terms, func(t term) bool { return !inDate(t.text) })

	// With the rarest first, the likeliest winners are matched first and rule out the rest.
	slices.SortStableFunc(r.terms, func(a, b term) int { return cmp.Compare(b.weight, a.weight) })
	r.terms = r.terms[:min(len(r.terms), maxTerms)]
	return r
}

func some(views []index.View, f func(index.View) bool) bool { return slices.ContainsFunc(views, f) }

// searchTerms drops repeats, and function words unless there are no others. One
// written as a name (IT, US, "ask Will") stays.
func searchTerms(terms []text.Term) []text.Term {
	var kept, dropped []text.Term
	seen := map[string]bool{}
	shouted := !slices.ContainsFunc(terms, func(t text.Term) bool { return strings.ContainsFunc(t.Word, unicode.IsLower) })
	for i, t := range terms {
		switch {
		case seen[t.Text]:
		case t.Class == text.Stop && (shouted || !writtenAsName(t.Word, i == 0)):
			dropped = append(dropped, t)
		default:
			kept = append(kept, t)
		}
		seen[t.Text] = true
	}
	if len(kept) == 0 {
		return dropped
	}
	return kept
}

func writtenAsName(word string, first bool) bool {
	switch word {
	case "IT", "US", "WHO":
		return true
	case "Will", "May":
		return !first
	}
	return false
}

func isFirstPerson(t text.Term) bool {
	return slices.Contains([]string{"i", "me", "my", "mine", "we", "our"}, t.Text)
}

// isRole reports whether a speaker's name is an ordinary word as well.
func isRole(term string) bool {
	return slices.Contains([]string{"user", "human", "assist", "system", "tool", "agent"}, term)
}

// isCode reports whether a term is written as code or a serial number is, and not as "follow-up" or "2023".
func isCode(t text.Term) bool {
	switch {
	case len(t.Word) < 4:
		return false
	case strings.ContainsFunc(t.Word, unicode.IsDigit):
		return strings.ContainsFunc(t.Word, unicode.IsLetter) || len(t.Word) > 4 || !strings.HasPrefix(t.Word, "19") && !strings.HasPrefix(t.Word, "20")
	}
	first, _ := utf8.DecodeRuneInString(t.Word)
	hyphens := strings.Count(t.Word, "-")
	return t.Class == text.Compound && (strings.ContainsAny(t.Word, "_./") || hyphens > 1 || hyphens == 0 && !unicode.IsUpper(first))
}

// isName reports whether a term has a capital that its place in the query does not explain.
func isName(t text.Term, query string) bool {
	if t.Class == text.Stop || len(t.Word) < 4 || !strings.ContainsFunc(t.Word, unicode.IsUpper) || !strings.ContainsFunc(query, unicode.IsLower) {
		return false
	}
	before, _, _ := strings.Cut(query, t.Word)
	before = strings.TrimSpace(before)
	return before != "" && !strings.ContainsAny(before[len(before)-1:], ".?!") || strings.ContainsFunc(t.Word[1:], unicode.IsUpper)
}

func asksWhen(terms []text.Term) bool {
	return len(terms) > 0 && terms[0].Text == "when"
}

// rarity is BM25's inverse document frequency, over all the shards.
func rarity(views []index.View, term string) float32 {
	docs := 0
	for _, v := range views {
		docs += len(v.Docs)
	}
	return idf(docs, frequency(views, term))
}

func frequency(views []index.View, term string) (holding int) {
	for _, v := range views {
		holding += v.Frequency(term)
	}
	return holding
}

func idf(all, holding int) float32 {
	holding = max(holding, 1) // a word that nothing holds weighs as much as the rarest
	return float32(math.Log(1 + (float64(all-holding)+0.5)/(float64(holding)+0.5)))
}

// daysOf returns the days that the query speaks of. A date without a year stands
// for that date in each year that the shards cover.
func daysOf(mentions []dates.Mention, views []index.View) []days {
	const maxMentions, maxYears = 8, 30
	first, last := int32(math.MaxInt32), int32(math.MinInt32)
	for _, v := range views {
		first, last = min(first, v.Totals.FirstDay), max(last, v.Totals.LastDay)
	}
	var all []days
	for _, m := range mentions[:min(len(mentions), maxMentions)] {
		all = append(all, days{index.Day(m.From), index.Day(m.To)})
		for years := 1; m.Yearless && years <= maxYears; years++ {
			if d := (days{index.Day(m.From.AddDate(-years, 0, 0)), index.Day(m.To.AddDate(-years, 0, 0))}); d.to+aftermath > first && d.from <= last+366 {
				all = append(all, d)
			}
		}
	}
	return all
}
