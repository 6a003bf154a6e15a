package encoder

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/loam-memory/loam/internal/encoder/berttest"
	"github.com/loam-memory/loam/memory"
)

var texts = []string{"", "a", "fourteen tokens", "fifteen of tokens", strings.Repeat("far too long ", 50), "the queue failed twice under load", "é 日本"}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func tiny(t *testing.T) string {
	dir := t.TempDir()
	check(t, berttest.Write(dir))
	return dir
}

func tinyModern(t *testing.T) string {
	dir := t.TempDir()
	check(t, berttest.WriteModern(dir))
	return dir
}

func eachArchitecture(t *testing.T, test func(t *testing.T, dir string)) {
	t.Run("BERT", func(t *testing.T) { test(t, tiny(t)) })
	t.Run("ModernBERT", func(t *testing.T) { test(t, tinyModern(t)) })
}

func open(t *testing.T, dir, cache string, threads int) *Model {
	t.Helper()
	m, err := Open(dir, cache, threads)
	check(t, err)
	t.Cleanup(func() { check(t, m.Close()) })
	return m
}

func encode(t *testing.T, m *Model, texts ...string) (all []float32) {
	t.Helper()
	check(t, m.Encode(t.Context(), texts, 1000, AllTokens, func(_ int, rows []float32, _ int) { all = append(all, rows...) }))
	return all
}

func edit(t *testing.T, path string, change func([]byte) []byte) {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	check(t, os.WriteFile(path, change(data), 0o644))
}

func replace(old, with string) func([]byte) []byte {
	return func(b []byte) []byte { return bytes.Replace(b, []byte(old), []byte(with), 1) }
}

func TestStatesMatchReference(t *testing.T) {
	m, r := open(t, tiny(t), "", 0), reference(berttest.Tensors())
	for _, text := range texts {
		checkStates(t, m, text, r.states(m.tokenizer.Encode(text, berttest.MaxTokens), berttest.MaxTokens))
	}
}

func checkStates(t *testing.T, m *Model, text string, states [][]float64) {
	t.Helper()
	got, want := encode(t, m, text), slices.Concat(states...)
	var squares float64
	for i, v := range want {
		squares += (float64(got[i]) - v) * (float64(got[i]) - v)
	}
	// States are about 1, and rounding the weights to 8 bits moves them by about 0.01.
	if rms := math.Sqrt(squares / float64(len(want))); len(got) != len(want) || !(rms < 0.015) {
		t.Errorf("%.20q is %.4f from the reference", text, rms)
	}
}

func TestBatchesAndThreadsChangeNothing(t *testing.T) {
	eachArchitecture(t, func(t *testing.T, dir string) {
		many := slices.Repeat(texts, 6)
		var want []float32
		one := open(t, dir, "", 1)
		for _, text := range many {
			want = append(want, encode(t, one, text)...)
		}
		for threads := range 3 {
			if !slices.Equal(encode(t, open(t, dir, "", threads), many...), want) {
				t.Errorf("%d threads give other states", threads)
			}
		}
	})
}

func TestFirstTokenIsTheSameAlone(t *testing.T) {
	eachArchitecture(t, func(t *testing.T, dir string) {
		m := open(t, dir, "", 0)
		var got, want []float32
		for _, text := range texts {
			want = append(want, encode(t, m, text)[:berttest.Hidden]...)
		}
		check(t, m.Encode(t.Context(), texts, 1000, FirstToken, func(_ int, rows []float32, _ int) { got = append(got, rows...) }))
		if !slices.Equal(got, want) {
			t.Error("the states differ")
		}
	})
}

func TestCancellingStopsBetweenBatches(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var done int
	err := open(t, tiny(t), "", 1).Encode(ctx, slices.Repeat(texts[4:5], 50), 128, AllTokens, func(int, []float32, int) { done++; cancel() })
	if !errors.Is(err, context.Canceled) || done != 2 {
		t.Errorf("got %v after %d texts", err, done)
	}
}

func TestCloseIsSafeWithCallsInFlight(t *testing.T) { eachArchitecture(t, closeWithCallsInFlight) }

func closeWithCallsInFlight(t *testing.T, dir string) {
	cache := t.TempDir()
	open(t, dir, cache, 0)
	m := open(t, dir, cache, 0)
	var started, ended sync.WaitGroup
	for range 4 {
		started.Add(1)
		start := sync.OnceFunc(started.Done)
		ended.Go(func() {
			var err error
			for err == nil {
				err = m.Encode(t.Context(), texts, 128, AllTokens, func(int, []float32, int) { start() })
			}
			if !errors.Is(err, memory.ErrClosed) {
				t.Error(err)
			}
		})
	}
	started.Wait()
	check(t, m.Close())
	ended.Wait()
}

func TestDamagedPackedCopyIsReplacedOrReported(t *testing.T) {
	flip := func(at int) func([]byte) []byte {
		return func(b []byte) []byte { b[(at+len(b))%len(b)] ^= 1; return b }
	}
	for name, damage := range map[string]func([]byte) []byte{
		"version": flip(4), "digest": flip(80), "weight": flip(30000), "last byte": flip(-1),
		"truncated": func(b []byte) []byte { return b[:len(b)-64] },
		"empty":     func([]byte) []byte { return nil },
	} {
		t.Run(name, func(t *testing.T) {
			dir, cache := tiny(t), t.TempDir()
			reopen := func(mapped bool) []float32 {
				t.Helper()
				m := open(t, dir, cache, 0)
				defer m.Close()
				if (m.packed.mapped != nil) != mapped {
					t.Fatalf("mapped is %t", !mapped)
				}
				return encode(t, m, "text")
			}
			want := reopen(false)
			files, _ := filepath.Glob(filepath.Join(cache, "*"))
			edit(t, files[0], damage)
			repacked := reopen(false)
			check(t, os.Remove(filepath.Join(dir, weightsName)))
			if !slices.Equal(repacked, want) || !slices.Equal(reopen(true), want) {
				t.Error("the states changed")
			}
			edit(t, files[0], damage)
			if _, err := Open(dir, cache, 0); !errors.Is(err, memory.ErrInvalid) {
				t.Errorf("without the source, got %v", err)
			}
		})
	}
}

func TestChangedWeightsAreRepackedThoughSizeAndTimeAreNot(t *testing.T) {
	dir, cache := tiny(t), t.TempDir()
	before, path := open(t, dir, cache, 0), filepath.Join(dir, weightsName)
	info, err := os.Stat(path)
	check(t, err)
	tuned := berttest.Tensors()
	for _, tensor := range tuned {
		slices.Reverse(tensor.Values)
	}
	check(t, os.WriteFile(path, berttest.Safetensors(tuned, ""), 0o644))
	check(t, os.Chtimes(path, info.ModTime(), info.ModTime()))
	if after := open(t, dir, cache, 0); after.Digest() == before.Digest() || slices.Equal(encode(t, after, "a"), encode(t, before, "a")) {
		t.Error("the old weights are in use")
	}
}

func TestOpenWorksWithACacheItCannotWrite(t *testing.T) {
	dir := tiny(t)
	encode(t, open(t, dir, filepath.Join(dir, "config.json", "cache"), 0), "a")
}

func TestOpenNamesWhatIsWrong(t *testing.T) {
	for _, c := range []struct {
		file   string
		change func([]byte) []byte
		want   string
	}{
		{"config.json", replace(`"bert"`, `"mpnet"`), `model_type "mpnet" is not supported`},
		{"config.json", replace(`"gelu"`, `"relu"`), `hidden_act "relu" is not supported`},
		{"config.json", replace(`"absolute"`, `"alibi"`), `position_embedding_type "alibi" is not supported`},
		{"config.json", replace(`heads": 2`, `heads": 8`), "hidden_size 64 with 8 heads is not supported"},
		{"config.json", replace(`heads": 2`, `heads": 0`), "out of range"},
		{"config.json", replace(`layers": 2`, `layers": 3`), "lacks encoder.layer.2."},
		{"config.json", replace(`: 77`, `: 4000000`), "too short"},
		{"config.json", replace(`: 96`, `: 80`), "has shape [96 64], but config.json implies [80 64]"},
		{"config.json", replace(`{`, `<`), "config.json is not the JSON expected"},
		{"vocab.txt", replace("a\n", "a\nmore\n"), "78 tokens, but the model only 77"},
		{weightsName, func([]byte) []byte { return nil }, "no valid header"},
		{weightsName, func([]byte) []byte { return []byte("version https://git-lfs.github.com/spec/v1") }, "no valid header"},
		{weightsName, func(b []byte) []byte { return b[:len(b)*3/4] }, "does not hold all of"},
		{weightsName, func(b []byte) []byte { return bytes.ReplaceAll(b, []byte(`"F32"`), []byte(`"I32"`)) }, `the type "I32"`},
		{weightsName, func(b []byte) []byte { copy(b[len(b)/2:], bytes.Repeat([]byte{0xff}, 8)); return b }, "not finite"},
	} {
		dir := tiny(t)
		edit(t, filepath.Join(dir, c.file), c.change)
		if _, err := Open(dir, "", 0); !errors.Is(err, memory.ErrInvalid) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func tensorFile(header string, values ...uint16) []byte {
	file := append(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header...)
	file, _ = binary.Append(file, binary.LittleEndian, values)
	return file
}

func readTensor(file []byte) ([]float32, error) {
	t, err := readTensors(io.NewSectionReader(bytes.NewReader(file), 0, int64(len(file))))
	if err != nil {
		return nil, err
	}
	return t.read("x", 3)
}

func TestHalfPrecisionIsRead(t *testing.T) {
	for kind, want := range map[string][]float32{"F16": {1, -2.5, 0x1p-24}, "BF16": {0x1p-7, -8, 0x1p-133}} {
		got, err := readTensor(tensorFile(`{"x": {"dtype": "`+kind+`", "shape": [3], "data_offsets": [0, 6]}}`, 0x3c00, 0xc100, 1))
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %v, %v, want %v", kind, got, err, want)
		}
	}
}

func FuzzSafetensors(f *testing.F) {
	for _, offsets := range []string{"0, 6", "-6, 0", "2, 8", "6, 0", "9223372036854775807, -9223372036854775803"} {
		f.Add(tensorFile(`{"x": {"dtype": "F16", "shape": [3], "data_offsets": [`+offsets+`]}}`, 1, 2, 0x7c00))
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		values, err := readTensor(file)
		notFinite := func(v float32) bool { return v-v != 0 }
		if err != nil && !errors.Is(err, memory.ErrInvalid) || err == nil && (len(values) != 3 || slices.ContainsFunc(values, notFinite)) {
			t.Errorf("got %v, %v", values, err)
		}
	})
}

// FuzzPackedCopy damages the copy. If it then mends the checksum, any result is right but a crash.
func FuzzPackedCopy(f *testing.F) {
	dir, cache := f.TempDir(), f.TempDir()
	check(f, berttest.WriteCrossEncoder(dir))
	score := func(t testing.TB) ([]float32, error) {
		m, err := Open(dir, cache, 1)
		check(t, err)
		defer m.Close()
		return m.Score(t.Context(), "a", []string{"b"})
	}
	want, err := score(f)
	check(f, err)
	files, _ := filepath.Glob(filepath.Join(cache, "*"))
	sound, err := os.ReadFile(files[0])
	check(f, err)
	f.Add(uint32(4), []byte{3}, false)
	f.Add(uint32(len(sound)-1), []byte("longer"), true)
	f.Add(uint32(len(sound)-64), []byte("\xff\xff\xff\xff"), true) // the classifier's bias
	f.Fuzz(func(t *testing.T, at uint32, patch []byte, mend bool) {
		from := int(at % uint32(len(sound)))
		packed := slices.Concat(sound[:from], patch, sound[min(from+len(patch), len(sound)):])
		if mend {
			binary.NativeEndian.PutUint32(packed, checksum(packed))
		}
		check(t, os.WriteFile(files[0], packed, 0o600))
		switch got, err := score(t); {
		case !mend && !slices.Equal(got, want), err != nil && !errors.Is(err, memory.ErrUnavailable), err == nil && got[0]-got[0] != 0:
			t.Errorf("got %v, %v", got, err)
		}
	})
}
