package folder

import (
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/memory"
)

const (
	maxFiles = 1_000_000
	// maxReadBytes bounds what one sync reads, and so the memory that it takes.
	maxReadBytes = 1 << 30
	// smallFolder is the number of files up to which each one is checked for a change. In a larger folder only
	// the buckets are. Git replaces a file to change it, which shows in its bucket's time.
	smallFolder = 2000
	// clockTick is how long a change can follow another without changing a bucket's time, on the coarsest file system.
	clockTick = 2 * time.Second
)

var (
	errTooManyFiles = memory.Errorf(memory.ErrTooLarge, "the folder is over the limit of %d files", maxFiles)
	errTooManyBytes = memory.Errorf(memory.ErrTooLarge, "the folder's new files are over the limit of %d GiB", maxReadBytes>>30)
)

// An index knows which files are about which id, and reads as few of them as it can.
type index struct {
	c      *core.Call
	opts   Options
	disk   *disk
	result *Result

	key      string // of its state records
	progress progress
	// bucketTimes has each bucket on disk, with its time before anything in it was read. It is 0 if it cannot be trusted.
	bucketTimes map[string]int64
	buckets     map[string]*bucket // those that have been listed

	// touched is the ids of which a file is new, changed or gone.
	touched map[string]bool
	// paths has the files of each id, as far as the listed buckets go. They may be damaged.
	paths     map[string][]string
	infos     map[string]fs.FileInfo
	files     map[string]*file // by path; nil if it could not be read
	bytesRead int64
}

// A bucket is one subfolder.
type bucket struct {
	before, now bucketRecord
	// needsAnotherLook says that it has a file which the next sync must read or name again.
	needsAnotherLook bool
}

// A bucketRecord has the files of a bucket that a sync has dealt with, by name. It is a stored format.
type bucketRecord map[string]fileRecord

type fileRecord struct {
	ID   string `json:"id"`
	Size int64  `json:"size"`
	Time int64  `json:"time"`
}

func recordOf(id string, info fs.FileInfo) fileRecord {
	return fileRecord{ID: id, Size: info.Size(), Time: info.ModTime().UnixNano()}
}

func newIndex(c *core.Call, opts Options, d *disk, result *Result) *index {
	return &index{
		c: c, opts: opts, disk: d, result: result,
		key:         shortHash([]byte(opts.Scope + "\n" + opts.Dir)),
		bucketTimes: map[string]int64{},
		buckets:     map[string]*bucket{},
		touched:     map[string]bool{},
		paths:       map[string][]string{},
		infos:       map[string]fs.FileInfo{},
		files:       map[string]*file{},
	}
}

// scan reads the files that have changed since the last sync.
func (x *index) scan() error {
	if err := x.loadProgress(); err != nil {
		return err
	}
	present, err := x.disk.list(factsDir)
	if err != nil {
		return err
	}
	for _, info := range present {
		name := path.Join(factsDir, info.Name())
		switch {
		case info.IsDir() && time.Since(info.ModTime()) > clockTick:
			x.bucketTimes[info.Name()] = info.ModTime().UnixNano()
		case info.IsDir():
			x.bucketTimes[info.Name()] = 0
		case isDocumentName(name) || !info.Mode().IsRegular():
			if _, err := x.readNew(name, info); err != nil {
				return err
			}
		}
	}

	var changed []string
	isSmall := x.progress.files() <= smallFolder
	for name, now := range x.bucketTimes {
		if isSmall || now == 0 || now != x.progress.Buckets[name].Time {
			changed = append(changed, name)
		}
	}
	for name := range x.progress.Buckets {
		if _, isThere := x.bucketTimes[name]; !isThere {
			changed = append(changed, name)
		}
	}
	return x.listBuckets(changed, x.opts.report)
}

func isDocumentName(name string) bool { return strings.EqualFold(path.Ext(name), ".json") }

// listBuckets lists those of some buckets that it has not yet listed, and reads what is new in them.
func (x *index) listBuckets(names []string, report func(done, total int)) error {
	names = slices.DeleteFunc(names, func(name string) bool { return x.buckets[name] != nil })
	slices.Sort(names)
	names = slices.Compact(names)
	records, err := x.loadBuckets(names)
	if err != nil {
		return err
	}
	for i, name := range names {
		report(i, len(names))
		if err := x.listBucket(name, records[name]); err != nil {
			return err
		}
	}
	return nil
}

func (x *index) listBucket(name string, before bucketRecord) (err error) {
	if err := x.c.Ctx.Err(); err != nil {
		return err
	}
	b := &bucket{before: before, now: bucketRecord{}}
	x.buckets[name] = b
	var present []fs.FileInfo
	if _, isThere := x.bucketTimes[name]; isThere {
		if present, err = x.disk.list(path.Join(factsDir, name)); err != nil {
			return fmt.Errorf("cannot read %s: %w", x.opts.Dir, err)
		}
	}
	for _, info := range present {
		filePath := path.Join(factsDir, name, info.Name())
		if !isDocumentName(filePath) && info.Mode().IsRegular() {
			continue
		}
		if known := before[info.Name()]; known == recordOf(known.ID, info) && info.Mode().IsRegular() {
			b.now[info.Name()] = known
			x.add(known.ID, filePath, info)
			continue
		}
		f, err := x.readNew(filePath, info)
		if err != nil {
			return err
		}
		if f != nil && bucketOf(f.id()) == name {
			b.now[info.Name()] = recordOf(f.id(), info)
		} else { // a file that is out of place could not be found by its id
			b.needsAnotherLook = true
		}
	}
	for fileName, known := range before {
		if b.now[fileName] != known {
			x.touched[known.ID] = true
		}
	}
	if len(x.infos) > maxFiles {
		return errTooManyFiles
	}
	return nil
}

func (x *index) add(id, filePath string, info fs.FileInfo) {
	if !slices.Contains(x.paths[id], filePath) {
		x.paths[id] = append(x.paths[id], filePath)
	}
	x.infos[filePath] = info
}

// readNew reads a file that is not known. It returns nil for one that it has skipped.
func (x *index) readNew(filePath string, info fs.FileInfo) (*file, error) {
	f, err := x.read(filePath, info)
	id, _, _ := strings.Cut(info.Name(), ".") // the name of a damaged file is all that an erasure can find it by
	if f != nil {
		id = f.id()
	}
	if memory.ValidID(id) && info.Mode().IsRegular() {
		x.add(id, filePath, info)
		x.touched[id] = true
	}
	return f, err
}

// read reads a file once. It returns nil for one that it has skipped, and an error only if the sync must stop.
func (x *index) read(filePath string, info fs.FileInfo) (*file, error) {
	if f, wasRead := x.files[filePath]; wasRead {
		return f, nil
	}
	raw, err := x.disk.read(filePath, info)
	x.bytesRead += int64(len(raw))
	if x.bytesRead > maxReadBytes {
		return nil, errTooManyBytes
	}
	x.result.FilesRead++
	var f *file
	if err == nil {
		f, err = parseFile(filePath, raw, x.opts.Scope)
	}
	if err != nil {
		x.result.skip(Skip{File: filePath, Reason: err.Error()})
	}
	x.files[filePath] = f
	return f, nil
}

// views returns the views of some ids, from all their files.
func (x *index) views(ids []string) ([]*view, error) {
	var buckets []string
	for _, id := range ids {
		buckets = append(buckets, bucketOf(id))
	}
	if err := x.listBuckets(buckets, func(int, int) {}); err != nil {
		return nil, err
	}
	filesByID := map[string][]*file{}
	for _, id := range ids {
		filesByID[id] = nil
		for _, filePath := range x.paths[id] {
			f, err := x.read(filePath, x.infos[filePath])
			if err != nil {
				return nil, err
			}
			if f != nil && f.id() == id {
				filesByID[id] = append(filesByID[id], f)
			}
		}
	}
	return viewsOf(x.c, x.opts.Scope, filesByID)
}

// allIDs returns every id of which the folder has a file.
func (x *index) allIDs() ([]string, error) {
	err := x.listBuckets(slices.Collect(maps.Keys(x.bucketTimes)), x.opts.report)
	return slices.Collect(maps.Keys(x.paths)), err
}

// write writes the files of some ids, whose buckets have been listed.
func (x *index) write(filesByID map[string]map[string][]byte) error {
	all := map[string][]byte{}
	for _, files := range filesByID {
		maps.Copy(all, files)
	}
	if err := x.disk.writeAll(all); err != nil {
		return fmt.Errorf("cannot write to %s: %w", x.opts.Dir, err)
	}
	for id, files := range filesByID {
		for filePath := range files {
			info, err := x.disk.root.Lstat(filePath)
			if err != nil {
				return err
			}
			if path.Dir(filePath) == path.Join(factsDir, bucketOf(id)) {
				x.buckets[bucketOf(id)].now[info.Name()] = recordOf(id, info)
			}
		}
	}
	return nil
}

// readAgain has the next sync read the files of an id.
func (x *index) readAgain(id string) {
	b := x.buckets[bucketOf(id)]
	if b == nil { // its file is out of place, and such a file is always read
		return
	}
	b.needsAnotherLook = true
	for name, known := range b.now {
		if known.ID == id {
			b.now[name] = fileRecord{ID: id} // it matches no file, and still shows if the file goes
		}
	}
}
