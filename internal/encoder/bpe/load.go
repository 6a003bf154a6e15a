package bpe

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/edsrzf/mmap-go"
	"github.com/go-json-experiment/json"

	"github.com/loam-memory/loam/internal/cachefile"
	"github.com/loam-memory/loam/memory"
)

// Load reads tokenizer.json in a Hugging Face model folder. It keeps a compiled copy in cacheDir, unless
// that is "", and makes the copy again if it is damaged or out of date. A tokenizer that is missing,
// damaged or of a kind that is not supported is [memory.ErrInvalid].
func Load(dir, cacheDir string) (*Tokenizer, error) {
	t, err := load(dir, cacheDir)
	if err != nil {
		return nil, memory.Errorf(memory.ErrInvalid, "cannot use the tokenizer in %s: %w", dir, err)
	}
	t.wordLen = splitters[t.Pattern]
	for _, token := range t.Added {
		if token.Normalized {
			t.laterAdded.add(token)
		} else {
			t.rawAdded.add(token)
		}
	}
	return t, nil
}

func load(dir, cacheDir string) (*Tokenizer, error) {
	f, err := os.Open(filepath.Join(dir, "tokenizer.json"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, damaged("there is no tokenizer.json")
	} else if err != nil {
		return nil, err
	}
	defer f.Close()
	stamp, err := cachefile.Stamp(f)
	if err != nil {
		return nil, err
	}
	var path string
	if cacheDir != "" {
		if path, err = cachefile.PathFor(cacheDir, dir, ".tokenizer"); err != nil {
			return nil, err
		}
		if t := mapCache(path, stamp); t != nil {
			return t, nil
		}
	}
	source, err := io.ReadAll(f)
	if err != nil {
		return nil, err
	}
	t, err := compile(source)
	if err == nil && path != "" {
		// Without a cache the tokenizer still works, and only loads more slowly.
		_ = t.writeCache(path, stamp)
	}
	return t, err
}

// A cache file is a header and then sections, each after its length. The first section is the settings
// as JSON, and the others are the tables. Raise cacheVersion when any of them changes in form or meaning.
const (
	cacheVersion = 1
	checksumSize = 4 // the header starts with the CRC-32C of all that follows
)

func headerAfterChecksum(stamp [sha256.Size]byte) []byte {
	return binary.LittleEndian.AppendUint32(stamp[:], cacheVersion)
}

func checksum(cache []byte) uint32 {
	return crc32.Checksum(cache[checksumSize:], crc32.MakeTable(crc32.Castagnoli))
}

// sections lists what a cache file holds, in order.
func (t *Tokenizer) sections(settingsJSON *array) []*array {
	return []*array{
		settingsJSON,
		&t.vocabulary.slots, &t.vocabulary.starts, (*array)(&t.vocabulary.text),
		&t.merges.starts, &t.merges.rights, &t.merges.outcomes,
	}
}

func (t *Tokenizer) writeCache(path string, stamp [sha256.Size]byte) error {
	settingsJSON, err := json.Marshal(t.settings)
	if err != nil {
		return err
	}
	var cache array
	cache.add(0) // room for the checksum
	cache = append(cache, headerAfterChecksum(stamp)...)
	for _, section := range t.sections((*array)(&settingsJSON)) {
		cache.add(int32(len(*section)))
		cache = append(cache, *section...)
	}
	binary.LittleEndian.PutUint32(cache, checksum(cache))
	return cachefile.Write(path, cache)
}

// mapCache returns the tokenizer in a cache file, or nil unless the file is intact and up to date.
func mapCache(path string, stamp [sha256.Size]byte) *Tokenizer {
	f, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer f.Close()
	mapped, err := mmap.Map(f, mmap.RDONLY, 0)
	if err != nil {
		return nil
	}
	t := &Tokenizer{mapped: mapped}
	if !t.readCache(mapped, stamp) {
		_ = t.Close()
		return nil
	}
	return t
}

func (t *Tokenizer) readCache(cache []byte, stamp [sha256.Size]byte) bool {
	if len(cache) < checksumSize {
		return false
	}
	rest, current := bytes.CutPrefix(cache[checksumSize:], headerAfterChecksum(stamp))
	if !current || binary.LittleEndian.Uint32(cache) != checksum(cache) {
		return false
	}
	var settingsJSON array
	for _, section := range t.sections(&settingsJSON) {
		if len(rest) < 4 {
			return false
		}
		size := int(array(rest).at(0))
		rest = rest[4:]
		if size < 0 || size > len(rest) {
			return false
		}
		*section, rest = rest[:size], rest[size:]
	}
	return json.Unmarshal(settingsJSON, &t.settings) == nil && splitters[t.Pattern] != nil
}

func damaged(format string, args ...any) error {
	return fmt.Errorf(format+"; download the model again", args...)
}

func unsupported(format string, args ...any) error {
	return fmt.Errorf(format+", which Loam does not support; `loam model list` shows models that it does", args...)
}
