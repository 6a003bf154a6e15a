package index

// Groups sorts an index's docs by what bounds their scores. Like a [Common], it is made when it is
// first needed, and is never saved.
type Groups struct {
	// Turns is the episodes, and Others is the rest.
	Turns, Others Group
	// Short is the docs that are well below the average length. BM25 favours them.
	Short []Window
	// ShortUnder is the least length of any other doc.
	ShortUnder uint32

	docs int // the number of docs that have been read
}

// A Group is a set of docs, with bounds on their marks.
type Group struct {
	Windows []Window
	// MostImportance is at least that of every doc.
	MostImportance uint8
	// MayHaveSpeaker is false only if no doc has one.
	MayHaveSpeaker bool
}

// Groups returns x's groups. They are valid until x changes.
func (x *Index) Groups() *Groups {
	x.common.mu.Lock()
	defer x.common.mu.Unlock()
	g := &x.common.groups
	if g.docs < len(x.Docs) {
		g.catchUp(x)
	}
	return g
}

// catchUp adds the docs that x has gained since the last call.
func (g *Groups) catchUp(x *Index) {
	if g.docs == 0 {
		g.ShortUnder = uint32(x.Totals.Length * 4 / 5 / int64(len(x.Docs)))
	}
	windows := len(x.Docs)/WindowSize + 1
	g.Short = lengthen(g.Short, windows)
	g.Turns.Windows = lengthen(g.Turns.Windows, windows)
	g.Others.Windows = lengthen(g.Others.Windows, windows)
	for doc := g.docs; doc < len(x.Docs); doc++ {
		d := x.Docs[doc]
		if uint32(d.Length) < g.ShortUnder {
			g.Short[doc/WindowSize].Add(uint32(doc))
		}
		group := g.of(d.Kind)
		group.Windows[doc/WindowSize].Add(uint32(doc))
		group.allowFor(&x.Marks[doc])
	}
	g.docs = len(x.Docs)
}

func (g *Groups) of(k Kind) *Group {
	if k == Episode {
		return &g.Turns
	}
	return &g.Others
}

// allowFor widens the group's bounds to take in a mark.
func (g *Group) allowFor(mark *Mark) {
	g.MostImportance = max(g.MostImportance, mark.Importance)
	g.MayHaveSpeaker = g.MayHaveSpeaker || mark.Speaker != 0
}

func (g *Groups) size() int64 {
	return int64(cap(g.Short)+cap(g.Turns.Windows)+cap(g.Others.Windows)) * WindowSize / 8
}
