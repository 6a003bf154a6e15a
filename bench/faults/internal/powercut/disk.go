package powercut

import (
	"os"
	"path/filepath"
	"sync"
	"time"
)

// A Disk is a file system in memory that records each change.
type Disk struct {
	unmount func() error

	mu       sync.Mutex
	trace    Trace
	now      image
	lastNode nodeID
}

// Mount covers dir with a disk that starts as a copy of it. It needs Linux, FUSE and the right to mount.
//
// The disk is for other processes. If the program that serves it used it too, it could wait for itself.
func Mount(dir string) (*Disk, error) {
	d := &Disk{now: image{}, lastNode: rootNode}
	if err := d.load(rootNode, dir); err != nil {
		return nil, err
	}
	d.trace.initial = d.Events()
	return d, d.mount(dir)
}

// Unmount uncovers the folder, and returns what happened. Nothing may be using the disk.
func (d *Disk) Unmount() (Trace, error) {
	err := d.unmount()
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.trace, err
}

// Events returns the length of the trace so far.
func (d *Disk) Events() int {
	d.mu.Lock()
	defer d.mu.Unlock()
	return len(d.trace.events)
}

func (d *Disk) record(e event) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if e.time.IsZero() {
		e.time = time.Now()
	}
	d.trace.events = append(d.trace.events, e)
	d.now.apply(e)
}

// create makes an empty file or folder.
func (d *Disk) create(folder nodeID, name string, isFolder bool) link {
	d.mu.Lock()
	d.lastNode++
	made := link{folder: folder, name: name, target: d.lastNode, isFolder: isFolder}
	d.now.at(made.target).modified = time.Now()
	d.mu.Unlock()
	d.record(event{action: relink, node: folder, links: []link{made}})
	return made
}

// load copies what is in dir to a folder of the disk.
func (d *Disk) load(folder nodeID, dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		id := d.create(folder, entry.Name(), entry.IsDir()).target
		path := filepath.Join(dir, entry.Name())
		if entry.IsDir() {
			err = d.load(id, path)
		} else {
			err = d.loadFile(id, path)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (d *Disk) loadFile(id nodeID, path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	data, err := os.ReadFile(path)
	d.record(event{action: write, node: id, data: data, time: info.ModTime()})
	return err
}
