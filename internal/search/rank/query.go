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
	// Zone is the time zone whose days the query speaks of. Nil means UTC.
	Zone *time.Location
	// User is the person asking. "I" in the query refers to this speaker, and to the speaker "user".
	User string
	// Literal takes Text as plain words: no dates, speakers or near spellings.
	Literal bool
	// Meaning is the embedding of Text. It is zero if there is no embedder.
	Meaning meaning.Query
	// Among selects the memories whose cosines are the baseline for closeness. Its statuses are ignored.
	Among index.Filter
	// Limit is how many results are wanted. In a large shard, at least that many of the closest are measured.
	Limit int
}

// A term is a term of the query, weighted by the statistics of the shards searched.
type term struct {
	text   string  // may stand for several forms of a word: see [index.AnyOf]
	weight float32 // how rare it is, and how sure we are that it was meant
	// name marks a speaker's name, which says little about relevance when it appears inside a turn.
	name bool
	// identifier marks a name or piece of code that few memories contain, or a term found only in tags.
	identifier bool
	// code marks an identifier that is written like code or a serial number.
	code bool
}

// A parsedQuery is a query analysed against the shards searched.
type parsedQuery struct {
	terms []term
	// totalWeight is the weight of the query's words, except names and dates. It includes words that no
	// memory contains.
	totalWeight float32
	length      int      // the number of terms, including function words
	speakers    []string // the terms that name speakers
	days        []days   // the dates that the query mentions
	zone        *time.Location
	asksWhen    bool
	onlyNames   bool // every word names a speaker
	unrelated   bool // apart from dates, the query has several words and no memory contains any of them
}

// days is a range of day numbers. It includes from and excludes to.
type days struct{ from, to int32 }

// maxTerms bounds the work for a query that is a whole pasted page. Its rarest
// terms are kept.
const maxTerms = 128

// maxInflected is how many of a query's words are also searched for in their other forms.
const maxInflected = 64

func parseQuery(q Query, views []index.View) parsedQuery {
	r := parsedQuery{zone: q.Zone}
	lexicon := index.Lexicon(views)
	read := text.ReadQuery(q.Text, lexicon)
	terms := read.Terms
	r.length = len(terms)
	// relative has a key for each word of the query's dates. The value says whether the date is
	// relative. Such a word counts for little, since "yesterday" in a memory means a different day.
	relative := map[string]bool{}
	inDate := func(term string) bool { _, ok := relative[term]; return ok }
	if !q.Literal {
		mentions := dates.Mentions(q.Text, dates.WallClock(q.Now, q.Zone))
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
	r.onlyNames = len(terms) > 0
	terms = searchTerms(terms)
	searched := map[string]bool{} // the forms of the words so far
	for i, t := range terms {
		if searched[t.Text] {
			continue
		}
		found := term{text: t.Text}
		if i < maxInflected {
			forms := read.Forms(t)
			for _, form := range forms {
				searched[form] = true
			}
			found.text = index.AnyOf(forms)
		}
		holders := lexicon.Frequency(found.text)
		found.weight = idf(lexicon.Count(), holders)
		if holders <= rareTermDocs {
			found.code = isCode(t)
			found.identifier = found.code || holders == 0 || holders <= rareNameDocs && isName(t, q.Text)
		}
		if t.Class == text.Fragment || relative[t.Text] {
			found.weight *= faintWeight
		}
		named := !q.Literal && anyView(views, func(v index.View) bool { return v.Speakers(t.Text) != nil })
		r.onlyNames = r.onlyNames && named
		if named {
			r.speakers = append(r.speakers, t.Text)
			found.name = !isRole(t.Text)
		}
		if holders > 0 || anyView(views, func(v index.View) bool { return v.Tagged(found.text) != nil }) {
			r.terms = append(r.terms, found)
			if !found.name && !inDate(t.Text) {
				r.totalWeight += found.weight
			}
		} else if !q.Literal && !named && !inDate(t.Text) && (t.Class == text.Content || t.Class == text.Compound) {
			unknown = append(unknown, t)
		}
	}
	guesses, weight := guessAll(views, read, unknown, len(terms))
	r.terms = append(r.terms, guesses...)
	r.totalWeight += weight
	if !slices.ContainsFunc(terms, func(t text.Term) bool { return t.Class != text.Stop }) && !text.IsEnglish(q.Text) {
		r.totalWeight /= faintWeight // to hold all of "¿qué es eso?" is still to cover little
	}
	r.unrelated = len(unknown) > 1 &&
		!slices.ContainsFunc(r.terms, func(t term) bool { return !inDate(t.text) })

	// Scoring the rarest terms first finds the likeliest winners first, which lets Top skip more of the
	// rest.
	slices.SortStableFunc(r.terms, func(a, b term) int { return cmp.Compare(b.weight, a.weight) })
	r.terms = r.terms[:min(len(r.terms), maxTerms)]
	return r
}

func anyView(views []index.View, f func(index.View) bool) bool { return slices.ContainsFunc(views, f) }

// searchTerms drops repeated terms, and drops function words unless the query has nothing else. A
// function word written as a name (IT, US, "ask Will") is kept.
func searchTerms(terms []text.Term) []text.Term {
	var kept, dropped []text.Term
	seen := map[string]bool{}
	allCaps := !slices.ContainsFunc(terms, func(t text.Term) bool { return strings.ContainsFunc(t.Word, unicode.IsLower) })
	for i, t := range terms {
		switch {
		case seen[t.Text]:
		case t.Class == text.Stop && (allCaps || !writtenAsName(t.Word, i == 0)):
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

// isCode reports whether a term looks like code or a serial number. "follow-up" and "2023" do not.
func isCode(t text.Term) bool {
	switch {
	case len(t.Word) < 4:
		return false
	case strings.ContainsFunc(t.Word, unicode.IsDigit):
		looksLikeYear := len(t.Word) == 4 && (strings.HasPrefix(t.Word, "19") || strings.HasPrefix(t.Word, "20"))
		return strings.ContainsFunc(t.Word, unicode.IsLetter) || !looksLikeYear
	}
	first, _ := utf8.DecodeRuneInString(t.Word)
	hyphens := strings.Count(t.Word, "-")
	return t.Class == text.Compound && (strings.ContainsAny(t.Word, "_./") || hyphens > 1 || hyphens == 0 && !unicode.IsUpper(first))
}

// isName reports whether a term has a capital letter for a reason other than starting a sentence.
func isName(t text.Term, query string) bool {
	if t.Class == text.Stop || len(t.Word) < 4 {
		return false
	}
	if !strings.ContainsFunc(t.Word, unicode.IsUpper) || !strings.ContainsFunc(query, unicode.IsLower) {
		return false
	}
	before, _, _ := strings.Cut(query, t.Word)
	before = strings.TrimSpace(before)
	midSentence := before != "" && !strings.ContainsAny(before[len(before)-1:], ".?!")
	return midSentence || strings.ContainsFunc(t.Word[1:], unicode.IsUpper)
}

func asksWhen(terms []text.Term) bool {
	return len(terms) > 0 && terms[0].Text == "when"
}

// rarity is BM25's inverse document frequency, over all the shards.
func rarity(views []index.View, term string) float32 {
	lexicon := index.Lexicon(views)
	return idf(lexicon.Count(), lexicon.Frequency(term))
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
		firstOfView, lastOfView := v.Days()
		first, last = min(first, firstOfView), max(last, lastOfView)
	}
	var all []days
	for _, m := range mentions[:min(len(mentions), maxMentions)] {
		all = append(all, days{index.Day(m.From), index.Day(m.To)})
		for years := 1; m.Yearless && years <= maxYears; years++ {
			d := days{index.Day(m.From.AddDate(-years, 0, 0)), index.Day(m.To.AddDate(-years, 0, 0))}
			if d.to+graceDays > first && d.from <= last+366 {
				all = append(all, d)
			}
		}
	}
	return all
}
