package importer

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"
)

var (
	decisionPath    = regexp.MustCompile(`(?i)(?:\A|/)(?:adrs?[/_ -]|[\w-]*decisions?(?:[_-]records|[_-]log)?(?:/|\.md\z))`)
	decisionHeading = regexp.MustCompile(`(?im)^(?:#+ +|\*\*)?(?:\d+\.? +)?(?:decision(?: outcome)?|considered options)[:* ]*$|^# +ADR\b`)
	// statusField matches a status as a heading, a line, a list item or a row of a table. Its value is the group.
	statusField = regexp.MustCompile(`(?im)^[-*+>#|_ ]*(?:\d+\.? +)?status[*_ ]*(?:[:|]|\n[-=]*)[\s*_>|-]*(.+)$`)
	// statusSection matches what is under a heading of Status, where later lines may amend the first.
	statusSection = regexp.MustCompile(`(?im)^#+ +status:? *\n((?:[^#\n].*\n|\n)*)`)
	replacedLine  = regexp.MustCompile(`(?im)^[^\pL\n]*((?:super[sc]eded|replaced)[ -]by\b.*)`)
	struckOut     = regexp.MustCompile(`~~[^~]*~~`)
	deadStatus    = regexp.MustCompile(`(?i)(?:\A[^\pL]*|[,;→>(] *|\b(?:now|then|later) )` +
		`(?:super[sc]eded|rejected|deprecated|obsolete|withdrawn|abandoned|declined|replaced|retired|reverted|cancell?ed)\b`)
	openStatus = regexp.MustCompile(`(?i)\A[^\pL]*(proposed|draft|pending|deferred|on hold|under review|in review)\b`)

	// optionsHeading heads the choices that were weighed.
	optionsHeading = regexp.MustCompile(`(?i)\A[^\pL]*(?:(?:considered|rejected|other|evaluated) (?:options|alternatives)|` +
		`(?:options?|alternatives?)(?: considered| evaluated| rejected|[:* ]*\z| [A-Z\d]\b)|pros (?:and|&) cons of)`)
	numberedOption = regexp.MustCompile(`(?i)\A[^\pL]*option [A-Z\d]\b`)
	headingLine    = regexp.MustCompile(`(?m)^(#{1,6}) +(.*)`)
	chosenOption   = regexp.MustCompile(`(?i)\((?:chosen|selected|accepted)\)`)
	// recordField is a part of a record that is about the record, and not about the decision.
	recordField = regexp.MustCompile(`(?i)\A[*_ ]*(?:status|date|deciders|decision.makers|consulted|informed)[*_ ]*(?::[^\n]{0,80})?\z`)
)

// takeStatus finds out whether the page is a decision record, or a log of several. It removes
// the decisions that no longer hold, and returns their statuses. Declared is the status in the front matter.
func (p *page) takeStatus(declared string) (dead []string) {
	p.isDecision = !isInstructions(p.name) && (decisionPath.MatchString(p.name) || decisionHeading.Match(headOf(p.source)))
	if !p.isDecision {
		if deadStatus.MatchString(declared) {
			p.condition += "(" + declared + ") "
		}
		return nil
	}
	records := splitLog(p.source)
	p.source = nil
	for _, record := range records {
		status := statusOf(record, declared)
		switch open := openStatus.FindStringSubmatch(status); {
		case deadStatus.MatchString(status):
			dead = append(dead, status)
			record = asBlankLines(record)
		case open != nil && len(records) == 1:
			p.condition += "(" + strings.ToLower(open[1]) + ", not decided) "
		case open != nil:
			heading, body, _ := bytes.Cut(record, []byte("\n"))
			record = slices.Concat(heading, []byte(" ("+strings.ToLower(open[1])+", not decided)\n"), body)
		}
		p.source = append(p.source, record...)
	}
	return dead
}

// headOf returns as much of a record as is searched for its status.
func headOf(record []byte) []byte { return record[:min(len(record), 32<<10)] }

// splitLog splits a page into its sections, if several have a status of their own. Otherwise the page is one record.
func splitLog(source []byte) [][]byte {
	whole := [][]byte{source}
	first := statusField.FindIndex(headOf(source))
	if first == nil {
		return whole
	}
	above := headingLine.FindAllSubmatch(source[:first[0]], -1)
	if len(above) == 0 {
		return whole
	}
	level := len(above[len(above)-1][1])
	var sections [][]byte
	var code fence
	start, offset := 0, 0
	for line := range bytes.Lines(source) {
		if heading := headingLine.FindSubmatch(line); !code.holds(line) && heading != nil && len(heading[1]) <= level {
			sections = append(sections, source[start:offset])
			start = offset
		}
		offset += len(line)
	}
	sections = append(sections, source[start:])
	withStatus := 0
	for _, section := range sections {
		if statusField.Match(headOf(section)) {
			withStatus++
		}
	}
	if withStatus < 2 {
		return whole
	}
	return sections
}

// statusOf returns a record's status. A notice that it was superseded outweighs what it declares.
func statusOf(record []byte, declared string) string {
	head := headOf(record)
	status := declared
	if field := statusField.FindSubmatch(head); field != nil {
		status = cmp.Or(status, string(field[1]))
	}
	notices, _, _ := bytes.Cut(head, []byte("\n## "))
	if section := statusSection.FindSubmatch(head); section != nil {
		notices = slices.Concat(notices, []byte("\n"), section[1])
	}
	if replaced := replacedLine.FindSubmatch(notices); replaced != nil && namesSuccessor(replaced[1]) {
		status = string(replaced[1])
	}
	return strings.Trim(struckOut.ReplaceAllString(status, ""), " *_|.")
}

// namesSuccessor tells "Superseded by ADR-9" from a template's field that is empty, or says "none".
func namesSuccessor(line []byte) bool { return bytes.ContainsAny(line, "0123456789[") }

// isBesideDecision reports whether a fact of a decision record is an option that was weighed, or the record's own status or date.
func (p *page) isBesideDecision(body string) bool {
	if recordField.MatchString(body) {
		return true
	}
	isOption, inDecision := false, false
	for _, label := range slices.Concat(p.headings[2:], []string{p.label, p.lead}) {
		if recordField.MatchString(label) && !strings.Contains(body, "\n") {
			return true
		}
		switch {
		case chosenOption.MatchString(label), inDecision && numberedOption.MatchString(label):
			isOption = false
		case optionsHeading.MatchString(label):
			isOption = true
		case decisionHeading.MatchString(label):
			isOption, inDecision = false, true
		}
	}
	return isOption
}
