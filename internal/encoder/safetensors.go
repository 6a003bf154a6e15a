package encoder

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"io"
	"math"
	"slices"
)

const weightsName = "model.safetensors"

// tensors is an open safetensors file.
type tensors struct {
	data    *io.SectionReader
	entries map[string]tensorEntry
}

type tensorEntry struct {
	Type    string   `json:"dtype"`
	Shape   []int    `json:"shape"`
	Offsets [2]int64 `json:"data_offsets"`
}

func readTensors(file *io.SectionReader) (*tensors, error) {
	var length [8]byte
	_, err := file.ReadAt(length[:], 0)
	n := int64(binary.LittleEndian.Uint64(length[:]))
	t := &tensors{}
	if err != nil || n < 0 || n > min(file.Size()-8, 1<<24) || json.NewDecoder(io.NewSectionReader(file, 8, n)).Decode(&t.entries) != nil {
		return nil, Damaged("%s has no valid header", weightsName)
	}
	t.data = io.NewSectionReader(file, 8+n, file.Size()-8-n)
	return t, nil
}

// read returns the values of a tensor, which must have the given shape and be finite.
func (t *tensors) read(name string, shape ...int) (values []float32, err error) {
	err = t.readRows(name, shape, shape[len(shape)-1], func(_ int, row []float32) { values = append(values, row...) })
	if err != nil {
		return nil, err
	}
	return values, nil
}

// readRows is read for a tensor that may be too large to hold. It calls each with columns values at a time.
func (t *tensors) readRows(name string, shape []int, columns int, each func(i int, row []float32)) error {
	e, ok := t.entries[name]
	if !ok {
		e, ok = t.entries["bert."+name]
	}
	count := 1
	for _, n := range shape {
		count *= n
	}
	width := map[string]int{"F32": 4, "F16": 2, "BF16": 2}[e.Type]
	start, size := e.Offsets[0], int64(count)*int64(width)
	switch {
	case !ok:
		return Damaged("%s lacks %s", weightsName, name)
	case width == 0:
		return Unsupported("the type %q of %s", e.Type, name)
	case !slices.Equal(e.Shape, shape):
		return Damaged("%s has shape %v, but config.json implies %v", name, e.Shape, shape)
	case start < 0 || start > t.data.Size()-size || e.Offsets[1] != start+size:
		return Damaged("%s does not hold all of %s", weightsName, name)
	}
	data := bufio.NewReaderSize(io.NewSectionReader(t.data, start, size), 1<<16)
	raw, row := make([]byte, columns*width), make([]float32, columns)
	for i := range count / columns {
		if _, err := io.ReadFull(data, raw); err != nil {
			return err
		}
		decode(row, raw, e.Type)
		if Finite(row) != nil {
			return Damaged("%s has a value that is not finite", name)
		}
		each(i, row)
	}
	return nil
}

func decode(values []float32, raw []byte, dtype string) {
	switch dtype {
	case "F32":
		for i := range values {
			values[i] = math.Float32frombits(binary.LittleEndian.Uint32(raw[4*i:]))
		}
	case "F16":
		for i := range values {
			values[i] = fromHalf(binary.LittleEndian.Uint16(raw[2*i:]))
		}
	case "BF16":
		for i := range values {
			values[i] = math.Float32frombits(uint32(binary.LittleEndian.Uint16(raw[2*i:])) << 16)
		}
	}
}

// fromHalf converts an IEEE 754 half-precision number. Infinities become NaN.
func fromHalf(h uint16) float32 {
	if h&0x7c00 == 0x7c00 {
		return float32(math.NaN())
	}
	// The product corrects the exponent's bias, for subnormal numbers too.
	return math.Float32frombits(uint32(h&0x8000)<<16|uint32(h&0x7fff)<<13) * 0x1p112
}
