package importer

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// This file finds the user's own words where a transcript does not record them as a plain message.

var (
	commandName = regexp.MustCompile(`<command-name>([^<]*)</command-name>`)
	commandArgs = regexp.MustCompile(`(?s)<command-args>(.*)</command-args>`)
	shellInput  = regexp.MustCompile(`(?s)\A\s*<bash-input>(.*)</bash-input>`)
	// rejection matches the result of a tool call that the user refused, up to the reason that they gave.
	rejection = regexp.MustCompile(`\A(?:Error: |<tool_use_error>)?` +
		`(?:The user doesn.t want to|Permission for this tool use was denied)[^\n]*?` +
		`(?:[Tt]he user said|following reason for the rejection):`)
)

// typedCommand returns a slash command or a shell command as it was typed. It returns "" for any
// other message, and for a slash command without arguments, which holds no words of the user's.
func typedCommand(message string) string {
	if !strings.HasPrefix(strings.TrimSpace(message), "<") {
		return ""
	}
	if input := shellInput.FindStringSubmatch(message); input != nil {
		return "!" + input[1]
	}
	name := commandName.FindStringSubmatch(message)
	args := commandArgs.FindStringSubmatch(message)
	if name == nil || args == nil || strings.TrimSpace(args[1]) == "" {
		return ""
	}
	return "/" + strings.TrimPrefix(strings.TrimSpace(name[1]), "/") + " " + strings.TrimSpace(args[1])
}

// quotedArgument matches a prompt as `opencode run` records it, if it was one argument with spaces in it.
var quotedArgument = regexp.MustCompile(`\A"((?:\\"|[^"])* (?:\\"|[^"])*)"\z`)

// WithoutArgumentQuotes returns a prompt without the quotes that `opencode run` puts around it.
func WithoutArgumentQuotes(text string) string {
	if found := quotedArgument.FindStringSubmatch(text); found != nil {
		return strings.TrimSpace(strings.ReplaceAll(found[1], `\"`, `"`))
	}
	return text
}

// rejectionReasons returns what the user typed on refusing the tool calls whose results are in a message's content.
func rejectionReasons(content json.RawMessage) (reasons []string) {
	var results []struct {
		Type    string
		Content blocks
		IsError *bool `json:"is_error"`
	}
	_ = json.Unmarshal(content, &results) // content of another shape has no results
	for _, result := range results {
		text := string(result.Content)
		succeeded := result.IsError != nil && !*result.IsError
		lead := rejection.FindString(text)
		if result.Type != "tool_result" || succeeded || lead == "" {
			continue
		}
		reason := strings.TrimSuffix(text[len(lead):], "</tool_use_error>")
		reason, _, _ = strings.Cut(reason, "\n\nNote: The user's next message")
		reason = Spoken(reason)
		isClientWording := strings.HasPrefix(reason, "The user wants to clarify these questions")
		if reason != "" && !isClientWording {
			reasons = append(reasons, reason)
		}
	}
	return reasons
}

// typedAnswers returns the answers that the user wrote to the agent's questions. An answer that
// was picked from the agent's own options is left out.
func typedAnswers(toolResult json.RawMessage) (typed []string) {
	var result struct {
		Questions []struct{ Options []struct{ Label string } }
		Answers   map[string]string
	}
	if json.Unmarshal(toolResult, &result) != nil || len(result.Questions) == 0 {
		return nil
	}
	offered := map[string]bool{}
	for _, question := range result.Questions {
		for _, option := range question.Options {
			offered[option.Label] = true
		}
	}
	isOwn := func(choice string) bool { return !offered[choice] }
	for _, question := range slices.Sorted(maps.Keys(result.Answers)) {
		answer := result.Answers[question]
		if isOwn(answer) && slices.ContainsFunc(strings.Split(answer, ", "), isOwn) {
			typed = append(typed, answer)
		}
	}
	return typed
}

// remarkMark separates a line's id from the number of a remark in it.
const remarkMark = "#"

// IsRemark reports whether a transcript's row was typed into a dialog, so that no hook heard it as a prompt.
func (r Row) IsRemark() bool { return strings.Contains(r.Ref, remarkMark) }

// QueuedRefPrefix begins the ref of a message that a transcript shows only as queued. If the
// message is delivered later, it gets another ref.
const QueuedRefPrefix = "queued-"

// A queue follows the messages that were typed while the agent worked, to find those that no other line records.
type queue struct {
	waiting []Row
	// delivered holds the texts that the user is known to have sent, or taken back.
	delivered map[string]bool
}

// settle notes that a text left the queue. The client may join several queued messages into one.
func (q *queue) settle(text string) {
	const mostJoined = 50
	if q.delivered == nil {
		q.delivered = map[string]bool{}
	}
	q.delivered[text] = true
	for _, row := range q.waiting[max(0, len(q.waiting)-mostJoined):] {
		if strings.Contains("\n"+text+"\n", "\n"+row.Text+"\n") {
			q.delivered[row.Text] = true
		}
	}
}

// drain returns the messages that were never delivered, and empties the queue.
func (q *queue) drain() []Row {
	rows := slices.DeleteFunc(q.waiting, func(row Row) bool {
		isBareCommand := strings.HasPrefix(row.Text, "/") && len(strings.Fields(row.Text)) == 1
		return row.Text == "" || isBareCommand || q.delivered[row.Text]
	})
	q.waiting = nil
	return rows
}
