package index

import (
	"encoding/binary"
	"encoding/json"
	"hash/crc32"
	"os"
	"path/filepath"
	"testing"
)

// The checksum is made to fit, since almost no input would get past it otherwise.
func FuzzAManifestIsRefusedOrAgreesWithItsFiles(f *testing.F) {
	dir := f.TempDir()
	saved := &Index{Docs: make([]Doc, 2), Marks: make([]Mark, 2), Details: make([]Detail, 2), Segments: []*Segment{{}}}
	segment, err := saved.writeSegment(0, dir, "segment")
	if err != nil {
		f.Fatal(err)
	}
	if err := os.Rename(filepath.Join(dir, segment.Name), filepath.Join(dir, "segment")); err != nil {
		f.Fatal(err)
	}
	segment.Name = "segment"
	read := func(t testing.TB, encodedHeader []byte) (*Index, error) {
		data := binary.LittleEndian.AppendUint32(nil, uint32(len(encodedHeader)))
		data = append(data, encodedHeader...)
		data = binary.LittleEndian.AppendUint32(data, crc32.Checksum(data, castagnoli))
		path := filepath.Join(dir, "manifest")
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		return readIndex(path, key{})
	}
	listing := func(segments ...*segmentFile) []byte {
		encoded, _ := json.Marshal(header{Format: format, Segments: segments, Lengths: lengthsOf(saved.manifestTables())})
		return encoded
	}
	if _, err := read(f, listing(segment)); err != nil {
		f.Fatalf("the sound manifest is refused: %v", err)
	}
	f.Add(listing(segment))
	f.Add(listing(nil))
	f.Add(listing(segment, segment))
	f.Add(listing(&segmentFile{Name: "segment", Docs: -1, Lengths: segment.Lengths}))
	f.Add(listing(&segmentFile{Name: "segment", Docs: 1 << 50, Lengths: segment.Lengths}))

	f.Fuzz(func(t *testing.T, encodedHeader []byte) {
		x, err := read(t, encodedHeader)
		if err == nil && (len(x.Segments) > 1 || len(x.Docs) != 2*len(x.Segments)) {
			t.Fatalf("a file of two docs gave %d, in %d segments", len(x.Docs), len(x.Segments))
		}
	})
}
