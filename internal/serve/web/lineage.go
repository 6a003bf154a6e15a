package web

import (
	"fmt"
	"slices"

	"github.com/loam-memory/loam/memory"
)

const (
	rowHeight = 56 // the style sheet gives each row this height too
	laneWidth = 22
	maxDrawn  = 25
	maxLanes  = 6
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
	from := max(0, min(at-maxDrawn/2, len(members)-maxDrawn))
	drawn := members[from:min(len(members), from+maxDrawn)]

	placed := map[string]node{}
	continued := map[string]bool{} // the nodes whose lane a later one has taken over
	lanes := 0
	for i, m := range drawn {
		n := node{Memory: m, Y: i*rowHeight + rowHeight/2, Here: m.ID == id}
		for _, source := range sourcesOf(m, placed) {
			if replaces(m, source) && !continued[source.ID] {
				n.X = source.X
				continued[source.ID] = true
				break
			}
		}
		if n.X == 0 {
			n.X = lanes%maxLanes*laneWidth + laneWidth/2
			lanes++
		}
		placed[m.ID] = n
		l.Nodes = append(l.Nodes, n)
	}
	for _, n := range l.Nodes {
		for _, source := range sourcesOf(n.Memory, placed) {
			l.Edges = append(l.Edges, edgeBetween(source, n))
		}
	}
	l.Width = min(lanes, maxLanes) * laneWidth
	l.Height = len(drawn) * rowHeight
	l.Hidden = len(members) - len(drawn)
	return l
}

// sourcesOf returns the placed nodes that m was made from.
func sourcesOf(m memory.Memory, placed map[string]node) (sources []node) {
	for _, link := range m.Links {
		if source, ok := placed[link.To]; ok && link.Type != memory.ContestedBy {
			sources = append(sources, source)
		}
	}
	return sources
}

func replaces(m memory.Memory, source node) bool {
	return !source.Status.Current() && source.Until.Equal(m.At)
}

// edgeBetween returns an SVG path that goes down from source, curves into n's lane, and goes down to n.
// A fork leaves its source's lane at once, and a merge joins at the last moment.
func edgeBetween(source, n node) edge {
	isFork := !replaces(n.Memory, source)
	curveStart := n.Y - rowHeight
	if isFork {
		curveStart = source.Y
	}
	across := n.X - source.X
	curve := fmt.Sprintf("c0 %d %d %d %d %d", rowHeight/2, across, rowHeight/4, across, rowHeight*3/4)
	return edge{Fork: isFork, Path: fmt.Sprintf("M%d %d V%d %s V%d", source.X, source.Y, curveStart, curve, n.Y)}
}
