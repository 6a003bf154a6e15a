// Package zerovfs is a SQLite VFS that keeps stale copies of rows out of a database file.
//
// With secure_delete, SQLite zeroes each cell and page that it frees. But when it rebuilds a
// page to balance a tree, the cells' old bytes stay in the page's unallocated space, where
// deleting the row later does not reach them. This VFS is the system's own, except that it
// zeroes that space in each page on its way to the database file. SQLite never reads it.
//
// Pages in the WAL are under a checksum, so they are left as they are until a checkpoint.
package zerovfs

import (
	"errors"
	"sync"
	"sync/atomic"
	"unsafe"

	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"
)

// Name is the value for the vfs parameter of a connection, once [Register] has been called.
const Name = "loam-zero"

// The signatures of xOpen and xWrite.
type (
	openFunc  = func(tls *libc.TLS, vfs, name, file uintptr, flags int32, outFlags uintptr) int32
	writeFunc = func(tls *libc.TLS, file, data uintptr, size int32, offset int64) int32
)

// systemVFS is the address of the VFS that does the work.
var systemVFS uintptr

// Register makes the VFS known to SQLite. It does not become the default.
func Register() error { return registerOnce() }

var registerOnce = sync.OnceValue(func() error {
	tls := libc.NewTLS()
	defer tls.Close()
	systemVFS = lib.Xsqlite3_vfs_find(tls, 0)
	name, err := libc.CString(Name)
	address := allocate[lib.Tsqlite3_vfs](tls)
	if err != nil || systemVFS == 0 || address == 0 {
		return errors.New("cannot start SQLite: out of memory")
	}
	vfs := at[lib.Tsqlite3_vfs](address)
	*vfs = *at[lib.Tsqlite3_vfs](systemVFS)
	vfs.FzName = name
	vfs.FxOpen = addressOf[openFunc](open)
	if lib.Xsqlite3_vfs_register(tls, address, 0) != lib.SQLITE_OK {
		return errors.New("cannot register a file system with SQLite")
	}
	return nil
})

// open has the system open a file, and then changes how the file is written.
func open(tls *libc.TLS, _, name, file uintptr, flags int32, outFlags uintptr) int32 {
	systemOpen := funcAt[openFunc](at[lib.Tsqlite3_vfs](systemVFS).FxOpen)
	if code := systemOpen(tls, systemVFS, name, file, flags, outFlags); code != lib.SQLITE_OK {
		return code
	}
	var write writeFunc
	switch {
	case flags&lib.SQLITE_OPEN_MAIN_DB != 0:
		write = writeZeroed
	case flags&(lib.SQLITE_OPEN_TEMP_DB|lib.SQLITE_OPEN_WAL) != 0:
		write = writeCounted
	default:
		return lib.SQLITE_OK
	}
	f := at[lib.Tsqlite3_file](file)
	replacement := replaceWrite(tls, f.FpMethods, write)
	if replacement == 0 {
		return lib.SQLITE_NOMEM // SQLite closes the file, since it has methods
	}
	f.FpMethods = replacement
	return lib.SQLITE_OK
}

func writeZeroed(tls *libc.TLS, file, data uintptr, size int32, offset int64) int32 {
	if isPage(size, offset) {
		clear(unallocated(unsafe.Slice(at[byte](data), size)))
	}
	return systemWrite(file)(tls, file, data, size, offset)
}

var staged atomic.Int64

// Staged returns how many bytes this process has written to WALs and temporary databases.
// A VACUUM, which reports no progress, writes the database once to each.
func Staged() int64 { return staged.Load() }

func writeCounted(tls *libc.TLS, file, data uintptr, size int32, offset int64) int32 {
	staged.Add(int64(size))
	return systemWrite(file)(tls, file, data, size, offset)
}

// methods is a copy of one of the system's tables of file methods, with xWrite replaced.
type methods struct {
	lib.Tsqlite3_io_methods
	systemWrite uintptr
}

func systemWrite(file uintptr) writeFunc {
	return funcAt[writeFunc](at[methods](at[lib.Tsqlite3_file](file).FpMethods).systemWrite)
}

// tables holds the address of each [methods]. There are only a few, and they are never freed.
var tables = struct {
	sync.Mutex
	made map[tableKey]uintptr
}{made: map[tableKey]uintptr{}}

type tableKey struct{ system, write uintptr }

// replaceWrite returns the address of a table like the system's but for write, or 0 if there is no memory.
func replaceWrite(tls *libc.TLS, system uintptr, write writeFunc) uintptr {
	tables.Lock()
	defer tables.Unlock()
	key := tableKey{system, addressOf(write)}
	if address := tables.made[key]; address != 0 {
		return address
	}
	address := allocate[methods](tls)
	if address == 0 {
		return 0
	}
	original := at[lib.Tsqlite3_io_methods](system)
	table := at[methods](address)
	*table = methods{*original, original.FxWrite}
	table.FxWrite = key.write
	tables.made[key] = address
	return address
}
