package simd

import (
	"math"
	"slices"
)

var portable = kernels{
	name: "go", dots: dotsGo, dot: dotGo, lookUp: lookUpGo, quantize: round[int16], linear: linearGo, product: productGo, softmax: softmaxGo,
	gelu: geluGo, silu: siluGo, add: addGo, multiply: multiplyGo, rotate: rotateGo, addNorm: addNormGo,
}

func dotsGo(out []int32, query []int16, rows []int8) {
	for i := range out {
		out[i] = dotGo(query, rows[i*len(query):])
	}
}

func dotGo(query []int16, row []int8) (sum int32) {
	for i, v := range row[:len(query)] {
		sum += int32(query[i]) * int32(v)
	}
	return sum
}

func lookUpGo(out []uint16, tables, codes []byte) {
	clear(out)
	for sums := range slices.Chunk(out, Block) {
		for at := 0; at < len(tables); at += 32 {
			table := (*[32]byte)(tables[at:])
			for i, code := range codes[:Block] {
				sums[i] += uint16(table[code&15] + table[16+code>>4])
			}
			codes = codes[Block:]
		}
	}
}

// round scales src so that its greatest magnitude, which it returns, becomes limit.
func round[T int8 | int16](dst []T, src []float32, limit float32) float32 {
	peak := float32(minPeak)
	for _, v := range src {
		v = math.Float32frombits(math.Float32bits(v) &^ (1 << 31)) // the absolute value
		if v > peak {
			peak = v
		}
	}
	factor := limit / peak
	for i, v := range src {
		dst[i] = T(math.RoundToEven(float64(v * factor)))
	}
	return peak
}

// linearGo computes the Lanes outputs whose weights are w, for len(xScale) rows.
// The rows of out begin stride apart.
func linearGo(out []float32, stride int, x []int16, xScale []float32, w []int8, wScale, bias []float32) {
	depth := len(w) / Lanes
	for r, scale := range xScale {
		row := x[r*depth:][:depth]
		for c := range Lanes {
			var sum int32
			for i, at := 0, position(c, 0, depth); i < depth; i, at = i+quad, at+quad*panel {
				a, b := (*[quad]int16)(row[i:i+quad]), (*[quad]int8)(w[at:at+quad])
				sum += int32(a[0])*int32(b[0]) + int32(a[1])*int32(b[1]) + int32(a[2])*int32(b[2]) + int32(a[3])*int32(b[3])
			}
			// The outer conversion forbids a fused multiply-add, which would round differently.
			out[r*stride+c] = float32(float32(sum)*scale*wScale[c]) + bias[c]
		}
	}
}

func productGo(out, a []float32, stride int, b []float32, depth, width int) {
	clear(out)
	for r := range Rows {
		row := out[r*width:][:width]
		for i, factor := range a[r*stride:][:depth] {
			for c, v := range b[i*width:][:width] {
				row[c] += factor * v
			}
		}
	}
}

func softmaxGo(x []float32) {
	peak := slices.Max(x)
	var sum float32
	for i, v := range x {
		x[i] = float32(math.Exp(float64(v - peak)))
		sum += x[i]
	}
	for i := range x {
		x[i] /= sum
	}
}

func geluGo(x []float32) {
	for i, v := range x {
		x[i] = v / 2 * float32(1+math.Erf(float64(v)/math.Sqrt2))
	}
}

func siluGo(x []float32) {
	for i, v := range x {
		x[i] = v / float32(1+math.Exp(float64(-v)))
	}
}

func addGo(x, delta []float32) {
	for i := range x {
		x[i] += delta[i]
	}
}

func multiplyGo(out, a, b []float32) {
	for i := range out {
		out[i] = a[i] * b[i]
	}
}

func rotateGo(x, angles []float32) {
	half := len(angles) / 2
	for row := range slices.Chunk(x, len(angles)) {
		for i := range half {
			cos, sin := angles[i], angles[half+i]
			a, b := row[i], row[half+i]
			row[i] = a*cos - b*sin
			row[half+i] = b*cos + a*sin
		}
	}
}

// addNormGo normalises one row.
func addNormGo(x, delta, gain, bias []float32, epsilon float32) {
	var sum, squares float32
	for i := range x {
		x[i] += delta[i]
		sum += x[i]
	}
	mean := sum / float32(len(x))
	for i := range x {
		x[i] -= mean
		squares += x[i] * x[i]
	}
	factor := 1 / float32(math.Sqrt(float64(squares/float32(len(x))+epsilon)))
	for i := range x {
		x[i] = x[i]*factor*gain[i] + bias[i]
	}
}
