package anchor

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/policy"
)

// Check fills in Stale for each current fact of which something is gone, moved or changed in the working tree.
// What it cannot tell, or has no time for before the context ends, it leaves unmarked.
func (c *Checkout) Check(ctx context.Context, memories ...*memory.Memory) {
	t, err := c.openTree(ctx)
	if err != nil {
		return
	}
	defer t.root.Close()
	t.checkAll(memories)
}

// CheckAt is Check against a commit. The folder is that of a repository, which may be bare.
func CheckAt(ctx context.Context, dir, commit, scope string, memories ...*memory.Memory) {
	if commitID.MatchString(commit) {
		c := &Checkout{dir: dir, top: dir, head: commit, scope: func() string { return scope }}
		c.treeAt(ctx, commit).checkAll(memories)
	}
}

func (t *tree) checkAll(memories []*memory.Memory) {
	for _, m := range memories {
		m.Stale = nil
		if m.Kind == memory.Fact && m.Status.Current() && t.ctx.Err() == nil {
			anchors := t.anchorsOf(m)
			m.Stale = t.check(anchors)
			if m.Stale != nil {
				m.Anchors = anchors // a correction needs them
			}
		}
	}
}

// anchorsOf returns a fact's anchors. For one that was stored without, it works them out from the commit
// that was current then.
func (t *tree) anchorsOf(m *memory.Memory) *memory.Anchors {
	if m.Anchors != nil {
		return m.Anchors
	}
	mentions := mentionsIn(m.Text)
	if !mayNameCode(mentions) {
		return nil
	}
	if scope := policy.NormalizeScope(t.scope()); scope == "" || scope == policy.RootScope || !policy.ScopeContains(scope, m.Scope) {
		return nil
	}
	anchors, _ := cached(t, always, []any{m.Text, m.RecordedAt}, func() (*memory.Anchors, error) { // if it fails, there are none
		commit := t.commitAt(t.ctx, m.RecordedAt)
		if commit == "" {
			return nil, t.ctx.Err()
		}
		items, err := t.earlier(commit).locate(mentions)
		return &memory.Anchors{Commit: commit, Items: items}, err
	})
	return anchors
}

func (t *tree) check(anchors *memory.Anchors) []memory.Stale {
	failing := slices.DeleteFunc(slices.Clone(itemsOf(anchors)), t.holds)
	if len(failing) == 0 {
		return nil
	}
	stale, _ := cached(t, fateLife, []any{anchors, failing, t.version()}, func() ([]memory.Stale, error) { // if it fails, none is
		return t.explain(anchors, failing)
	})
	return stale
}

// holds reports whether an anchor is still where it was, or that cannot be told. It runs no git command on a working tree.
func (t *tree) holds(a memory.Anchor) bool {
	if a.Kind == memory.AnchorPath || a.Kind == memory.AnchorCite && a.Hash == "" {
		exists, err := t.exists(a.Path)
		return exists || err != nil
	}
	text, err := t.read(a.Path)
	if err != nil {
		return !errors.Is(err, fs.ErrNotExist)
	}
	switch a.Kind {
	case memory.AnchorName:
		how := presenceIn(text, a.Name)
		mustDefine := a.Bound && a.Defined
		return how == defined || how == used && !mustDefine
	case memory.AnchorScript:
		has, err := hasScript(text, a.Name)
		return has || err != nil
	case memory.AnchorCite:
		first, _, err := findCited(text, a.Hash)
		return first != 0 || err != nil
	}
	return true // a later release may have other kinds
}

// explain says what has become of anchors that are not where they were.
func (t *tree) explain(anchors *memory.Anchors, failing []memory.Anchor) (all []memory.Stale, _ error) {
	if _, err := t.list(); err != nil {
		return nil, err
	}
	if !t.isHomeOf(t.ctx, anchors) {
		return nil, t.ctx.Err()
	}
	for _, a := range failing {
		if t.isLeftOut(a.Path) {
			continue
		}
		stale, err := t.fateOf(a, anchors.Commit)
		if err != nil {
			return nil, err
		}
		if stale.Why != "" && !slices.Contains(all, stale) {
			all = append(all, stale)
		}
	}
	if len(all) > 0 && t.isElsewhere(t.ctx, anchors.Commit) {
		for i := range all {
			all[i].OtherBranch = true
		}
	}
	return all, t.ctx.Err()
}

// fateOf returns what has become of one anchor. It has no Why if the fact still holds.
func (t *tree) fateOf(a memory.Anchor, commit string) (memory.Stale, error) {
	gone := memory.Stale{Name: a.Name, Why: memory.StaleGone}
	switch a.Kind {
	case memory.AnchorScript:
		if file, err := t.findScript(a.Name); file != "" || err != nil || t.isForwarded(a.Name) {
			return memory.Stale{}, err
		}
		return gone, nil
	case memory.AnchorName:
		return t.fateOfName(a, commit)
	}
	if exists, _ := t.exists(a.Path); exists {
		return memory.Stale{Name: a.Name, Why: memory.StaleChanged}, nil
	}
	// "cache.go" still names the file after its folder has been renamed.
	isShortened := !strings.HasPrefix(a.Name, a.Path) && !strings.HasPrefix(a.Name, "./")
	if a.Kind == memory.AnchorPath && isShortened && t.resolve(a.Name) != "" {
		return memory.Stale{}, nil
	}
	now, err := t.movedTo(a.Path, commit)
	if now == "" {
		return gone, err
	}
	a.Path = now
	if !t.holds(a) {
		return memory.Stale{Name: a.Name, Why: memory.StaleChanged, Now: now}, nil
	}
	return memory.Stale{Name: a.Name, Why: memory.StaleMoved, Now: now}, nil
}

func (t *tree) fateOfName(a memory.Anchor, commit string) (memory.Stale, error) {
	if !patterns().identifier.MatchString(a.Name) {
		return memory.Stale{}, nil
	}
	if t.submoduleOf(a.Path) != "" { // git does not search there, so only the anchor's own file can tell
		if text, err := t.read(a.Path); err != nil || presenceIn(text, a.Name) != lacking {
			return memory.Stale{}, nil
		}
	}
	file, how, err := t.findName(a.Name)
	switch {
	case err != nil:
		return memory.Stale{}, err
	case how == lacking:
		return memory.Stale{Name: a.Name, Why: memory.StaleGone}, nil
	case !a.Bound:
		return memory.Stale{}, nil
	}
	text, err := t.read(a.Path)
	if errors.Is(err, fs.ErrNotExist) { // the file's own anchor says so, and that is enough if the name went with it
		now, err := t.movedTo(a.Path, commit)
		if text, _ := t.read(now); err != nil || presenceIn(text, a.Name) != lacking {
			return memory.Stale{}, err
		}
	}
	switch {
	case how == defined && a.Defined:
		return memory.Stale{Name: a.Name, Why: memory.StaleMoved, Now: file}, nil
	case presenceIn(text, a.Name) != lacking: // it may be defined there in a way that the rules do not know
		return memory.Stale{}, nil
	}
	return memory.Stale{Name: a.Name, Why: memory.StaleGone}, nil
}
