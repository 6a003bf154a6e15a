package claim

import (
	"strings"
	"sync"
)

// A cue is something that a word or phrase signals. Cues are bits, so that a word can have several.
type cue uint16

const (
	change     cue = 1 << iota // it says that something is not as it was
	present                    // it sets the present against the past, as a new and separate fact may too
	newRule                    // it opens a rule, which is as often new as changed
	directive                  // it makes a rule of what follows
	using                      // it is a verb that says little but that a thing is used
	negation                   // it denies or forbids
	addition                   // it says that the fact stands beside others
	manyValued                 // it is a relation that can hold of several things at once
	extreme                    // it picks one out of several, as "oldest" does
	lowerBound                 // it makes a number the least of a range, as in "1.21 and later"
	soleRole                   // it names a job that one person has at a time
	liking                     // it says what someone likes or uses, in words that mean much the same
	reason                     // it starts an explanation
	determiner
	auxiliary
)

// cuePhrases lists the words and phrases of each cue, as they are written.
var cuePhrases = map[cue]string{
	change: `no longer, any more, anymore, any longer, instead, rather than, in favor, in favour, used to,
		these days, nowadays, again, taken over, took over, takes over, gave up, given up, stepped down, shut down, cut back,
		pushed back, brought forward, rolled back, went live, turned off, turned on, got rid, phased out, handed over,
		moved, switched, changed, migrated, replaced, replaces, renamed, upgraded, downgraded, relocated, transferred, ported,
		swapped, traded, converted, rewrote, rewritten, raised, lowered, increased, decreased, reduced, bumped, extended, shortened,
		doubled, halved, postponed, rescheduled, reverted, updated, stopped, quit, dropped, ditched, cancelled, canceled, removed,
		retired, deprecated, decommissioned, discontinued, abandoned, ended, sold, resigned, promoted, became, lifted, fixed`,
	present:   `now, since, started, recently, currently, finally, launched, adopted, finished, last week, last month`,
	newRule:   `from now on, going forward`,
	directive: `always`,
	using:     `use, using, run, running, prefer`,
	negation: `no longer, not, no, never, none, nobody, nothing, cannot, can't, don't, doesn't, isn't, aren't,
		won't, mustn't, shouldn't, hasn't, haven't,
		banned, forbidden, stop, avoid, prohibited, disabled`,
	addition: `also, too, either, as well, another, additionally, in addition`,
	manyValued: `allergic, allergy, intolerant, like, likes, love, loves, enjoy, enjoys, hate, hates, dislike, dislikes, speak, speaks,
		visited, depend, depends, support, supports, available, include, includes, contain, contains, know, knows, collect, collects,
		interested, afraid, subscribe, subscribes, volunteer, volunteers, friend, means`,
	extreme:    `only, most, best, oldest, newest, latest, lowest, highest, minimum, maximum, least, up to, main, primary, default`,
	lowerBound: `and later, or later, and newer, or newer, and higher, or higher`,
	soleRole:   `owns, owner, leads, lead, maintains, maintainer, manages, manager, responsible, charge, contact, chairs, heads`,
	liking:     `prefer, prefers, preferred, preference, like, likes, want, wants, love, loves, enjoy, enjoys, use, uses, using`,
	reason:     `because, so, since, which`,
	determiner: `the, a, an, my, our, your, his, her, their, its, this, these, all, every, each`,
	auxiliary:  `is, are, am, was, were, has, have, had, do, does, did, can, may, must, should, will`,
}

var cueTable = sync.OnceValue(func() map[string]cue {
	table := map[string]cue{}
	for c, phrases := range cuePhrases {
		for phrase := range strings.SplitSeq(phrases, ",") {
			table[strings.TrimSpace(phrase)] |= c
		}
	}
	return table
})

// markCues gives each word the cues of the longest phrase that it is part of. A word that
// signals change says nothing of what changed, so it becomes filler.
func markCues(words []word) {
	const longestPhrase = 3
	for i := 0; i < len(words); i++ {
		for n := min(longestPhrase, len(words)-i); n > 0; n-- {
			phrase := words[i : i+n]
			cues := cueTable()[spell(phrase)]
			if end := phrase[n-1]; (end.lower == "too" || end.lower == "either") && !end.pauses && i+n < len(words) {
				cues = 0 // as in "too slow"
			}
			if cues == 0 {
				continue
			}
			for j := range phrase {
				phrase[j].cues = cues
				if cues&(change|present|newRule|negation|addition) != 0 {
					phrase[j].role = filler
				}
			}
			i += n - 1
			break
		}
	}
}

func spell(words []word) string {
	spelled := make([]string, len(words))
	for i, w := range words {
		spelled[i] = w.lower
	}
	return strings.Join(spelled, " ")
}

// isEvent reports whether a claim opens with a verb in the past, as an entry in a log does.
// "Moved to Lyon" is left out, since it says how things now are.
func (c *Claim) isEvent() bool {
	return len(c.words) > 1 && strings.HasSuffix(c.words[0].lower, "ed") && c.words[1].lower != "to" && c.words[1].lower != "from"
}

// opposites are function words that a search can do without, but that turn a claim around.
var opposites = map[string]bool{"off": true, "before": true, "after": true, "above": true, "below": true, "only": true, "down": true}

// ruleOpeners are words that may come before a rule's verb, and that do not change the rule.
var ruleOpeners = []string{"i", "we", "you", "please", "also", "do", "must", "should", "ever"}

var numberWords = map[string]string{
	"one": "1", "two": "2", "three": "3", "four": "4", "five": "5", "six": "6", "seven": "7", "eight": "8", "nine": "9", "ten": "10",
	"eleven": "11", "twelve": "12", "fifteen": "15", "twenty": "20", "thirty": "30", "forty": "40", "fifty": "50", "sixty": "60",
	"once": "1", "twice": "2", "single": "1",
}

var calendarWords = sync.OnceValue(func() map[string]bool {
	set := map[string]bool{}
	for w := range strings.FieldsSeq(`monday tuesday wednesday thursday friday saturday sunday weekday weekend noon midnight pm
		january february march april june july august september october november december
		second minute hour day week fortnight month year hourly daily nightly weekly monthly yearly`) {
		set[w] = true
	}
	return set
})
