package said

import "strings"

// A sentence is one that the user typed, cut into clauses.
type sentence struct {
	text    string
	clauses []clause
}

// A clause is a part of a sentence between commas or conjunctions.
type clause struct {
	// start and end are its place in the sentence, without the words that only open it, such as "oh and".
	start, end int
	// raw is all its words as [simplify] gives them, and simple is those from start on.
	raw, simple string
	opening
	// asks says that it is a question, or part of one.
	asks bool
}

func sentences(text string) (all []sentence) {
	for line := range strings.Lines(text) {
		line = forms().bullet.ReplaceAllString(strings.TrimSpace(line), "")
		from := 0
		for _, stop := range forms().sentenceEnd.FindAllStringIndex(line, -1) {
			if !forms().abbreviation.MatchString(line[max(0, stop[0]-8) : stop[0]+1]) {
				all = append(all, newSentence(line[from:stop[1]]))
				from = stop[1]
			}
		}
		if from < len(line) {
			all = append(all, newSentence(line[from:]))
		}
	}
	return all
}

func newSentence(text string) sentence {
	s := sentence{text: strings.TrimSpace(text)}
	from := 0
	for _, gap := range forms().clauseEnd.FindAllStringSubmatchIndex(s.text, -1) {
		s.addClause(from, gap[0])
		from = gap[1]
		if conjunction := gap[2]; conjunction >= 0 { // it opens the next clause
			from = conjunction
		}
	}
	s.addClause(from, len(s.text))
	s.markQuestions()
	return s
}

func (s *sentence) addClause(start, end int) {
	f := forms()
	c := clause{start: start, end: end, raw: simplify(s.text[start:end])}
	for {
		rest := s.text[c.start:end]
		request, correction := f.opensRequest.FindString(rest), f.opensCorrection.FindString(rest)
		skipped := max(len(request), len(correction), len(f.opensIdly.FindString(rest)))
		if skipped == 0 {
			break
		}
		c.requests = c.requests || request != ""
		c.corrects = c.corrects || correction != ""
		c.start += skipped
	}
	c.simple = simplify(s.text[c.start:end])
	s.clauses = append(s.clauses, c)
}

// markQuestions notes which clauses ask something. People often leave out the question mark, and often state
// something in the same sentence: "I'm vegan, what should I cook".
func (s *sentence) markQuestions() {
	f := forms()
	endsInMark := strings.HasSuffix(strings.TrimRight(s.text, "!"), "?")
	isAsking := false
	for i := range s.clauses {
		c := &s.clauses[i]
		opensQuestion := f.question.MatchString(c.simple) && !f.standingCase.MatchString(c.simple)
		isAsking = opensQuestion || isAsking && endsInMark
		c.asks = isAsking
	}
	last := &s.clauses[len(s.clauses)-1]
	isPoliteRequest := len(s.clauses) == 1 && last.requests && !strings.HasPrefix(last.raw, "remember")
	if endsInMark && !isAsking && !isPoliteRequest {
		last.asks = true
		for i := range s.clauses { // "we always squash, right?" asks about all of it
			s.clauses[i].asks = s.clauses[i].asks || f.tagQuestion.MatchString(last.raw)
		}
	}
}

var apostrophes = strings.NewReplacer("'", "", "’", "", "*", "")

// simplify returns a text as the forms match it: in lower case, with single spaces, and with no
// apostrophes, since hurried people leave those out.
func simplify(text string) string {
	return strings.Trim(strings.Join(strings.Fields(apostrophes.Replace(strings.ToLower(text))), " "), " .!?,;:")
}
