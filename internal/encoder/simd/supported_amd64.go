package simd

import (
	"slices"

	"golang.org/x/sys/cpu"
)

// supported returns the kernels that this processor runs, slowest first.
func supported() []kernels {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		return []kernels{portable}
	}
	avx2 := kernels{
		name: "avx2", dots: dotsAVX2, dot: dotAVX2, lookUp: lookUpAVX2, quantize: quantizeAVX2, linear: linearAVX2,
		product: productAVX2, softmax: softmaxAVX2,
		gelu: geluAVX2, silu: siluAVX2, add: addAVX2, multiply: multiplyAVX2, rotate: rotateAVX2, addNorm: addNormAVX2,
	}
	avx512 := avx2
	avx512.name, avx512.linear = "avx512", linearAVX512
	if cpu.X86.HasAVX512F && cpu.X86.HasAVX512BW && cpu.X86.HasAVX512VNNI && matchesPortable(&avx512) {
		return []kernels{portable, avx2, avx512}
	}
	return []kernels{portable, avx2}
}

// matchesPortable reports whether k gets the same result as the portable kernels on a small
// product. Many machines that run the tests lack AVX-512, so that kernel is checked at run time.
func matchesPortable(k *kernels) bool {
	const rows, depth, width = 2 * Rows, 2 * Lanes, 2 * Lanes
	values := make([]float32, width*depth)
	for i := range values {
		values[i] = float32(i*i%251 - 125)
	}
	m := Matrix{make([]int8, width*depth), make([]float32, width), values[:width]}
	for i := range width {
		m.Set(i, values[i*depth:][:depth])
		m.Scale[i] += float32(i)
	}
	var got, want [rows * width]float32
	k.apply(got[:], values[:rows*depth], m, new(Scratch))
	portable.apply(want[:], values[:rows*depth], m, new(Scratch))
	return slices.Equal(got[:], want[:])
}
