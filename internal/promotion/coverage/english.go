package coverage

import (
	"strconv"
	"strings"

	"github.com/loam-memory/loam/internal/search/text"
)

var (
	// lightWords are common words that add little to what a fact says.
	lightWords = stems(`use need require get go run happen make take keep store live set follow work based
		always currently now instead rather via per like well still`)
	// negators reverse the sense of their clause.
	negators = stems(`not no never cannot neither nor none avoid forbid forbidden prohibit disallow ban disable
		optional unnecessary without`)
	// clauseBreaks start a new clause. A negator affects only its own clause.
	clauseBreaks = stems(`, ; . ( ) but because so since unless which while whereas although without rather instead`)
	// hedging words weaken a statement. So does an opening phrase that starts with one of the narrowing
	// words, as in "On Windows, …".
	hedging = stems(`some most few sometimes often usually rarely might could would perhaps probably if unless except
		until formerly previously originally plan intend hope propose consider myth`)
	narrowing = stems(`on in for with under during when before`)
	// anaphors, at the start of a sentence, refer to the previous sentence.
	anaphors = stems(`it its they their this these that those`)
	// directional words change the meaning if their two sides are swapped.
	directional = stems(`before after than over into`)

	// synonyms maps each word of a group to the group's first word.
	synonyms = groups(`keep retain|delete remove purge|allow permit|enable disable|need require|day daily|night nightly
		|week weekly|month monthly|hour hourly hr|year yearly annually|quarter quarterly|second sec|minute min
		|millisecond ms|maximum max|over above exceed|under below|before prior|newer later|older earlier
		|environment env|database db|configuration config|repository repo|application app|production prod
		|development dev|directory folder|documentation docs|postgresql postgres|kubernetes k8s|show see display`)

	// kinds groups words that are alternative values of one property, so that two different words from
	// a group contradict each other.
	kinds = groups(`monday tuesday wednesday thursday friday saturday sunday weekend
		|january february march april june july august september october november december
		|millisecond second minute hour day night week month quarter year|byte kb mb gb tb kib mib gib
		|before after|over under|newer older|maximum minimum|first last|increase decrease|include exclude
		|accept reject|public private|internal external|true false|ascending descending|synchronous asynchronous
		|manually automatically|production staging development|uppercase lowercase|inbound outbound
		|frontend backend|client server|push pull|upload download|read write`)

	numbers = strings.Fields("zero one two three four five six seven eight nine ten eleven twelve")
)

func stems(list string) map[string]bool {
	set := map[string]bool{}
	for w := range strings.FieldsSeq(list) {
		set[w], set[text.Stem(w)] = true, true
	}
	return set
}

// groups maps each word, and its stem, to the stem of the first of its group.
func groups(list string) map[string]string {
	first := map[string]string{}
	for group := range strings.SplitSeq(list, "|") {
		words := strings.Fields(group)
		for _, w := range words {
			first[w] = text.Stem(words[0])
			first[text.Stem(w)] = first[w]
		}
	}
	return first
}

// antonyms reports whether two stems differ only by a prefix that turns the sense. Models
// put such words as close together as synonyms.
func antonyms(a, b string) bool {
	for _, prefix := range []string{"un", "in", "im", "dis", "de", "non"} {
		for _, pair := range [][2]string{{a, b}, {b, a}} {
			if root, ok := strings.CutPrefix(pair[0], prefix); ok && len(root) > 3 && (pair[1] == root || pair[1] == "en"+root) {
				return true
			}
		}
	}
	return false
}

// digits returns a number word in digits, and any other as it is.
func digits(folded string) string {
	for n, name := range numbers {
		if folded == name {
			return strconv.Itoa(n)
		}
	}
	return folded
}
