package powercut

import (
	"bytes"
	"context"
	"syscall"
	"time"

	"github.com/hanwen/go-fuse/v2/fs"
	"github.com/hanwen/go-fuse/v2/fuse"
)

func (d *Disk) mount(dir string) error {
	// Every change passes through the kernel, so its caches stay right. It also keeps the locks, and the pages
	// that processes share, such as those of SQLite's -shm file.
	forever := time.Hour
	root := &node{disk: d, id: rootNode}
	server, err := fs.Mount(dir, root, &fs.Options{
		MountOptions: fuse.MountOptions{DirectMountStrict: true, DisableXAttrs: true, ExplicitDataCacheControl: true},
		EntryTimeout: &forever,
		AttrTimeout:  &forever,
		OnAdd:        root.addChildren,
	})
	if err != nil {
		return err
	}
	d.unmount = server.Unmount
	return nil
}

// A node is a file or a folder, as FUSE sees it. The embedded Inode keeps the tree of names.
type node struct {
	fs.Inode
	disk *Disk
	id   nodeID
}

var _ interface {
	fs.NodeGetattrer
	fs.NodeSetattrer
	fs.NodeOpener
	fs.NodeReader
	fs.NodeWriter
	fs.NodeFsyncer
	fs.NodeCreater
	fs.NodeMkdirer
	fs.NodeUnlinker
	fs.NodeRmdirer
	fs.NodeRenamer
} = (*node)(nil)

func nodeOf(inode *fs.Inode) *node { return inode.Operations().(*node) }

// addChildren tells FUSE of all that a folder starts with.
func (n *node) addChildren(ctx context.Context) {
	for name, l := range n.disk.now.at(n.id).names {
		child := n.newChild(ctx, l)
		n.AddChild(name, child, false)
		nodeOf(child).addChildren(ctx)
	}
}

func (n *node) newChild(ctx context.Context, l link) *fs.Inode {
	attr := fs.StableAttr{Mode: syscall.S_IFREG}
	if l.isFolder {
		attr.Mode = syscall.S_IFDIR
	}
	return n.NewPersistentInode(ctx, &node{disk: n.disk, id: l.target}, attr)
}

func (n *node) describe(out *fuse.Attr) {
	n.disk.mu.Lock()
	defer n.disk.mu.Unlock()
	c := n.disk.now.at(n.id)
	out.Mode = 0o700
	out.Nlink = 1
	out.Size = uint64(len(c.data))
	if !c.modified.IsZero() {
		out.SetTimes(nil, &c.modified, &c.modified)
	}
}

func (n *node) Getattr(_ context.Context, _ fs.FileHandle, out *fuse.AttrOut) syscall.Errno {
	n.describe(&out.Attr)
	return fs.OK
}

// Setattr changes only the size.
func (n *node) Setattr(_ context.Context, _ fs.FileHandle, in *fuse.SetAttrIn, out *fuse.AttrOut) syscall.Errno {
	if size, ok := in.GetSize(); ok {
		n.disk.record(event{action: resize, node: n.id, offset: int(size)})
	}
	n.describe(&out.Attr)
	return fs.OK
}

func (n *node) Open(context.Context, uint32) (fs.FileHandle, uint32, syscall.Errno) {
	return nil, fuse.FOPEN_KEEP_CACHE, fs.OK
}

func (n *node) Read(_ context.Context, _ fs.FileHandle, dest []byte, offset int64) (fuse.ReadResult, syscall.Errno) {
	n.disk.mu.Lock()
	defer n.disk.mu.Unlock()
	data := n.disk.now.at(n.id).data
	read := copy(dest, data[min(int(offset), len(data)):])
	return fuse.ReadResultData(dest[:read]), fs.OK
}

func (n *node) Write(_ context.Context, _ fs.FileHandle, data []byte, offset int64) (uint32, syscall.Errno) {
	n.disk.record(event{action: write, node: n.id, offset: int(offset), data: bytes.Clone(data)})
	return uint32(len(data)), fs.OK
}

// Fsync is called for folders too.
func (n *node) Fsync(context.Context, fs.FileHandle, uint32) syscall.Errno {
	n.disk.record(event{action: flush, node: n.id})
	return fs.OK
}

func (n *node) Create(ctx context.Context, name string, _, _ uint32, out *fuse.EntryOut) (*fs.Inode, fs.FileHandle, uint32, syscall.Errno) {
	child := n.newChild(ctx, n.disk.create(n.id, name, false))
	nodeOf(child).describe(&out.Attr)
	return child, nil, fuse.FOPEN_KEEP_CACHE, fs.OK
}

func (n *node) Mkdir(ctx context.Context, name string, _ uint32, out *fuse.EntryOut) (*fs.Inode, syscall.Errno) {
	child := n.newChild(ctx, n.disk.create(n.id, name, true))
	nodeOf(child).describe(&out.Attr)
	return child, fs.OK
}

func (n *node) Unlink(_ context.Context, name string) syscall.Errno {
	n.disk.record(event{action: relink, node: n.id, links: []link{{folder: n.id, name: name}}})
	return fs.OK
}

func (n *node) Rmdir(ctx context.Context, name string) syscall.Errno {
	if len(n.GetChild(name).Children()) > 0 {
		return syscall.ENOTEMPTY
	}
	return n.Unlink(ctx, name)
}

func (n *node) Rename(_ context.Context, name string, newParent fs.InodeEmbedder, newName string, flags uint32) syscall.Errno {
	if flags != 0 {
		return syscall.EINVAL
	}
	moved := nodeOf(n.GetChild(name))
	to := nodeOf(newParent.EmbeddedInode()).id
	n.disk.record(event{action: relink, node: to, links: []link{
		{folder: n.id, name: name},
		{folder: to, name: newName, target: moved.id, isFolder: moved.IsDir()},
	}})
	return fs.OK
}
