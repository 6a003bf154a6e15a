package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/search/tokens"
	"github.com/loam-memory/loam/memory"
)

const defaultLineageBudget = 4000

type inspectArgs struct {
	ID             string
	Budget, Offset int
}

// An inspection is a memory and one page of its lineage.
type inspection struct {
	Memory   memory.Memory       `json:"memory,omitzero"`
	Memories []excerpt           `json:"memories"`
	Audit    []memory.AuditEntry `json:"audit"`
	// Related holds the facts that probably replace the memory, or conflict with it.
	Related []excerpt `json:"related,omitempty"`
	// Omitted counts the versions and changes that come after this page, and NextOffset is where they start.
	Omitted    int    `json:"omitted,omitempty"`
	NextOffset int    `json:"next_offset,omitempty"`
	Note       string `json:"note,omitempty"`
	// Damaged counts the versions that are left out because they are damaged in the store.
	Damaged int `json:"damaged,omitempty"`
}

func inspect() Tool {
	return define(Tool{
		Name: "inspect", Title: "Inspect a memory", ReadOnly: true,
		Description: "Get one memory in full: its text and links, its earlier and later versions, and who changed it, when and why.",
		Schema: objectSchema(map[string]Schema{
			"id":     stringSchema("The memory's id"),
			"budget": {Type: "integer", Minimum: 1, Description: "Most tokens of history; default 4000"},
			"offset": {Type: "integer", Description: "The last answer's next_offset, for older history"},
		}, "id"),
	}, func(ctx context.Context, env Env, args inspectArgs) (any, error) {
		if args.Budget < 0 || args.Offset < 0 {
			return nil, memory.Errorf(memory.ErrInvalid, "budget and offset cannot be negative")
		}
		history, err := env.Engine.History(ctx, env.Caller, args.ID)
		if errors.Is(err, memory.ErrTooLarge) {
			return inspectAlone(ctx, env, args.ID)
		}
		if err != nil {
			return nil, err
		}
		result, err := pageOf(history, args.Offset, cmp.Or(args.Budget, defaultLineageBudget))
		result.Damaged = history.Damaged
		asked := slices.IndexFunc(history.Memories, func(m memory.Memory) bool {
			return strings.EqualFold(m.ID, strings.TrimSpace(args.ID))
		})
		if err != nil || asked < 0 || args.Offset > 0 {
			return result, err
		}
		result.Memory = history.Memories[asked]
		return withMarks(ctx, env, result)
	})
}

// withMarks adds the marks of an inspected fact, which a history lacks, and the facts that they name.
func withMarks(ctx context.Context, env Env, result inspection) (inspection, error) {
	if result.Memory.Kind != memory.Fact || !result.Memory.Status.Current() {
		return result, nil
	}
	marked, err := env.Engine.Get(ctx, env.Caller, result.Memory.ID)
	if err != nil {
		return result, err
	}
	result.Memory = marked
	for _, id := range slices.Concat(marked.Newer, marked.Conflicts) {
		other, err := env.Engine.Get(ctx, env.Caller, id)
		if errors.Is(err, memory.ErrNotFound) { // it has just been erased
			continue
		}
		if err != nil {
			return result, err
		}
		result.Related = append(result.Related, excerpts(other)...)
	}
	return result, nil
}

// inspectAlone answers for a memory whose lineage is too large to read in one request.
func inspectAlone(ctx context.Context, env Env, id string) (inspection, error) {
	m, err := env.Engine.Get(ctx, env.Caller, id)
	if err != nil {
		return inspection{}, err
	}
	return withMarks(ctx, env, inspection{
		Memory: m, Memories: []excerpt{}, Audit: []memory.AuditEntry{},
		Note: "The history is too large to read at once. Inspect the ids in links for earlier versions.",
	})
}

// An item is one version or one change, as an index into a history's Memories or Audit.
type item struct {
	isVersion bool
	index     int
}

// newestFirst lists a history in the order in which it is paged: each version, followed by its changes.
func newestFirst(history loam.History) []item {
	changes := map[string][]item{}
	for i, entry := range slices.Backward(history.Audit) {
		changes[entry.ID] = append(changes[entry.ID], item{index: i})
	}
	var items []item
	for i, m := range slices.Backward(history.Memories) {
		items = append(items, item{isVersion: true, index: i})
		items = append(items, changes[m.ID]...)
		delete(changes, m.ID)
	}
	for i, entry := range slices.Backward(history.Audit) {
		if changes[entry.ID] != nil { // its memory was erased
			items = append(items, item{index: i})
		}
	}
	return items
}

// pageOf returns the items from offset on that fit the budget, and always at least one, oldest first.
func pageOf(history loam.History, offset, budget int) (inspection, error) {
	version := func(i int) excerpt {
		g := excerpts(history.Memories[i])[0]
		g.Links = history.Memories[i].Links
		return g
	}
	items := newestFirst(history)
	items = items[min(offset, len(items)):]
	taken, spent := 0, 0
	for _, it := range items {
		var shown any
		if it.isVersion {
			shown = version(it.index)
		} else {
			shown = history.Audit[it.index]
		}
		data, err := json.Marshal(shown)
		if err != nil {
			return inspection{}, err
		}
		spent += tokens.Estimate(string(data))
		if spent > budget && taken > 0 {
			break
		}
		taken++
	}

	page := inspection{Memories: []excerpt{}, Audit: []memory.AuditEntry{}, Omitted: len(items) - taken}
	if page.Omitted > 0 {
		page.NextOffset = offset + taken
	}
	slices.SortFunc(items[:taken], func(a, b item) int { return cmp.Compare(a.index, b.index) })
	for _, it := range items[:taken] {
		if it.isVersion {
			page.Memories = append(page.Memories, version(it.index))
		} else {
			page.Audit = append(page.Audit, history.Audit[it.index])
		}
	}
	return page, nil
}
