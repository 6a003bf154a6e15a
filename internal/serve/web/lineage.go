package web

import (
	"fmt"
	"slices"

	"github.com/loam-memory/loam/memory"
)

// The style sheet gives each row of a lineage this height too.
const (
	rowHeight, laneWidth = 56, 22
	mostDrawn, mostLanes = 25, 6
)

// A lineage is drawn as a version control graph is: a row for each memory, oldest first, in the
// lane of the one that it replaces.
type lineage struct {
	Width, Height int
	Nodes         []node
	Edges         []edge
	Hidden        int
}

type node struct {
	memory.Memory
	X, Y int
	Here bool
}

type edge struct {
	Path string
	Fork bool
}

// draw lays out the members that are nearest in time to the one with the id.
func draw(members []memory.Memory, id string) (l lineage) {
	at := slices.IndexFunc(members, func(m memory.Memory) bool { return m.ID == id })
	from := max(0, min(at-mostDrawn/2, len(members)-mostDrawn))
	drawn := members[from:min(len(members), from+mostDrawn)]
	placed, continued, lanes := map[string]node{}, map[string]bool{}, 0
	replaces := func(m memory.Memory, source node) bool { return !source.Status.Current() && source.Until.Equal(m.At) }
	for i, m := range drawn {
		n := node{Memory: m, Y: i*rowHeight + rowHeight/2, Here: m.ID == id}
		for _, link := range m.Links {
			if source, ok := placed[link.To]; ok && n.X == 0 && link.Type != memory.ContestedBy && replaces(m, source) && !continued[source.ID] {
				n.X, continued[source.ID] = source.X, true
			}
		}
		if n.X == 0 {
			n.X, lanes = lanes%mostLanes*laneWidth+laneWidth/2, lanes+1
		}
		placed[m.ID] = n
		l.Nodes = append(l.Nodes, n)
	}
	for _, n := range l.Nodes {
		for _, link := range n.Links {
			source, ok := placed[link.To]
			if !ok || link.Type == memory.ContestedBy {
				continue
			}
			// A fork leaves its source's lane at once, and a merge joins at the last moment.
			e, turn := edge{Fork: !replaces(n.Memory, source)}, n.Y-rowHeight
			if e.Fork {
				turn = source.Y
			}
			e.Path = fmt.Sprintf("M%d %d V%d c0 %d %d %d %[5]d %[7]d V%d", source.X, source.Y, turn, rowHeight/2, n.X-source.X, rowHeight/4, rowHeight*3/4, n.Y)
			l.Edges = append(l.Edges, e)
		}
	}
	l.Width = min(lanes, mostLanes) * laneWidth
	l.Height = len(drawn) * rowHeight
	l.Hidden = len(members) - len(drawn)
	return l
}
