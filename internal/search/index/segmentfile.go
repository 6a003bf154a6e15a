package index

import (
	"errors"
	"hash/crc32"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
)

// A segmentFile describes the file of a segment, which holds tables as they lie in memory and is never changed.
type segmentFile struct {
	Name     string
	Docs     int64
	Days     dayRange
	Lengths  []int64 // of the tables that follow the docs' rows
	Checksum uint32  // CRC-32C of all the tables
}

const (
	// largestPage is a multiple of the size of a page on every platform.
	largestPage = 64 << 10
	// leastMapped is the size below which a file is as quickly read as mapped.
	leastMapped = 1 << 20
)

// withRoom returns the capacity for a table of n elements, such that catching up does not copy it.
func withRoom(n int64) int64 { return n + n/16 + 16 }

// An extent is where a table lies in a file. Its room to grow is a hole in the file.
type extent struct{ start, end, limit int64 }

// layout returns the extent of each table, and the size of the file.
func (s *segmentFile) layout() (extents []extent, size int64) {
	add := func(t table, n, capacity int64) {
		align := int64(64)
		if n*t.elementSize() >= largestPage {
			align = largestPage
		}
		start := (size + align - 1) / align * align
		size = start + capacity*t.elementSize()
		extents = append(extents, extent{start: start, end: start + n*t.elementSize(), limit: size})
	}
	for _, t := range new(Index).docTables() {
		add(t, s.Docs, s.Docs)
	}
	for i, t := range new(Segment).tables() {
		add(t, s.Lengths[i], withRoom(s.Lengths[i]))
	}
	return extents, size
}

// isPossible reports whether s can describe a segment, of which only the last may be less than full.
func (s *segmentFile) isPossible(isLast bool) bool {
	const longestTable = 1 << 40 // so that no size overflows
	if s == nil || s.Docs < 0 || s.Docs > SegmentSize || s.Docs < SegmentSize && !isLast {
		return false
	}
	return len(s.Lengths) == len(new(Segment).tables()) && slices.Min(s.Lengths) >= 0 && slices.Max(s.Lengths) <= longestTable
}

// check returns errDamaged unless data is the file as it was written.
func (s *segmentFile) check(data []byte) error {
	extents, _ := s.layout()
	var sum uint32
	for _, e := range extents {
		sum = crc32.Update(sum, castagnoli, data[e.start:e.end])
	}
	if sum != s.Checksum {
		return errDamaged
	}
	return nil
}

// writeSegment writes segment i, which must be frozen, to a new file whose name has the pattern of [os.CreateTemp].
func (x *Index) writeSegment(i int, dir, pattern string) (_ *segmentFile, err error) {
	g := x.Segments[i]
	if err := g.origin.verify(); err != nil { // or the damage would get a checksum that vouches for it
		return nil, err
	}
	f, err := os.CreateTemp(dir, pattern)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, f.Close()) }()

	first, end := x.docsOf(i)
	rows := Index{Docs: x.Docs[first:end], Marks: x.Marks[first:end], Details: x.Details[first:end]}
	s := &segmentFile{Name: filepath.Base(f.Name()), Docs: int64(end - first), Days: g.days, Lengths: lengthsOf(g.tables())}
	extents, size := s.layout()
	for n, t := range slices.Concat(rows.docTables(), g.tables()) {
		s.Checksum = crc32.Update(s.Checksum, castagnoli, t.bytes())
		if _, err := f.WriteAt(t.bytes(), extents[n].start); err != nil {
			return nil, err
		}
	}
	if err := f.Truncate(size); err != nil {
		return nil, err
	}
	if len(x.Segments) > 1 { // it may be used before it is checked, so a power cut must not leave it half written
		return s, f.Sync()
	}
	return s, nil
}

// openSegments gives x its segments, and their rows.
//
// Checking every mapped file would take as long as reading it. So one is checked here, picked at random so that
// no damage lasts through many starts. See [Cache.guard] and [Cache.Sweep] for the others.
func (x *Index) openSegments(dir string, files []*segmentFile) error {
	var docs int64
	for i, s := range files {
		if !s.isPossible(i == len(files)-1) {
			return errDamaged
		}
		docs += s.Docs
	}
	x.reserveDocs(int(withRoom(docs)))
	x.Docs, x.Marks, x.Details = x.Docs[:docs], x.Marks[:docs], x.Details[:docs]
	for _, s := range files {
		if err := x.openSegment(dir, s); err != nil {
			return err
		}
	}
	if len(files) == 0 {
		return nil
	}
	return x.Segments[rand.N(len(files))].origin.verify()
}

func (x *Index) openSegment(dir string, s *segmentFile) error {
	g := &Segment{days: s.Days, saved: s}
	f, err := os.Open(filepath.Join(dir, s.Name))
	if err != nil {
		return err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return err
	}
	extents, size := s.layout()
	if info.Size() != size {
		return errDamaged
	}
	data, err := x.contents(g, f, size)
	if err != nil {
		return err
	}
	for _, t := range x.docTables() {
		e := extents[0]
		extents = extents[1:]
		rows := t.bytes()[int64(len(x.Segments))*SegmentSize*t.elementSize():][:e.end-e.start]
		mapped := 0
		if g.origin != nil {
			if mapped, err = x.memory.overlay(rows, f, e.start); err != nil {
				return err
			}
		}
		copy(rows[mapped:], data[e.start+int64(mapped):e.end])
	}
	for i, t := range g.tables() {
		t.place(data[extents[i].start:extents[i].limit], s.Lengths[i])
	}
	x.Segments = append(x.Segments, g)
	return nil
}

// contents returns the bytes of g's file, which the caller may change. They are mapped if the file is large and
// the system allows it, and are otherwise read and checked.
func (x *Index) contents(g *Segment, f *os.File, size int64) ([]byte, error) {
	if size >= leastMapped {
		if data, pristine, err := x.mappings().mapFile(f, size); err == nil {
			g.origin = &mappedFile{segmentFile: g.saved, memory: x.memory, pristine: pristine}
			return data, nil
		}
	}
	data := allocate(size)
	if _, err := io.ReadFull(f, data); err != nil {
		return nil, err
	}
	return data, g.saved.check(data)
}

// reserveDocs gives the tables of an index that has no docs the capacity for n. A large index keeps them off the
// heap, where room that is not used costs nothing, and the collector does not set aside as much again.
func (x *Index) reserveDocs(n int) {
	for _, t := range x.docTables() {
		size := int64(n) * t.elementSize()
		if size < largestPage {
			t.place(allocate(size), 0)
		} else {
			t.place(x.mappings().reserve(size), 0)
		}
	}
}
