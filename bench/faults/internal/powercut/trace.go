// Package powercut records what programs do to a folder, and works out what a power cut could have left of it.
//
// It promises a program little more than POSIX does. Syncing a file keeps its bytes and its size, and not its
// name. Syncing a folder keeps the names in it, and not its own. Any other change may be kept or lost, whatever
// became of those before and after it. A rename is atomic, and so is the write of one sector.
package powercut

import (
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"time"
)

const sectorSize = 512

// A nodeID identifies a file or a folder, whatever its name.
type nodeID int

const (
	noNode nodeID = iota
	rootNode
)

type action int

const (
	write action = iota
	resize
	relink // create, delete or rename
	flush  // fsync
)

// An event is one thing that a program did to a node.
type event struct {
	action action
	node   nodeID // for a relink, the folder that gains the name, or else loses it
	time   time.Time
	offset int // of a write; for a resize, the new size
	data   []byte
	links  []link
}

// A link sets a name in a folder. If its target is noNode, it removes the name.
type link struct {
	folder   nodeID
	name     string
	target   nodeID
	isFolder bool
}

// A Trace is all that happened on a disk, in order.
type Trace struct {
	events []event
	// initial is how many events describe what was there at the start. No cut loses those.
	initial     int
	ignoreSyncs bool
}

// WithoutSyncs returns the trace that the same programs would have left with syncing turned off.
func (t Trace) WithoutSyncs() Trace {
	t.ignoreSyncs = true
	return t
}

// Cut replaces dir with what could be left if the power failed after n events.
func (t Trace) Cut(n int, random *rand.Rand, dir string) error {
	lastSync := map[nodeID]int{}
	for i, e := range t.events[:n] {
		if e.action == flush && !t.ignoreSyncs {
			lastSync[e.node] = i
		}
	}
	left := image{}
	fates := map[nodeID]fate{}
	for i, e := range t.events[:n] {
		if i < t.initial || i < lastSync[e.node] {
			left.apply(e)
			continue
		}
		if _, decided := fates[e.node]; !decided {
			fates[e.node] = possibleFates[random.IntN(len(possibleFates))]
		}
		for _, part := range fates[e.node].split(e) {
			if random.Float64() < fates[e.node].kept {
				left.apply(part)
			}
		}
	}
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	return left.saveFolder(rootNode, dir)
}

// A fate is what a cut does to the unsynced changes of one node.
type fate struct {
	kept float64 // the chance that each is kept
	torn bool    // whether each sector of a write takes its own chance
}

var possibleFates = []fate{{kept: 0}, {kept: 0}, {kept: 1}, {kept: 0.5}, {kept: 0.9}, {kept: 0.5, torn: true}, {kept: 0.98, torn: true}}

// split returns the parts of an event that are kept or lost one by one.
func (f fate) split(e event) (parts []event) {
	if e.action != write || !f.torn {
		return []event{e}
	}
	for len(e.data) > 0 {
		part := e
		part.data = e.data[:min(len(e.data), sectorSize-e.offset%sectorSize)]
		parts = append(parts, part)
		e.offset += len(part.data)
		e.data = e.data[len(part.data):]
	}
	return parts
}

// An image is the state of a disk.
type image map[nodeID]*content

type content struct {
	data     []byte
	names    map[string]link
	modified time.Time
}

func (m image) at(id nodeID) *content {
	if m[id] == nil {
		m[id] = &content{names: map[string]link{}}
	}
	return m[id]
}

func (m image) apply(e event) {
	c := m.at(e.node)
	switch e.action {
	case flush:
		return
	case write:
		c.resize(max(len(c.data), e.offset+len(e.data)))
		copy(c.data[e.offset:], e.data)
	case resize:
		c.resize(e.offset)
	case relink:
		for _, l := range e.links {
			if l.target == noNode {
				delete(m.at(l.folder).names, l.name)
			} else {
				m.at(l.folder).names[l.name] = l
			}
		}
	}
	c.modified = e.time
}

func (c *content) resize(size int) {
	if size <= len(c.data) {
		c.data = c.data[:size]
		return
	}
	c.data = slices.Grow(c.data, size-len(c.data))
	clear(c.data[len(c.data):size])
	c.data = c.data[:size]
}

// saveFolder writes a folder to a new path. Times are kept, because Loam notices changes by them.
func (m image) saveFolder(id nodeID, dir string) error {
	err := os.Mkdir(dir, 0o700)
	for name, l := range m.at(id).names {
		path := filepath.Join(dir, name)
		if l.isFolder {
			err = errors.Join(err, m.saveFolder(l.target, path))
		} else {
			err = errors.Join(err, os.WriteFile(path, m.at(l.target).data, 0o600))
		}
		err = errors.Join(err, os.Chtimes(path, time.Time{}, m.at(l.target).modified))
	}
	return err
}
