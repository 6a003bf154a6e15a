package index

import "unsafe"

// A table is a slice of pointer-free elements, seen as bytes.
type table interface {
	bytes() []byte
	elementSize() int64
	held() int64 // the bytes allocated, including spare capacity
	// place makes the table the first n elements of memory. It can grow into the rest.
	place(memory []byte, n int64)
}

type tableOf[T any] struct{ s *[]T }

func (t tableOf[T]) elementSize() int64 { return int64(unsafe.Sizeof(*new(T))) }

func (t tableOf[T]) held() int64 { return int64(cap(*t.s)) * t.elementSize() }

func (t tableOf[T]) bytes() []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(*t.s))), int64(len(*t.s))*t.elementSize())
}

func (t tableOf[T]) place(memory []byte, n int64) {
	*t.s = unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(memory))), int64(len(memory))/t.elementSize())[:n]
}

// lengthsOf returns the number of elements in each table.
func lengthsOf(tables []table) []int64 {
	lengths := make([]int64, len(tables))
	for i, t := range tables {
		lengths[i] = int64(len(t.bytes())) / t.elementSize()
	}
	return lengths
}

// allocate returns size bytes of the heap, aligned for any table.
func allocate(size int64) []byte {
	words := make([]uint64, size/8+1)
	return tableOf[uint64]{&words}.bytes()[:size]
}
