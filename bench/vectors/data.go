package main

import (
	"context"
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"unsafe"

	"github.com/loam-memory/loam/bench/internal/must"
	"github.com/loam-memory/loam/embedding"
	"github.com/loam-memory/loam/embedding/local"
	"github.com/loam-memory/loam/internal/search/vector"
)

// dims is the number of dimensions of each of the built-in models.
const dims = 384

// cached returns the vectors in a file of float32 values. If there is no such file, it is first written with what create returns.
func cached(path string, create func() []float32) [][]float32 {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		values := create()
		data = unsafe.Slice((*byte)(unsafe.Pointer(&values[0])), 4*len(values))
		must.Do(os.WriteFile(path+".part", data, 0o600))
		err = os.Rename(path+".part", path)
	}
	must.Do(err)
	values := unsafe.Slice((*float32)(unsafe.Pointer(&data[0])), len(data)/4)
	return slices.Collect(slices.Chunk(values, dims))
}

// embedLines returns the vectors of a file's lines, end to end.
func embedLines(model, path string, purpose embedding.Purpose) []float32 {
	embedder := must.Get(local.Open(model, local.Options{}))
	defer func() { must.Do(embedder.Close()) }()
	lines := strings.FieldsFunc(string(must.Get(os.ReadFile(path))), func(r rune) bool { return r == '\n' })
	var values []float32
	for batch := range slices.Chunk(lines, 256) {
		for _, v := range must.Get(embedder.Embed(context.Background(), purpose, batch)) {
			if len(v) != dims {
				must.Do(errors.New("the model must have 384 dimensions"))
			}
			values = append(values, v...)
		}
	}
	return values
}

// blend is the weight of the second vector in a made-up one. The result has a cosine of about 0.8
// with the first, as a text has with another wording of it.
const blend = 0.75

// extend returns n vectors of unit length, end to end and in random order: the real ones, and as many
// blends of two random real ones as it takes.
func extend(embedded [][]float32, n int) []float32 {
	r := rand.New(rand.NewPCG(1, 2))
	values := make([]float32, n*dims)
	for i, place := range r.Perm(n) {
		v := values[place*dims:][:dims]
		if i < len(embedded) {
			copy(v, embedded[i])
		} else {
			first, second := embedded[r.IntN(len(embedded))], embedded[r.IntN(len(embedded))]
			for j := range v {
				v[j] = first[j] + blend*second[j]
			}
		}
		toUnitLength(v)
	}
	return values
}

var origin = make(vector.Centre, dims)

func toUnitLength(v []float32) { origin.Remove(v) }
