package ingest

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/importer/pagediff"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// The first release kept no state for a page. All that tells where its facts came from is their ref, which
// names the file as it was typed, from a folder that is not known. So the text must bear the name out.

// adopt holds and returns the facts that a page gave before it had a state, in the order of their lines.
func (plan *pagePlan) adopt(p *page, shard store.Shard, lines []*line) ([]*store.Record, error) {
	imports, err := plan.earlierImports(shard)
	if err != nil {
		return nil, err
	}
	var adopted []*store.Record
	for i, facts := range imports {
		if len(facts) > 0 && plan.cameFrom(p, lines, facts) {
			adopted = append(adopted, facts...)
			imports[i] = nil
		}
	}
	slices.SortStableFunc(adopted, byLine)
	return plan.factsOf(core.IDs(adopted), shard)
}

// cameFrom reports whether the facts that one import took from one file came from this page.
func (plan *pagePlan) cameFrom(p *page, lines []*line, facts []*store.Record) bool {
	name, _ := splitRef(facts[0].Ref)
	isItsName := name == p.Path || name == cmp.Or(p.InRepository, path.Clean(p.Name))
	if name == p.Path || name == p.InRepository && strings.Contains(name, "/") {
		return true
	}
	for strings.HasPrefix(name, "../") {
		name = name[len("../"):]
	}
	isFromAnotherClone := p.InRepository != "" && path.IsAbs(name) && strings.HasSuffix(name, "/"+p.InRepository)
	if !isItsName && !isFromAnotherClone && !strings.HasSuffix(p.Path, "/"+name) {
		return false
	}
	matched := 0
	for _, match := range plan.compare(facts, lines) {
		if match.Old != pagediff.None && (isItsName || !match.Edited) {
			matched++
		}
	}
	if isItsName { // the page may have been trimmed since
		return matched > 0 && 2*matched >= min(len(facts), len(lines))
	}
	return 2*matched > len(facts) || matched > 0 && matched == len(lines)
}

// earlierImports returns the shard's facts that came from a line of a file and belong to no page.
// They are grouped by the file's name and the time of their import.
func (plan *pagePlan) earlierImports(shard store.Shard) ([][]*store.Record, error) {
	if imports, known := plan.earlier[shard]; known {
		return imports, nil
	}
	owned := map[string]bool{}
	for _, s := range plan.states[pageKeyPrefix(shard)] {
		borrowed := core.SetOf(s.Borrowed)
		for _, id := range slices.Concat(s.Facts, s.Removed) {
			owned[id] = owned[id] || !borrowed[id]
		}
	}
	groups := map[string][]*store.Record{}
	for r, err := range plan.Snap.Changes(shard, 0) {
		if err != nil {
			return nil, err
		}
		name, number := splitRef(r.Ref)
		isImported := r.Kind == memory.Fact && r.Key == "" && len(r.Audit) > 0 && r.Audit[0].Action == memory.ActionImport
		if number > 0 && isImported && !owned[r.ID] && !isFromPage(r) && !wasEndedByPage(r) {
			key := strconv.FormatInt(r.RecordedAt.UnixMicro(), 10) + name
			groups[key] = append(groups[key], r)
		}
	}
	var imports [][]*store.Record
	for _, key := range slices.Sorted(maps.Keys(groups)) {
		slices.SortFunc(groups[key], byLine)
		imports = append(imports, groups[key])
	}
	plan.earlier[shard] = imports
	return imports, nil
}

// splitRef returns the file and line that a ref names. The line is 0 if it names none.
func splitRef(ref string) (file string, line int) {
	colon := strings.LastIndexByte(ref, ':')
	if colon < 0 {
		return "", 0
	}
	line, _ = strconv.Atoi(ref[colon+1:])
	return path.Clean(ref[:colon]), line
}

func byLine(a, b *store.Record) int {
	_, lineA := splitRef(a.Ref)
	_, lineB := splitRef(b.Ref)
	return cmp.Compare(lineA, lineB)
}
