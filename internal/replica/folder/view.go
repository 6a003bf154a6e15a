package folder

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/replica"
)

// A file is one that has been read and understood.
type file struct {
	path      string // from the top of the folder, with slashes
	documents []document
	// isAsWritten says that its bytes have the hash that is in its name.
	isAsWritten bool
}

func parseFile(path string, raw []byte, scope string) (*file, error) {
	documents, err := decode(raw, scope)
	if err != nil {
		return nil, err
	}
	return &file{path: path, documents: documents, isAsWritten: strings.Contains(path, shortHash(raw))}, nil
}

func (f *file) id() string { return f.documents[0].ID }

func uneditedFirst(a, b *file) int {
	switch {
	case a.isAsWritten == b.isAsWritten:
		return cmp.Compare(a.path, b.path)
	case a.isAsWritten:
		return -1
	default:
		return 1
	}
}

// A view sets what the files say of one id beside what the store has.
type view struct {
	id string

	// inFolder is the join of the files' states, and inStore the stored fact. Both are in public form, and either may be nil.
	inFolder, inStore       *replica.Copy
	folderUses, storeUses   []use
	folderErased            bool
	storeErased, isOutsider bool

	// accepted is the paths of the files that make up the view, and refused is the others.
	accepted []string
	refused  []Skip
	// toWithdraw is the paths of the files that have something which the store has blanked. They are no part of the view.
	toWithdraw []string
}

var (
	errOutsider  = errors.New("its id is that of a memory which is not a shared fact of this scope")
	errDisagrees = errors.New("its text, key or scope differs from the fact that has its id; to correct a fact, use 'loam supersede'")
)

// viewsOf returns a view of each id, in order of id.
func viewsOf(c *core.Call, scope string, filesByID map[string][]*file) ([]*view, error) {
	var ids []string
	var copies []replica.Copy
	for id, files := range filesByID {
		ids = append(ids, id)
		for _, f := range files {
			for _, doc := range f.documents {
				copies = append(copies, doc.Copy)
			}
		}
	}
	stored, err := replica.Lookup(c, ids)
	if err != nil {
		return nil, err
	}
	outsiders, err := findOutsiders(c, scope, append(copies, stored...))
	if err != nil {
		return nil, err
	}
	storedByID := map[string]replica.Copy{}
	for _, one := range stored {
		storedByID[one.ID] = one
	}

	slices.Sort(ids)
	views := make([]*view, len(ids))
	for i, id := range ids {
		v := &view{id: id, isOutsider: outsiders[id]}
		if one, found := storedByID[id]; found && !v.isOutsider {
			v.setStored(one, outsiders)
		}
		v.addFiles(filesByID[id], outsiders)
		views[i] = v
	}
	return views, nil
}

func (v *view) setStored(stored replica.Copy, outsiders map[string]bool) {
	if stored.Erased {
		v.storeErased = true
		return
	}
	v.inStore = new(publicForm(stored, outsiders))
	for _, u := range stored.Uses {
		v.storeUses = append(v.storeUses, publicUse(u))
	}
}

// addFiles joins the files. If they disagree about the text, the store decides, or else a file that nobody has edited.
func (v *view) addFiles(files []*file, outsiders map[string]bool) {
	slices.SortFunc(files, uneditedFirst)
	for _, f := range files {
		var err error
		for _, doc := range f.documents {
			err = cmp.Or(err, v.addDocument(f.path, doc, outsiders))
		}
		if err != nil {
			v.refused = append(v.refused, Skip{File: f.path, Reason: err.Error()})
		} else {
			v.accepted = append(v.accepted, f.path)
		}
	}
}

func (v *view) addDocument(path string, doc document, outsiders map[string]bool) error {
	switch {
	case v.isOutsider:
		return errOutsider
	case doc.Erased:
		v.folderErased = true
		return nil
	case doc.Withdrawn:
		return nil
	case doc.Use != nil:
		v.addUse(path, *doc.Use)
		return nil
	}
	state := publicForm(doc.Copy, outsiders)
	known := cmp.Or(v.inStore, v.inFolder)
	if known != nil && (known.Text != state.Text || known.Key != state.Key || known.Scope != state.Scope) {
		return errDisagrees
	}
	if v.inStore != nil && hasBlanked(*v.inStore, state) && replica.Covers(*v.inStore, state) {
		v.toWithdraw = append(v.toWithdraw, path)
		return nil
	}
	if v.inFolder != nil {
		joined, err := replica.Join(*v.inFolder, state)
		if err != nil {
			return err
		}
		state = joined
	}
	v.inFolder = &state
	return nil
}

func (v *view) addUse(path string, u use) {
	u.User = core.ClaimedUser(u.User)
	nameless := u
	nameless.User = ""
	if slices.Contains(v.storeUses, nameless) && !slices.Contains(v.storeUses, u) {
		v.toWithdraw = append(v.toWithdraw, path)
	} else {
		v.folderUses = append(v.folderUses, u)
	}
}

// storeLacksState reports whether the files tell something of the fact's state that the store does not know.
func (v *view) storeLacksState() bool {
	return v.inFolder != nil && (v.inStore == nil || !replica.Covers(*v.inStore, *v.inFolder))
}

func (v *view) folderLacksState() bool {
	return v.inStore != nil && (v.inFolder == nil || !replica.Covers(*v.inFolder, *v.inStore))
}

// usesBeyond returns those of some uses that are not among the known ones.
func usesBeyond(known, uses []use) []use {
	seen := useSet{}
	for _, u := range known {
		seen.add(u)
	}
	var fresh []use
	for _, u := range uses {
		if seen.add(u) {
			fresh = append(fresh, u)
		}
	}
	return fresh
}
