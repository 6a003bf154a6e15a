package conversation

import (
	"context"
	"slices"
	"strings"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/chat"
	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/memory"
)

const profileHeading = "What the user has said of themselves, and their standing requests, oldest first:"

// profileMessage returns one message with as much of the user's profile as fits a budget, and the ids of its
// facts. It returns nil if none fits.
func (m *Memory) profileMessage(ctx context.Context, caller memory.Caller, scope string, budget int) ([]chat.Message, []string, error) {
	if budget <= 0 {
		return nil, nil, nil
	}
	profile, err := m.engine.Profile(ctx, caller, loam.ProfileQuery{Scope: scope, Budget: budget})
	if err != nil {
		return nil, nil, err
	}
	groups := core.Groups(profile.Memories, func(fact memory.Memory) memory.Memory { return fact })
	for ; len(groups) > 0; groups = groups[:len(groups)-1] {
		facts := slices.Concat(groups...)
		slices.SortStableFunc(facts, func(a, b memory.Memory) int { return a.At.Compare(b.At) })
		var content strings.Builder
		var ids []string
		content.WriteString(profileHeading)
		for _, fact := range facts {
			content.WriteString("\n- " + doubtAbout(fact) + indent(fact.Text))
			ids = append(ids, fact.ID)
		}
		if message := (chat.Message{Role: chat.System, Content: content.String()}); m.cost(message) <= budget {
			return []chat.Message{message}, ids, nil
		}
	}
	return nil, nil, nil
}

func doubtAbout(fact memory.Memory) string {
	switch {
	case len(fact.Newer) > 0:
		return "(probably outdated) "
	case fact.Status == memory.Contested || len(fact.Conflicts) > 0:
		return "(in doubt) "
	}
	return ""
}

// without returns the results apart from the groups that the profile holds whole.
func (found recalled) without(profile []string) (left recalled) {
	for _, group := range core.Groups(found, func(l line) memory.Memory { return l.Memory }) {
		if slices.ContainsFunc(group, func(l line) bool { return !slices.Contains(profile, l.ID) }) {
			left = append(left, group...)
		}
	}
	return left
}
