package mention

import (
	"strings"

	"golang.org/x/text/unicode/norm"
)

// A quotation can start at any byte of a reason. So a reason is cut into pieces of n bytes, and each
// has a hash. Wherever 2n-1 bytes of a text lie in the reason, they cover one whole piece, which
// starts at one of their first n bytes. So n look-ups find every reason that quotes the text.

// pieceSizes are the values of n, longest first. Long pieces match less by chance, and short ones serve short texts.
var pieceSizes = []int{12, 6}

// Fold returns a text in the form in which quotations are compared. Stored digests depend on it too.
func Fold(text string) string {
	text = strings.ToLower(norm.NFC.String(text))
	if isSingleSpacedASCII(text) {
		return text
	}
	return strings.Join(strings.Fields(text), " ")
}

// isSingleSpacedASCII reports whether text is words of printable ASCII with one space between them.
func isSingleSpacedASCII(text string) bool {
	for i := range len(text) {
		if text[i] < ' ' || text[i] > '~' {
			return false
		}
	}
	return !strings.HasPrefix(text, " ") && !strings.HasSuffix(text, " ") && !strings.Contains(text, "  ")
}

func (l *list) addReason(user, reason string) {
	if reason == "" {
		return
	}
	l.add(kindAnyReason)
	l.add(kindReasonBy, user)
	reason = Fold(reason)
	for _, size := range pieceSizes {
		for end := size; end <= len(reason); end += size {
			l.add(kindPiece, reason[end-size:end])
		}
	}
}

func (l *list) addQuote(q Quote) {
	for _, size := range pieceSizes {
		spare := len(q.Text) - (2*size - 1)
		if spare < 0 {
			continue
		}
		middle := q.Text[spare/2:] // many texts open with the same words
		for start := range size {
			l.add(kindPiece, middle[start:start+size])
		}
		return
	}
	// The text is too short to be sure of covering a piece.
	if q.ByAnyone {
		l.add(kindAnyReason)
	} else {
		l.add(kindReasonBy, q.By)
	}
}
