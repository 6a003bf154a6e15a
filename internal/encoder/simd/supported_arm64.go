package simd

import (
	"runtime"

	"golang.org/x/sys/cpu"
)

// supported returns the kernels that this processor runs, slowest first.
func supported() []kernels {
	neon := kernels{
		name: "neon", dots: dotsNEON, dot: dotNEON, lookUp: lookUpNEON, quantize: portable.quantize, linear: linearGo,
		product: productNEON, softmax: softmaxNEON,
		gelu: geluNEON, silu: siluNEON, add: addNEON, multiply: multiplyNEON, rotate: rotateNEON, addNorm: addNormNEON,
	}
	// Every Mac has SDOT, whether or not package cpu can find that out.
	if !cpu.ARM64.HasASIMDDP && runtime.GOOS != "darwin" {
		return []kernels{portable, neon}
	}
	dot := neon
	dot.name = "neon-dot"
	dot.quantize = quantizeNEON
	dot.linear = linearNEON
	return []kernels{portable, neon, dot}
}

func dotNEON(query []int16, row []int8) int32 {
	var out [1]int32
	dotsNEON(out[:], query, row)
	return out[0]
}

//go:noescape
func dotsNEON(out []int32, query []int16, rows []int8)

//go:noescape
func lookUpNEON(out []uint16, tables, codes []byte)

//go:noescape
func quantizeNEON(dst []int16, src []float32, limit float32) float32

//go:noescape
func linearNEON(out []float32, stride int, x []int16, xScale []float32, w []int8, wScale, bias []float32)

//go:noescape
func productNEON(out, a []float32, stride int, b []float32, depth, width int)

//go:noescape
func softmaxNEON(x []float32)

//go:noescape
func geluNEON(x []float32)

//go:noescape
func siluNEON(x []float32)

//go:noescape
func addNEON(x, delta []float32)

//go:noescape
func multiplyNEON(out, a, b []float32)

//go:noescape
func rotateNEON(x, angles []float32)

//go:noescape
func addNormNEON(x, delta, gain, bias []float32, epsilon float32)
