//go:build unix

package index_test

import (
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/loam-memory/loam/internal/search/index"
)

// newMappedFixture returns a fixture whose saved index is one file, large enough to be mapped, and that file's path.
func newMappedFixture(t *testing.T) (f *fixture, path string) {
	f = newFixture(t)
	for range 20 {
		f.addTraceable("chat")
	}
	f.addPlain(16_000)
	f.save()
	path = f.files("*-*.index")[0]
	info, err := os.Stat(path)
	f.must(err)
	if info.Size() < index.LeastMapped {
		t.Fatalf("a file of %d bytes is not mapped", info.Size())
	}
	return f, path
}

func TestAFileThatIsCutShortAfterItWasCheckedIsBuiltAgain(t *testing.T) {
	f, path := newMappedFixture(t)
	c := f.open()
	want := f.search(c, "deploy")
	f.must(os.Truncate(path, 0))
	if got := f.search(c, "deploy"); !slices.Equal(got, want) {
		t.Errorf("found %v, want %v", got, want)
	}
}

// Damage that comes after the start's check is like damage in a file that the start did not pick. It may
// change the ranking, but a read must end, and without an error.
func TestNoDamageToAMappedFileFailsARead(t *testing.T) {
	f, path := newMappedFixture(t)
	manifest := slices.DeleteFunc(f.files("*.index"), func(p string) bool { return p == path })[0]
	sound := map[string][]byte{}
	for _, p := range []string{path, manifest} {
		data, err := os.ReadFile(p)
		f.must(err)
		sound[p] = data
	}
	random := rand.New(rand.NewPCG(5, 6))
	for range 40 {
		for p, data := range sound {
			f.must(os.WriteFile(p, data, 0o600))
		}
		c := f.open()
		f.search(c, "nothing")
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		f.must(err)
		for range 1 << random.IntN(12) {
			_, err = file.WriteAt([]byte{byte(random.Uint32())}, random.Int64N(int64(len(sound[path]))))
			f.must(err)
		}
		f.must(file.Close())
		for _, query := range []string{"deploy", "deploy ops yesterday", "zq3x2 on 2 March 2026"} {
			f.search(c, query)
		}
		c.Close()
	}
}
