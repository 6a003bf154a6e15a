package anchor

import (
	"context"
	"slices"
	"strings"

	"github.com/loam-memory/loam/memory"
)

// unmergedBranch returns a branch whose work a stale fact describes, if this checkout has yet to get that work.
// Such a fact is early rather than wrong, so nothing should be done about it here. It returns "" for any other
// fact, and if it cannot tell.
func (c *Checkout) unmergedBranch(ctx context.Context, m memory.Memory) string {
	if len(m.Stale) == 0 || !m.Stale[0].OtherBranch {
		return ""
	}
	commit := m.Anchors.Commit
	branch, err := c.git(ctx, "for-each-ref", "--count=1", "--format=%(refname:short)", "--contains", commit, "refs/heads", "refs/remotes")
	if branch == "" || err != nil {
		return ""
	}
	// A squash or a rebase brings a branch's work without its commits. Then this side has changed the files too.
	args := []string{"rev-list", "-1", "--full-history", c.head, "^" + commit, "--"}
	for _, a := range m.Anchors.Items {
		if slices.ContainsFunc(m.Stale, func(s memory.Stale) bool { return s.Name == a.Name }) {
			args = append(args, a.Path)
		}
	}
	if changedHere, err := c.git(ctx, args...); changedHere != "" || err != nil {
		return ""
	}
	return strings.TrimSpace(branch)
}

// needsSettling reports whether a fact that has been checked is stale, and not merely ahead of this checkout.
func (c *Checkout) needsSettling(ctx context.Context, m memory.Memory) bool {
	return m.Stale != nil && c.unmergedBranch(ctx, m) == ""
}
