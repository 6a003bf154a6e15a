package memory

import "slices"

// MaxAnchors is how many things in the code one fact can be anchored to.
const MaxAnchors = 32

// Anchors is what a fact named in the code when it was stored. It holds names and hashes, and no source text.
// The loam command makes and checks them, in a checkout. An engine only keeps them.
type Anchors struct {
	// Repository identifies the repository, and Commit is the one that was checked out, if it had any.
	Repository string   `json:"repository"`
	Commit     string   `json:"commit,omitempty"`
	Items      []Anchor `json:"items,omitempty"`
}

// An Anchor is one thing in the code.
type Anchor struct {
	Kind AnchorKind `json:"kind"`
	// Name is the thing as the fact gave it.
	Name string `json:"name"`
	// Path is the file or folder where it was, from the top of the repository.
	Path string `json:"path"`
	// Bound says that the fact gave a name together with its file, and Defined that the file defined it.
	Bound   bool `json:"bound,omitempty"`
	Defined bool `json:"defined,omitempty"`
	// Hash is of the lines that a cite covers, without their layout.
	Hash string `json:"hash,omitempty"`
}

// An AnchorKind says what sort of thing an [Anchor] is.
type AnchorKind string

// The kinds of anchor.
const (
	AnchorPath   AnchorKind = "path"   // a file or folder
	AnchorName   AnchorKind = "name"   // an identifier, such as a function's name
	AnchorScript AnchorKind = "script" // a make target or a package's script
	AnchorCite   AnchorKind = "cite"   // a file, or lines of one, that the fact was given as its source
)

// Clone returns a copy that shares nothing with a, which may be nil.
func (a *Anchors) Clone() *Anchors {
	if a == nil {
		return nil
	}
	return &Anchors{Repository: a.Repository, Commit: a.Commit, Items: slices.Clone(a.Items)}
}

// A Stale says that something which a fact names is no longer as it was, in one checkout.
type Stale struct {
	Name string    `json:"name"`
	Why  StaleKind `json:"why"`
	// Now is the path where it is now, if that is known.
	Now string `json:"now,omitempty"`
	// OtherBranch says that the fact was stored at a commit which this checkout does not contain.
	OtherBranch bool `json:"other_branch,omitempty"`
}

// A StaleKind says what became of something that a fact names.
type StaleKind string

// The ways of being stale.
const (
	StaleGone    StaleKind = "gone"
	StaleMoved   StaleKind = "moved"
	StaleChanged StaleKind = "changed"
)
