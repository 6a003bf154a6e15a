package folder

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/loam-memory/loam/internal/durable"
	"github.com/loam-memory/loam/memory"
)

// A disk is the folder's files. It follows no symbolic link, and its root keeps it inside the folder whatever happens.
type disk struct {
	dir  string
	root *os.Root // nil until the folder exists
}

var errNotRegular = errors.New("it is a link or a folder, and not a plain file")

// ownFiles are written once, beside the facts. Two people can add one file with the same name, after
// which one erases it. The union merge then keeps both sides, where git would report a conflict.
var ownFiles = map[string]string{
	".gitattributes": factsDir + "/** text eol=lf merge=union\n",
	".gitignore":     "/" + tempPrefix + "*\n",
}

const tempPrefix = ".writing-"

func openDisk(dir string) (*disk, error) {
	root, err := os.OpenRoot(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return &disk{dir: dir}, nil
	}
	if err != nil {
		return nil, memory.Errorf(memory.ErrInvalid, "cannot open the folder to sync with: %w", err)
	}
	d := &disk{dir: dir, root: root}
	if err := d.checkIsFolder(factsDir); err != nil {
		return nil, errors.Join(memory.Errorf(memory.ErrInvalid, "cannot sync with %s: %w", dir, err), d.close())
	}
	return d, nil
}

func (d *disk) close() error {
	if d.root == nil {
		return nil
	}
	return d.root.Close()
}

// checkIsFolder accepts a real folder, or a name that is free.
func (d *disk) checkIsFolder(name string) error {
	if info, err := d.root.Lstat(name); err == nil && !info.IsDir() {
		return fmt.Errorf("%s is a link or a file, and not a folder", name)
	}
	return nil
}

// prepare creates the folder and its own files, and removes what a sync that was killed left behind.
func (d *disk) prepare() (err error) {
	if d.root == nil {
		if err := os.MkdirAll(d.dir, 0o777); err != nil {
			return err
		}
		if d.root, err = os.OpenRoot(d.dir); err != nil {
			return err
		}
	}
	present, err := d.list(".")
	if err != nil {
		return err
	}
	for _, info := range present {
		if strings.HasPrefix(info.Name(), tempPrefix) { // however new it is, it may hold what has since been erased
			_ = d.root.Remove(info.Name()) // the next sync tries again
		}
	}
	missing := map[string][]byte{}
	for name, content := range ownFiles {
		if !d.exists(name) {
			missing[name] = []byte(content)
		}
	}
	if len(missing) == 0 {
		return nil
	}
	return errors.Join(d.writeAll(missing), durable.SyncPath(d.dir)) // the folder may be new
}

func (d *disk) exists(name string) bool {
	if d.root == nil {
		return false
	}
	_, err := d.root.Lstat(name)
	return err == nil
}

// list describes what is in a folder, without following links. A missing folder is empty.
func (d *disk) list(name string) ([]fs.FileInfo, error) {
	if d.root == nil {
		return nil, nil
	}
	dir, err := d.root.Open(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	var all []fs.FileInfo
	for len(all) <= maxFiles {
		some, err := dir.Readdir(1024)
		all = append(all, some...)
		if errors.Is(err, io.EOF) {
			return all, nil
		}
		if err != nil {
			return nil, err
		}
	}
	return nil, errTooManyFiles
}

func (d *disk) read(name string, info fs.FileInfo) ([]byte, error) {
	if !info.Mode().IsRegular() {
		return nil, errNotRegular
	}
	if info.Size() > maxFileBytes {
		return nil, errFileTooLarge
	}
	f, err := d.root.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, maxFileBytes))
}

// writeAll writes files by path, so that they outlast a power cut. It writes several at once, since a file
// system can then serve their syncs together.
func (d *disk) writeAll(files map[string][]byte) error {
	const atOnce = 16
	var writes, syncs errgroup.Group
	writes.SetLimit(atOnce)
	syncs.SetLimit(atOnce)
	folders := map[string]bool{}
	for name, content := range files {
		writes.Go(func() error { return d.write(name, content) })
		for dir := name; dir != "."; dir = path.Dir(dir) {
			folders[path.Dir(dir)] = true
		}
	}
	if err := writes.Wait(); err != nil {
		return err
	}
	for name := range folders {
		syncs.Go(func() error { return durable.SyncFolder(filepath.Join(d.dir, name)) })
	}
	return syncs.Wait()
}

// write replaces a file whole, or not at all. It tries again if another sync starts meanwhile, and removes the temporary file.
func (d *disk) write(name string, content []byte) (err error) {
	const tries = 5
	if err := d.root.MkdirAll(path.Dir(name), 0o777); err != nil {
		return err
	}
	for range tries {
		if err = d.writeAndRename(name, content); !errors.Is(err, fs.ErrNotExist) {
			break
		}
	}
	return err
}

func (d *disk) writeAndRename(name string, content []byte) error {
	temp := tempPrefix + memory.NewID()
	f, err := d.root.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = f.Write(content)
	err = errors.Join(err, f.Sync(), f.Close())
	if err == nil {
		err = d.root.Rename(temp, name)
	}
	if err != nil {
		_ = d.root.Remove(temp) // or else a later sync will
	}
	return err
}
