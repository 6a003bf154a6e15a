package anchor

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/loam-memory/loam/memory"
)

// mostRead is how many of the files that have a name are read, to find where it is defined.
const mostRead = 40

// Anchor returns the anchors of a fact's text, together with some cites. It returns nil if the text seems
// to name nothing in the code, or if git cannot tell.
func (c *Checkout) Anchor(ctx context.Context, text string, cites ...memory.Anchor) *memory.Anchors {
	mentions := mentionsIn(text)
	if !mayNameCode(mentions) && len(cites) == 0 {
		return nil
	}
	t, err := c.openTree(ctx)
	if err != nil {
		return nil
	}
	defer t.root.Close()
	items, err := t.locate(mentions)
	if err != nil && len(cites) == 0 {
		return nil
	}
	items = slices.Concat(cites, items)
	head, _ := c.git(ctx, "rev-parse", "--verify", "--quiet", "HEAD") // fails with no commits
	return &memory.Anchors{Repository: c.id(ctx), Commit: strings.TrimSpace(head), Items: items[:min(len(items), memory.MaxAnchors)]}
}

func mayNameCode(mentions []mention) bool {
	return slices.ContainsFunc(mentions, func(m mention) bool { return !m.needsFile })
}

// locate returns an anchor for each mention that names something in the tree.
func (t *tree) locate(mentions []mention) ([]memory.Anchor, error) {
	if _, err := t.list(); err != nil {
		return nil, err
	}
	var anchors []memory.Anchor
	var named []string // the paths
	for _, m := range mentions {
		if m.kind != memory.AnchorPath {
			continue
		}
		if found := cmp.Or(t.resolveFromHere(m.name), t.resolve(m.name)); found != "" {
			anchors = append(anchors, memory.Anchor{Kind: m.kind, Name: m.name, Path: found})
			named = append(named, found)
		}
	}
	isAnchored := func(name string) bool { // as "user_cache" is by "user_cache.go"
		return slices.ContainsFunc(anchors, func(a memory.Anchor) bool {
			return a.Name == name || a.Kind == memory.AnchorPath && strings.TrimSuffix(a.Name, path.Ext(a.Name)) == name
		})
	}
	for _, m := range mentions {
		a := memory.Anchor{Kind: m.kind, Name: m.name}
		var err error
		switch {
		case len(anchors) == memory.MaxAnchors || m.kind == memory.AnchorPath || isAnchored(m.name):
		case m.kind == memory.AnchorScript:
			a.Path, err = t.findScript(m.name)
		default:
			a, err = t.locateName(m, named)
		}
		if err != nil {
			return nil, err
		}
		if a.Path != "" {
			anchors = append(anchors, a)
		}
	}
	return anchors, t.ctx.Err()
}

// resolve returns the file or folder that a path in a fact stands for, or "". People leave out the first
// folders of a path, so one that ends so will do, if no other does.
func (t *tree) resolve(written string) string {
	file := strings.TrimSuffix(strings.TrimPrefix(written, "./"), "/")
	if !isUsable(file) {
		return ""
	}
	isThere := func(file string) bool {
		exists, _ := t.exists(file) // then it is no anchor
		return exists
	}
	if listed, _ := t.lists(file); (listed || t.submoduleOf(file) != "") && isThere(file) {
		return file
	}
	if !isPath(written) {
		return ""
	}
	var found string
	for _, candidate := range t.files {
		i := strings.Index(candidate, "/"+file)
		end := i + 1 + len(file)
		if i < 0 || end < len(candidate) && candidate[end] != '/' || candidate[:end] == found || !isThere(candidate[:end]) {
			continue
		}
		if found != "" {
			return ""
		}
		found = candidate[:end]
	}
	return found
}

// locateName returns the anchor of an identifier, which has no Path if the code lacks it.
// named is the paths that the fact gives.
func (t *tree) locateName(m mention, named []string) (a memory.Anchor, err error) {
	least := used
	if m.mayBeAWord {
		least = defined
	}
	file, how := t.bestOf(named, m.name)
	isBound := how >= least || how == used && !m.needsFile
	if !isBound && !m.needsFile {
		file, how, err = t.findName(m.name)
	}
	if !isBound && (how < least || m.needsFile) {
		return a, err
	}
	return memory.Anchor{Kind: m.kind, Name: m.name, Path: file, Bound: isBound, Defined: how == defined}, err
}

// findName returns the file that defines a name, or else one that uses it.
func (t *tree) findName(name string) (file string, _ presence, _ error) {
	files, err := t.filesWith(name)
	files = slices.DeleteFunc(files, isProse)
	slices.SortStableFunc(files, func(a, b string) int { return cmp.Compare(remoteness(a), remoteness(b)) })
	file, how := t.bestOf(files[:min(len(files), mostRead)], name)
	if how == lacking && len(files) > mostRead {
		return files[mostRead], used, err
	}
	return file, how, err
}

// remoteness orders files so that a project's own source comes before its tests, and before what it copies or builds.
func remoteness(file string) int {
	score := strings.Count(file, "/")
	for _, part := range []string{"test", "spec", "example", "vendor/", "third_party/", "dist/", ".min."} {
		if strings.Contains(file, part) {
			score += 100
		}
	}
	return score
}

// bestOf returns the first of some files that defines a name, or else the first that uses it.
func (t *tree) bestOf(files []string, name string) (best string, how presence) {
	for _, file := range files {
		text, _ := t.read(file) // a folder, or a file that cannot be read, has no names
		if found := presenceIn(text, name); found > how && !isProse(file) {
			best, how = file, found
		}
		if how == defined {
			break
		}
	}
	return best, how
}

// findScript returns the file nearest the top that has a command's target, or "".
func (t *tree) findScript(command string) (string, error) {
	runner, _ := splitScript(command)
	files, err := t.scriptFiles(runner)
	for _, file := range files {
		text, _ := t.read(file) // then it has no scripts
		if has, _ := hasScript(text, command); has {
			return file, err
		}
	}
	return "", err
}

// scriptFiles returns the files that may have a runner's scripts, those nearest the top first.
func (t *tree) scriptFiles(runner string) (files []string, _ error) {
	all, err := t.list()
	for _, file := range all {
		if runnerOf(file) == runner {
			files = append(files, file)
		}
	}
	slices.SortStableFunc(files, func(a, b string) int { return cmp.Compare(remoteness(a), remoteness(b)) })
	const mostManifests = 500
	return files[:min(len(files), mostManifests)], err
}

// isForwarded reports whether a pattern rule leads from a make command to a target that exists,
// as "%: common-%" does from "make vet" to common-vet.
func (t *tree) isForwarded(command string) bool {
	runner, target := splitScript(command)
	if runner != "make" {
		return false
	}
	files, _ := t.scriptFiles(runner) // then there is no such rule
	for _, file := range files {
		text, _ := t.read(file)
		for line := range strings.Lines(text) {
			words := strings.Fields(strings.ReplaceAll(line, ";", " "))
			if len(words) < 2 || words[0] != "%:" || !strings.Contains(words[1], "%") {
				continue
			}
			if found, _ := t.findScript("make " + strings.Replace(words[1], "%", target, 1)); found != "" {
				return true
			}
		}
	}
	return false
}
