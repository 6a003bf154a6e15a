package zerovfs

import (
	"unsafe"

	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"
)

// This SQLite is C translated to Go. A C pointer is a uintptr to memory that Go's collector
// neither moves nor frees, and a pointer to a function has the bits of a Go func value.

// allocate returns the address of room for a T, or 0 if there is none.
func allocate[T any](tls *libc.TLS) uintptr {
	var value T
	return lib.Xsqlite3_malloc(tls, int32(unsafe.Sizeof(value)))
}

func at[T any](address uintptr) *T { return *(**T)(unsafe.Pointer(&address)) }

func funcAt[F any](address uintptr) F { return *(*F)(unsafe.Pointer(&address)) }

// addressOf takes only a top-level function, since nothing would keep a closure alive.
func addressOf[F any](function F) uintptr { return *(*uintptr)(unsafe.Pointer(&function)) }
