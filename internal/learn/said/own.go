package said

import (
	"strings"
	"unicode"
)

// mostRead is how much of each end of a long message is read. What a user says comes before or after
// what they paste.
const mostRead = 4 << 10

// OwnWords returns the lines of a message that the user seems to have typed. It leaves out code, logs,
// tagged blocks that a client adds, and whatever is quoted or pasted.
func OwnWords(message string) string {
	f := forms()
	message = strings.ReplaceAll(message, "\r\n", "\n")
	if f.fromClient.MatchString(message) {
		return ""
	}
	message = withoutTaggedBlocks(message)
	message = f.fenced.ReplaceAllString(message, "\n")
	message = f.longQuotation.ReplaceAllString(message, "\n")
	if len(message) > 2*mostRead {
		head, _, _ := strings.Cut(message[:mostRead], "\n\n")
		message = strings.ToValidUTF8(head, "")
	}

	var own []string
	for line := range strings.Lines(message) {
		if f.opensDocument.MatchString(line) {
			break
		}
		pasteFollows := strings.HasSuffix(strings.TrimSpace(line), ":") && !f.introducesOwn.MatchString(line)
		if at := f.introducesPaste.FindStringIndex(line); at != nil {
			line = line[:at[0]]
			pasteFollows = true
		}
		if isProse(line) {
			own = append(own, strings.TrimSpace(line))
		}
		if pasteFollows {
			break
		}
	}
	return strings.Join(own, "\n")
}

// withoutTaggedBlocks removes each block such as <task-notification>…</task-notification>.
func withoutTaggedBlocks(message string) string {
	var kept strings.Builder
	for {
		tag := forms().openingTag.FindStringSubmatchIndex(message)
		if tag == nil {
			return kept.String() + message
		}
		closing := "</" + message[tag[2]:tag[3]] + ">"
		_, after, isClosed := strings.Cut(message[tag[1]:], closing)
		kept.WriteString(message[:tag[0]] + "\n")
		if !isClosed { // then nothing tells where it ends
			return kept.String()
		}
		message = after
	}
}

// isProse reports whether a line is neither quoted, nor indented, nor mostly symbols and numbers.
func isProse(line string) bool {
	if forms().machineLine.MatchString(line) {
		return false
	}
	letters, others := 0, 0
	for _, r := range line {
		if unicode.IsLetter(r) {
			letters++
		} else if !unicode.IsSpace(r) {
			others++
		}
	}
	return letters > 2*others
}
