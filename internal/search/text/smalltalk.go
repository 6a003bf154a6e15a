package text

import (
	"slices"
	"strings"
	"sync"
	"unicode"
)

// pleasantries are the English words and phrases that keep a conversation going, and say nothing of
// their own: greetings, thanks, assent, praise, apologies, and telling someone to go on or to stop.
const pleasantries = `
	hi, hello, hey, hiya, yo, morning, afternoon, evening, night, goodnight, bye, goodbye, later, welcome, brb,
	how are you, how are you doing, still there, how is it going, how's it going, what's up, see you, see ya, see you tomorrow, talk soon, take care, next time,
	nice day, good day, great day, for today, for tonight, for now, i'm back, im back, back again,
	thanks, thank, thanks a lot, thx, ty, ta, cheers, appreciated, appreciate, obliged, my pleasure, any time, anytime,
	glad to help, happy to help, glad it helped, let me know, anything else, good luck, enjoy, no problem, no worries, no rush,
	ok, okay, k, kk, yes, yeah, yep, yup, y, nope, nah, sure, right, alright, fine, agreed, indeed, exactly, correct, certainly,
	absolutely, of course, understood, noted, got it, gotcha, i see, makes sense, fair, enough, lgtm, thats, not yet,
	good, great, nice, cool, perfect, excellent, awesome, brilliant, lovely, wonderful, amazing, better, well, really, quite,
	looks good, looks great, looks fine, looks right, sounds good, sounds great, that works, that worked, it works, it worked,
	good job, great job, nice work, good work, great work, nice one, love it,
	sorry, my bad, oops, never mind, nevermind, nvm, oh, ah, hm, hmm, um, huh, wow, ha, haha, lol, ugh,
	continue, proceed, go on, go ahead, go for it, carry on, keep going, try again, retry,
	stop, wait, hold on, hang on, one moment, a moment, a sec, one sec, leave it, skip that, undo that, revert that, revert it`

// pleasantriesByFirstWord holds each pleasantry as its words, the longest first.
var pleasantriesByFirstWord = sync.OnceValue(func() map[string][][]string {
	byFirst := map[string][][]string{}
	for phrase := range strings.SplitSeq(pleasantries, ",") {
		words := plainWords(phrase)
		byFirst[words[0]] = append(byFirst[words[0]], words)
	}
	for _, phrases := range byFirst {
		slices.SortFunc(phrases, func(a, b []string) int { return len(b) - len(a) })
	}
	return byFirst
})

// IsSmallTalk reports whether s is only a greeting, an acknowledgement or the like, such as
// "ok, thanks!" or "please continue". It knows English only.
func IsSmallTalk(s string) bool {
	const longest = 200
	if len(s) > longest {
		return false
	}
	for words := plainWords(s); len(words) > 0; {
		length := pleasantryLength(words)
		if length == 0 && !isFiller(words[0]) {
			return false
		}
		words = words[max(1, length):]
	}
	return true
}

// pleasantryLength returns how many words the pleasantry at the start of words has, or 0 if there is none.
func pleasantryLength(words []string) int {
	for _, phrase := range pleasantriesByFirstWord()[words[0]] {
		if len(phrase) <= len(words) && slices.Equal(phrase, words[:len(phrase)]) {
			return len(phrase)
		}
	}
	return 0
}

// isFiller reports whether a word is a function word that asks nothing. "Who am I?" is a real question.
func isFiller(word string) bool {
	base, _, _ := strings.Cut(word, "'") // as in "you're"
	asks := slices.Contains([]string{"what", "which", "who", "whom", "whose", "when", "where", "why", "how"}, base)
	return !asks && (isStopWord(word) || isStopWord(base))
}

// plainWords returns the words of s in lower case, without stemming them.
func plainWords(s string) []string {
	s = strings.ReplaceAll(strings.ToLower(s), "’", "'")
	return strings.FieldsFunc(s, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '\'' })
}
