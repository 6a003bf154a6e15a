package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// Positions in simd.constants.
const (
	log2e       = 0
	minExponent = 1
	maxExponent = 2
	taylor      = 3 // six terms, of which the first is 1
	geluTerms   = 9 // three
	maxSquare   = 12
	minPeak     = 13
)

func constant(i int) VecVirtual { return broadcast(NewDataAddr(Symbol{Name: "·constants"}, 4*i)) }

// polynomial evaluates at x the n terms that begin at constant first.
func polynomial(x VecVirtual, first, n int) VecVirtual {
	sum := constant(first + n - 1)
	for i := n - 2; i >= 0; i-- {
		VFMADD213PS(constant(first+i), x, sum)
	}
	return sum
}

func exp(v VecVirtual) {
	VMULPS(constant(log2e), v, v)
	VMAXPS(constant(minExponent), v, v)
	VMINPS(constant(maxExponent), v, v)
	n, nearest := YMM(), YMM()
	VCVTPS2DQ(v, n)
	VCVTDQ2PS(n, nearest)
	VSUBPS(nearest, v, v)
	VPSLLD(U8(23), n, n)
	VPADDD(n, polynomial(v, taylor, 6), v)
}

// update emits a loop that lets change alter x, eight elements at a time.
func update(label string, x Mem, n Register, change func(v VecVirtual, i Register)) {
	loop(label, n, 8, func(i Register) {
		v := load(x.Idx(i, 4))
		change(v, i)
		VMOVUPS(v, x.Idx(i, 4))
	})
}

func reciprocal(v VecVirtual) { VDIVPS(v, constant(taylor), v) }

func product() {
	function("productAVX2", "func(out, a []float32, stride int, b []float32, depth, width int)")
	stride := integer("stride")
	depth := integer("depth")
	width := integer("width")
	rowBytes := integer("width")
	SHLQ(U8(2), stride)
	SHLQ(U8(2), rowBytes)
	loop("columns", width, lanes, func(column Register) {
		var sums [rows][2]VecVirtual
		for r := range sums {
			sums[r] = [2]VecVirtual{zero(YMM()), zero(YMM())}
		}
		a, b := strided(base("a"), stride), clone(base("b").Idx(column, 4))
		loop("term", depth, 1, func(Register) {
			left, right := load(b), load(b.Offset(32))
			for r := range sums {
				v := broadcast(a[r])
				VFMADD231PS(left, v, sums[r][0])
				VFMADD231PS(right, v, sums[r][1])
			}
			ADDQ(U8(4), a[0].Base)
			ADDQ(rowBytes, b.Base)
		})
		for r, out := range strided(clone(base("out").Idx(column, 4)), rowBytes) {
			VMOVUPS(sums[r][0], out)
			VMOVUPS(sums[r][1], out.Offset(32))
		}
	})
	finish()
}

func softmax() {
	function("softmaxAVX2", "func(x []float32)")
	x, n := base("x"), length("x")
	peak, sum := load(x), zero(YMM())
	loop("peak", n, 8, func(i Register) { VMAXPS(x.Idx(i, 4), peak, peak) })
	reduce(VMAXPS, peak)
	update("exp", x, n, func(v VecVirtual, _ Register) {
		VSUBPS(peak, v, v)
		exp(v)
		VADDPS(v, sum, sum)
	})
	reduce(VADDPS, sum)
	reciprocal(sum)
	update("divide", x, n, func(v VecVirtual, _ Register) { VMULPS(sum, v, v) })
	finish()
}

func gelu() {
	function("geluAVX2", "func(x []float32)")
	update("next", base("x"), length("x"), func(v VecVirtual, _ Register) {
		t := YMM()
		VMULPS(v, v, t)
		VMINPS(constant(maxSquare), t, t)
		VMULPS(polynomial(t, geluTerms, 3), v, t)
		exp(t)
		VADDPS(constant(taylor), t, t)
		VDIVPS(t, v, v)
	})
	finish()
}

func silu() {
	function("siluAVX2", "func(x []float32)")
	update("next", base("x"), length("x"), func(v VecVirtual, _ Register) {
		t := zero(YMM())
		VSUBPS(v, t, t)
		exp(t)
		VADDPS(constant(taylor), t, t)
		VDIVPS(t, v, v)
	})
	finish()
}

func add() {
	function("addAVX2", "func(x, delta []float32)")
	delta := base("delta")
	update("next", base("x"), length("x"), func(v VecVirtual, i Register) { VADDPS(delta.Idx(i, 4), v, v) })
	finish()
}

func multiply() {
	function("multiplyAVX2", "func(out, a, b []float32)")
	out, a, b := base("out"), base("a"), base("b")
	loop("next", length("out"), 8, func(i Register) {
		v := load(a.Idx(i, 4))
		VMULPS(b.Idx(i, 4), v, v)
		VMOVUPS(v, out.Idx(i, 4))
	})
	finish()
}

func rotate() {
	function("rotateAVX2", "func(x, angles []float32)")
	size, half := length("angles"), length("angles")
	SHRQ(U8(1), half)
	first, cosines := base("x"), base("angles")
	sines, end := clone(cosines.Idx(half, 4)), clone(first.Idx(length("x"), 4))
	Label("row")
	second := clone(first.Idx(half, 4))
	loop("points", half, 8, func(i Register) {
		a, b := load(first.Idx(i, 4)), load(second.Idx(i, 4))
		cos, sin := load(cosines.Idx(i, 4)), load(sines.Idx(i, 4))
		turnedA, turnedB := YMM(), YMM()
		VMULPS(cos, a, turnedA)
		VFNMADD231PS(sin, b, turnedA)
		VMULPS(cos, b, turnedB)
		VFMADD231PS(sin, a, turnedB)
		VMOVUPS(turnedA, first.Idx(i, 4))
		VMOVUPS(turnedB, second.Idx(i, 4))
	})
	LEAQ(first.Idx(size, 4), first.Base)
	CMPQ(first.Base, end.Base)
	JCS(LabelRef("row"))
	finish()
}

func addNorm() {
	function("addNormAVX2", "func(x, delta, gain, bias []float32, epsilon float32)")
	x, delta := base("x"), base("delta")
	gain, bias := base("gain"), base("bias")
	n := length("x")
	mean, spread := zero(YMM()), zero(YMM())
	count := XMM()
	VCVTSI2SSQ(n, mean.AsX(), count)
	average := func(v VecVirtual) {
		reduce(VADDPS, v)
		VDIVPS(broadcast(count), v, v)
	}
	update("add", x, n, func(v VecVirtual, i Register) {
		VADDPS(delta.Idx(i, 4), v, v)
		VADDPS(v, mean, mean)
	})
	average(mean)
	update("centre", x, n, func(v VecVirtual, _ Register) {
		VSUBPS(mean, v, v)
		VFMADD231PS(v, v, spread)
	})
	average(spread)
	VADDPS(float("epsilon"), spread, spread)
	VSQRTPS(spread, spread)
	reciprocal(spread)
	update("scale", x, n, func(v VecVirtual, i Register) {
		VMULPS(spread, v, v)
		VMULPS(gain.Idx(i, 4), v, v)
		VADDPS(bias.Idx(i, 4), v, v)
	})
	finish()
}
