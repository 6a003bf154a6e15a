package hook

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/loam-memory/loam/internal/core/hookstate"
	"github.com/loam-memory/loam/memory"
)

var idLike = regexp.MustCompile(`\b[0-9a-z]{12}\b`)

// cited returns the ids in a text. Loam makes none with i, l, o or u, so one that has those is
// taken for a word, unless it was shown: an import may bring such ids.
func cited(s string, shown []string) []string {
	const most = 30
	ids := slices.DeleteFunc(idLike.FindAllString(s, -1), func(id string) bool {
		return strings.ContainsAny(id, "ilou") && !slices.Contains(shown, id)
	})
	ids = slices.Compact(slices.Sorted(slices.Values(ids)))
	return ids[:min(len(ids), most)]
}

// markCited counts each memory that the reply cites as used.
func (h *Hook) markCited(ctx context.Context, n *hookstate.Notes) error {
	for _, id := range cited(storable(h.Reply), n.Shown) {
		_, err := h.Engine.MarkUsed(ctx, h.Caller, id)
		if err != nil && !errors.Is(err, memory.ErrNotFound) && !errors.Is(err, memory.ErrForbidden) {
			return err
		}
	}
	return nil
}
