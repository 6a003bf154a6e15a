package briefing

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/clipperhouse/uax29/v2/sentences"

	"github.com/loam-memory/loam/internal/learn/said"
	"github.com/loam-memory/loam/internal/search/text"
	"github.com/loam-memory/loam/memory"
)

// FilesKey names the metadata of a reply that lists the files it changed, one on each line. It is a stored format.
const FilesKey = "files_changed"

// A Recap is what came of a conversation. Each memory's text is only the part that matters. Any part may be missing.
// It converts to a loam.Recap.
type Recap struct {
	Session           string
	Task, LastRequest *memory.Memory
	Outcome           []memory.Memory
	Files             []string
	WorkLeft          []memory.Memory
}

// The most bytes of each part, and the most files.
const (
	requestBytes  = 300
	outcomeBytes  = 600
	workLeftBytes = 300
	mostFiles     = 15
)

// Summarise returns the recap of a conversation's turns and summaries, which must be in order. It has
// neither a task nor an outcome if all was small talk.
func Summarise(turns []memory.Memory) Recap {
	recap := Recap{Files: filesChanged(turns)}
	first := slices.IndexFunc(turns, isRequest)
	if first >= 0 {
		recap.Task = part(turns[first], requestSentences(turns[first]), requestBytes)
	}
	replies := lastOutcomes(turns)
	end := 0
	if len(replies) > 0 {
		end = replies[len(replies)-1]
		for i := replies[0] - 1; i > first && recap.LastRequest == nil; i-- {
			if isRequest(turns[i]) {
				recap.LastRequest = part(turns[i], requestSentences(turns[i]), requestBytes)
			}
		}
	}
	// Work that was left earlier in the conversation has often been done since, so only the end is searched.
	for i := end; i < len(turns); i++ {
		if _, left := splitWorkLeft(substance(turns[i].Text)); len(left) > 0 && i != first {
			recap.WorkLeft = append(recap.WorkLeft, *part(turns[i], left, workLeftBytes))
		}
	}
	recap.WorkLeft = recap.WorkLeft[max(0, len(recap.WorkLeft)-2):]
	for _, i := range replies {
		if done, _ := splitWorkLeft(substance(turns[i].Text)); len(done) > 0 {
			recap.Outcome = append(recap.Outcome, *part(turns[i], done, outcomeBytes/len(replies)))
		}
	}
	return recap
}

// lastOutcomes returns the places, in order, of the last replies that say something of the work. The very
// last is often no more than "Committed.", so it goes back until they say enough between them.
func lastOutcomes(turns []memory.Memory) (places []int) {
	const mostReplies, enoughWords = 3, 12
	words := 0
	for i := len(turns) - 1; i >= 0 && len(places) < mostReplies && words < enoughWords; i-- {
		if isOutcome(turns, i) {
			places = slices.Insert(places, 0, i)
			words += countContentWords(substance(turns[i].Text))
		}
	}
	return places
}

// filesChanged returns the files that the turns changed, the latest changed first.
func filesChanged(turns []memory.Memory) (files []string) {
	const longestPath = 200
	for _, turn := range slices.Backward(turns) {
		for file := range strings.SplitSeq(turn.Metadata[FilesKey], "\n") {
			if file != "" && len(file) <= longestPath && len(files) < mostFiles && !slices.Contains(files, file) {
				files = append(files, file)
			}
		}
	}
	return files
}

func isUsers(m memory.Memory) bool { return m.Kind == memory.Episode && m.Speaker != "assistant" }

// isRequest reports whether a turn is the user's, and says enough to be understood alone.
func isRequest(m memory.Memory) bool {
	return isUsers(m) && countContentWords(substance(m.Text)) >= 2 && !isSignOff(m.Text)
}

// requestSentences returns what the user typed, without what they pasted, if that says enough.
func requestSentences(m memory.Memory) []string {
	if own := substance(said.OwnWords(m.Text[:min(len(m.Text), mostBytesRead)])); countContentWords(own) >= 4 {
		return own
	}
	return substance(m.Text)
}

// isOutcome reports whether turns[i] is a reply or summary that says something of the work. A reply to
// thanks or a farewell is usually a pleasantry, in words that no list could hold, so it must say more.
func isOutcome(turns []memory.Memory, i int) bool {
	if isUsers(turns[i]) {
		return false
	}
	says := substance(turns[i].Text)
	words := countContentWords(says)
	answersPleasantry := i > 0 && isUsers(turns[i-1]) && (len(substance(turns[i-1].Text)) == 0 || isSignOff(turns[i-1].Text))
	if !answersPleasantry || turns[i].Kind == memory.Summary || turns[i].Metadata[FilesKey] != "" {
		return words > 0
	}
	return words >= 5 || words > 0 && strings.ContainsAny(strings.Join(says, ""), "0123456789`/_")
}

// isSignOff reports whether a short message ends a conversation, as "thanks, off to lunch" does.
func isSignOff(message string) bool {
	return len(message) <= 100 && patterns().signOff.MatchString(message) && countContentWords(substance(message)) <= 3
}

// mostBytesRead is how much of each end of a long message is read.
const mostBytesRead = 4000

// substance returns the sentences of a message that are not pleasantries.
func substance(message string) (kept []string) {
	if len(message) > 2*mostBytesRead {
		message = strings.ToValidUTF8(message[:mostBytesRead]+" …\n… "+message[len(message)-mostBytesRead:], "")
	}
	for it := sentences.FromString(message); it.Next(); {
		sentence := strings.TrimSpace(it.Value())
		if !text.IsSmallTalk(sentence) && !patterns().courtesy.MatchString(sentence) {
			kept = append(kept, sentence)
		}
	}
	return kept
}

func countContentWords(sentences []string) (n int) {
	for _, term := range text.Terms(strings.Join(sentences, " ")) {
		if term.Class == text.Content {
			n++
		}
	}
	return n
}

// splitWorkLeft parts the sentences that speak of unfinished work, with any list that one opens, from the others.
func splitWorkLeft(all []string) (done, left []string) {
	inList := false
	for _, sentence := range all {
		p := patterns()
		inList = inList && p.listItem.MatchString(sentence)
		isLeft := p.workLeft.MatchString(sentence) && !p.nothingLeft.MatchString(sentence)
		if isLeft || inList {
			left = append(left, sentence)
		} else {
			done = append(done, sentence)
		}
		opensList := strings.HasSuffix(strings.TrimRight(sentence, "*"), ":") || strings.HasPrefix(sentence, "#")
		inList = inList || isLeft && opensList
	}
	return done, left
}

// part returns m with only some of its sentences, cut to at most so many bytes.
func part(m memory.Memory, sentences []string, most int) *memory.Memory {
	m.Text = strings.Join(sentences, " ")
	m.Metadata = nil
	if len(m.Text) > most {
		m.Text = text.Passage(m.Text, nil, func(s string) bool { return len(s) <= most })
	}
	return &m
}

type recapPatterns struct{ courtesy, signOff, workLeft, nothingLeft, listItem *regexp.Regexp }

// patterns are English. They are compiled on first use, so that other commands start no later.
var patterns = sync.OnceValue(func() recapPatterns {
	return recapPatterns{
		courtesy: regexp.MustCompile(`(?i)^(let me know|feel free|(happy|glad) (to|i|it|that)|(i )?hope (that|this|it|you)|` +
			`have a (good|great|nice|lovely)|enjoy|good luck|see you|talk to you|is there anything else|just (ask|shout))\b`),
		signOff: regexp.MustCompile(`(?i)\b(bye|goodbye|good ?night|thanks|thank you|cheers|lunch|off to|see you|` +
			`(all|it|enough|done) for (today|tonight|now)|call it a)\b`),
		workLeft: regexp.MustCompile(`(?i)\b(still (needs?|fails?|failing|to|have to|has to|missing|open|waiting|broken)|` +
			`not yet|(not|n't|cannot) [^.]{0,60}\byet|left to do|what's left|to-?do|remains? to|next (steps?|time|session)|` +
			`follow-up|tomorrow|uncommitted|unfinished|untested|(pick|picking) (this|it|that) up)\b|` +
			`^\W*(remaining|next|left)\b\W*($|work|items|tasks|is\b|:)|\b(remains?|(is|are) left)\.?$`),
		nothingLeft: regexp.MustCompile(`(?i)\b(nothing|no \w+) (is |are |else )?(left|remains?|still|uncommitted)`),
		listItem:    regexp.MustCompile(`^([-*+•]|\d+[.)])\s`),
	}
})
