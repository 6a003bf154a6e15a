package simd

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func each(t *testing.T, test func(t *testing.T, k *kernels, r *rand.Rand)) {
	for _, k := range supported() {
		t.Run(k.name, func(t *testing.T) { test(t, &k, rand.New(rand.NewPCG(1, 2))) })
	}
}

func normal(r *rand.Rand, n int, spread float64) []float32 {
	x := make([]float32, n)
	for i := range x {
		x[i] = float32(r.NormFloat64() * spread)
	}
	return x
}

func matrix(weights, bias []float32) Matrix {
	m := Matrix{make([]int8, len(weights)), make([]float32, len(bias)), bias}
	depth := len(weights) / len(bias)
	for i := range bias {
		m.Set(i, weights[i*depth:][:depth])
	}
	return m
}

func near(t *testing.T, got, want []float32, tolerance float64) {
	t.Helper()
	for i := range want {
		if !(math.Abs(float64(got[i]-want[i])) <= tolerance) {
			t.Fatalf("element %d of %d is %v, want %v", i, len(want), got[i], want[i])
		}
	}
}

func TestDotsEqualPortable(t *testing.T) {
	each(t, func(t *testing.T, k *kernels, r *rand.Rand) {
		for _, depth := range []int{32, 96, 384, MaxDepth} {
			query, rows := make([]int16, depth), make([]int8, 7*depth)
			for i := range rows {
				query[i%depth], rows[i] = int16(r.IntN(8191)-4095), int8(r.Int())
			}
			var got, want [8]int32
			k.dots(got[:7], query, rows)
			dotsGo(want[:7], query, rows)
			if got != want {
				t.Fatalf("depth %d: got %v, want %v", depth, got, want)
			}
			if one := k.dot(query, rows[:depth]); one != want[0] {
				t.Fatalf("depth %d: the first row alone gives %d, want %d", depth, one, want[0])
			}
		}
	})
}

func TestDotsCoverEveryRow(t *testing.T) {
	out, rows := make([]int32, 5000), make([]int8, 5000*32)
	for i := range out {
		rows[i*32+i%32] = int8(i % 101)
	}
	Dots(out, slices.Repeat([]int16{-3}, 32), rows)
	for i, got := range out {
		if want := int32(i % 101 * -3); got != want {
			t.Fatalf("row %d is %d, want %d", i, got, want)
		}
	}
	Dots(nil, make([]int16, 32), nil)
}

func TestLookUpEqualsPortable(t *testing.T) {
	each(t, func(t *testing.T, k *kernels, r *rand.Rand) {
		for _, size := range []int{1, 4, 48, MaxDepth / 8} {
			tables, codes := make([]byte, 32*size), make([]byte, 3*Block*size)
			for i := range codes {
				tables[i%len(tables)], codes[i] = byte(r.IntN(128)), byte(r.Int())
			}
			var got, want [4 * Block]uint16
			k.lookUp(got[:3*Block], tables, codes)
			lookUpGo(want[:3*Block], tables, codes)
			if got != want {
				t.Fatalf("codes of %d bytes: got %v, want %v", size, got, want)
			}
		}
	})
}

func TestLookUpCoversEveryCode(t *testing.T) {
	out, tables := make([]uint16, 300*Block), make([]byte, 32)
	tables[3], tables[16+10] = 100, 7
	codes := make([]byte, len(out))
	codes[1], codes[len(codes)-1] = 0x03, 0xa3
	LookUp(out, tables, codes)
	want := make([]uint16, len(out))
	want[1], want[len(want)-1] = 100, 107
	if !slices.Equal(out, want) {
		t.Errorf("got %v ... %v", out[:2], out[len(out)-2:])
	}
}

func TestLargestSumsDoNotOverflow(t *testing.T) {
	each(t, func(t *testing.T, k *kernels, _ *rand.Rand) {
		var dot [1]int32
		k.dots(dot[:], slices.Repeat([]int16{-4095}, MaxDepth), slices.Repeat([]int8{-128}, MaxDepth))
		if dot[0] != 2146959360 {
			t.Errorf("dot product is %d", dot[0])
		}
		for _, depth := range []int{16, 512, 528, 1536, MaxDepth} {
			ones, out := slices.Repeat([]float32{1}, Lanes*depth), make([]float32, Rows*Lanes)
			k.apply(out, ones[:Rows*depth], matrix(ones, make([]float32, Lanes)), new(Scratch))
			near(t, out, slices.Repeat([]float32{float32(depth)}, len(out)), 0.01)
		}
	})
}

func TestLinearEqualsPortableAndIsNearExact(t *testing.T) {
	each(t, func(t *testing.T, k *kernels, r *rand.Rand) {
		var s Scratch
		for _, size := range [][3]int{{4, 16, 16}, {12, 384, 48}, {8, 48, 80}, {4, MaxDepth, 32}} {
			rows, depth, width := size[0], size[1], size[2]
			x, w := normal(r, rows*depth, 1), normal(r, width*depth, 1/math.Sqrt(float64(depth)))
			clear(x[:depth])
			m := matrix(w, normal(r, width, 1))
			got, want := make([]float32, rows*width), make([]float32, rows*width)
			k.apply(got, x, m, &s)
			portable.apply(want, x, m, &s)
			near(t, got, want, 0)
			for i := range want {
				want[i] = m.Bias[i%width]
				for j := range depth {
					want[i] += x[i/width*depth+j] * w[i%width*depth+j]
				}
			}
			near(t, got, want, 0.05)
		}
	})
}

func TestFloatKernelsAreNearPortable(t *testing.T) {
	each(t, func(t *testing.T, k *kernels, r *rand.Rand) {
		compare := func(x []float32, tolerance float64, run func(k *kernels, x []float32)) {
			t.Helper()
			// What follows x must be left alone.
			got, want := slices.Concat(x, x), slices.Concat(x, x)
			run(k, got[:len(x)])
			run(&portable, want[:len(x)])
			near(t, got, want, tolerance)
		}
		for _, n := range []int{16, 48, 512} {
			for _, spread := range []float64{0, 0.1, 3, 1000} {
				x := normal(r, n, spread)
				delta, gain, bias := normal(r, n, spread), normal(r, n, 1), normal(r, n, 1)
				compare(x, 4e-5, func(k *kernels, x []float32) { k.gelu(x) })
				compare(x, 1e-5, func(k *kernels, x []float32) { k.silu(x) })
				compare(x, 0, func(k *kernels, x []float32) { k.add(x, delta) })
				compare(x, 0, func(k *kernels, x []float32) { k.multiply(x, gain, delta) })
				compare(x, 1e-5, func(k *kernels, x []float32) { k.addNorm(x, delta, gain, bias, 1e-3) })
				compare(x, 1e-5, func(k *kernels, x []float32) {
					x[0], x[n-1] = float32(math.Inf(-1)), float32(math.Inf(-1))
					k.softmax(x)
				})
			}
			angles := normal(r, n, 1)
			compare(normal(r, 3*n, 1), 1e-5, func(k *kernels, x []float32) { k.rotate(x, angles) })
			for _, depth := range []int{1, 7, 32} {
				a, b := normal(r, Rows*40, 1), normal(r, depth*n, 1)
				compare(normal(r, Rows*n, 1), 1e-5, func(k *kernels, out []float32) { k.product(out, a, 40, b, depth, n) })
			}
		}
	})
}

func TestWrongLengthsPanic(t *testing.T) {
	f := func(n int) []float32 { return make([]float32, n) }
	for name, call := range map[string]func(){
		"short rows":    func() { Dots(make([]int32, 2), make([]int16, 32), make([]int8, 63)) },
		"odd query":     func() { Dots(make([]int32, 1), make([]int16, 16), make([]int8, 16)) },
		"three rows":    func() { Linear(f(48), f(48), matrix(f(256), f(16)), new(Scratch)) },
		"short output":  func() { Linear(f(63), f(64), matrix(f(256), f(16)), new(Scratch)) },
		"short factor":  func() { Product(f(64), f(7), 2, f(32)) },
		"empty softmax": func() { Softmax(nil) },
		"odd GELU":      func() { GELU(f(17)) },
		"odd SiLU":      func() { SiLU(f(17)) },
		"short addend":  func() { Add(f(32), f(16)) },
		"short gate":    func() { Multiply(f(32), f(32), f(16)) },
		"partial turn":  func() { Rotate(f(48), f(32)) },
		"short delta":   func() { AddNorm(f(32), f(16), f(16), f(16), 0) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("no panic")
				}
			}()
			call()
		})
	}
}

func BenchmarkDots(b *testing.B) {
	out, query, rows := make([]int32, 100_000), make([]int16, 384), slices.Repeat([]int8{1}, 100_000*384)
	b.SetBytes(int64(len(rows)))
	for b.Loop() {
		Dots(out, query, rows)
	}
}

func BenchmarkLinear(b *testing.B) {
	const rows, depth, width = 32, 384, 1536
	r := rand.New(rand.NewPCG(1, 2))
	m, x, out := matrix(normal(r, depth*width, 1), normal(r, width, 1)), normal(r, rows*depth, 1), make([]float32, rows*width)
	var s Scratch
	for b.Loop() {
		Linear(out, x, m, &s)
	}
	b.ReportMetric(float64(b.N)*rows*depth*width/float64(b.Elapsed()), "GMAC/s")
}
