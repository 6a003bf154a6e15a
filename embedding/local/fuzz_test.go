package local_test

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/loam-memory/loam/embedding"
	"github.com/loam-memory/loam/embedding/local"
	"github.com/loam-memory/loam/internal/encoder/berttest"
	"github.com/loam-memory/loam/memory"
)

// FuzzDamagedModel puts patch in place of cut bytes of one of a model's files.
func FuzzDamagedModel(f *testing.F) {
	names := []string{"config.json", "model.safetensors", "vocab.txt", "tokenizer_config.json", "modules.json", pooling, sentence, prompts}
	dir := f.TempDir()
	check(f, berttest.Write(dir))
	check(f, os.WriteFile(filepath.Join(dir, prompts), []byte(`{"prompts": {"query": "q: "}}`), 0o644))
	for i, name := range names {
		f.Add(uint8(i), uint32(20), uint16(1), []byte("1"))
		if sound := read(f, filepath.Join(dir, name)); len(sound) < 1000 {
			f.Add(uint8(i), uint32(0), uint16(len(sound)), sound)
		}
	}
	f.Add(uint8(1), uint32(0), uint16(8), []byte("\xff\xff\xff\xff\xff\xff\xff\x7f")) // a header of 8 EiB
	f.Add(uint8(1), uint32(5000), uint16(8), []byte("\x7e\x7e\x7e\x7e\x7e\x7e\x7e\x7e"))

	f.Fuzz(func(t *testing.T, file uint8, at uint32, cut uint16, patch []byte) {
		path := filepath.Join(dir, names[int(file)%len(names)])
		sound := read(t, path)
		from := int(at % uint32(len(sound)))
		check(t, os.WriteFile(path, slices.Concat(sound[:from], patch, sound[min(from+int(cut), len(sound)):]), 0o644))
		defer func() { check(t, os.WriteFile(path, sound, 0o644)) }()

		e, err := local.Open(dir, local.Options{Threads: 1})
		if err != nil {
			if !errors.Is(err, memory.ErrInvalid) {
				t.Fatal(err)
			}
			return
		}
		defer e.Close()
		vectors, err := e.Embed(t.Context(), embedding.Query, []string{"", "Café [SEP] 9 日本"})
		if err != nil && !errors.Is(err, memory.ErrUnavailable) {
			t.Fatal(err)
		}
		for _, v := range vectors {
			var squares float64
			for _, x := range v {
				squares += float64(x) * float64(x)
			}
			if !(math.Abs(squares-1) < 0.001) {
				t.Errorf("a vector's length is %v", math.Sqrt(squares))
			}
		}
	})
}
