package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

func dots() {
	function("dotsAVX2", "func(out []int32, query []int16, rows []int8)")
	out := base("out")
	query := base("query")
	row := base("rows")
	depth := length("query")
	loop("row", length("out"), 1, func(r Register) {
		VMOVD(dotProduct(query, row, depth, true).AsX(), out.Idx(r, 4))
		ADDQ(depth, row.Base)
	})
	finish()
}

func dot() {
	function("dotAVX2", "func(query []int16, row []int8) int32")
	sum := GP32()
	VMOVD(dotProduct(base("query"), base("row"), length("query"), false).AsX(), sum)
	Store(sum, ReturnIndex(0))
	finish()
}

// dotProduct returns the dot product of a query and a row in every lane. It can fetch later rows meanwhile.
func dotProduct(query, row Mem, depth Register, fetchAhead bool) VecVirtual {
	sum := zero(YMM())
	loop("term", depth, 32, func(i Register) {
		if fetchAhead {
			PREFETCHT0(row.Idx(i, 1).Offset(2048))
		}
		for half := range 2 {
			v := YMM()
			VPMOVSXBW(row.Idx(i, 1).Offset(16*half), v)
			VPMADDWD(query.Idx(i, 2).Offset(32*half), v, v)
			VPADDD(v, sum, sum)
		}
	})
	reduce(VPADDD, sum)
	return sum
}

// lookUp emits the kernel that sums table entries. It adds each pair of neighbouring codes' entries as
// one 16-bit number, and the odd code's alone as well. What is left of the first sum is the even code's.
func lookUp() {
	function("lookUpAVX2", "func(out []uint16, tables, codes []byte)")
	out, tables, codes := base("out"), base("tables"), base("codes")
	size := length("tables")
	nibble, fifteen := YMM(), GP32()
	MOVL(U32(15), fifteen)
	VMOVD(fifteen, nibble.AsX())
	VPBROADCASTB(nibble.AsX(), nibble)
	loop("block", length("out"), block, func(first Register) {
		pairs, odd := zero(YMM()), zero(YMM())
		loop("table", size, 32, func(i Register) {
			PREFETCHT1(codes.Idx(i, 1).Offset(8192))
			low, high := load(codes.Idx(i, 1)), YMM()
			VPSRLW(U8(4), low, high)
			for half, v := range []VecVirtual{low, high} {
				table := YMM()
				VBROADCASTI128(tables.Idx(i, 1).Offset(16*half), table)
				VPAND(nibble, v, v)
				VPSHUFB(v, table, v)
			}
			VPADDB(high, low, low)
			VPADDW(low, pairs, pairs)
			VPSRLW(U8(8), low, low)
			VPADDW(low, odd, odd)
		})
		even, a, b := YMM(), YMM(), YMM()
		VPSLLW(U8(8), odd, even)
		VPSUBW(even, pairs, even)
		VPUNPCKLWD(odd, even, a)
		VPUNPCKHWD(odd, even, b)
		for half, order := range []U8{0x20, 0x31} {
			VPERM2I128(order, b, a, even)
			VMOVDQU(even, out.Idx(first, 2).Offset(32*half))
		}
		ADDQ(size, codes.Base)
	})
	finish()
}

func quantize() {
	function("quantizeAVX2", "func(dst []int16, src []float32, limit float32) float32")
	dst, src := base("dst"), base("src")
	n := length("src")
	peak, magnitude := constant(minPeak), YMM()
	VPCMPEQD(peak, peak, magnitude)
	VPSRLD(U8(1), magnitude, magnitude)
	loop("peak", n, lanes, func(i Register) {
		a, b := YMM(), YMM()
		VANDPS(src.Idx(i, 4), magnitude, a)
		VANDPS(src.Idx(i, 4).Offset(32), magnitude, b)
		VMAXPS(a, b, a)
		VMAXPS(a, peak, peak)
	})
	reduce(VMAXPS, peak)
	factor := float("limit")
	VDIVPS(peak, factor, factor)
	loop("round", n, lanes, func(i Register) {
		v := [2]VecVirtual{YMM(), YMM()}
		for half, v := range v {
			VMULPS(src.Idx(i, 4).Offset(32*half), factor, v)
			VCVTPS2DQ(v, v)
		}
		VPACKSSDW(v[1], v[0], v[0])
		VPERMQ(U8(0b11011000), v[0], v[0])
		VMOVDQU(v[0], dst.Idx(i, 2))
	})
	VZEROUPPER()
	Store(peak.AsX(), ReturnIndex(0))
	RET()
}

// linear emits the kernel for a linear layer. It keeps two sums for each output, one for each pair
// of inputs in a quad, and adds them at the end. So two vectors for each row cover one panel of
// weights with AVX2, and two panels with AVX-512.
func linear(name string, wide bool) {
	function(name, "func(out []float32, stride int, x []int16, xScale []float32, w []int8, wScale, bias []float32)")
	vector, passes := YMM, 2
	if wide {
		vector, passes = ZMM, 1
	}
	out := base("out")
	stride := integer("stride")
	x := base("x")
	panelBytes, rowBytes := length("w"), length("w")
	SHLQ(U8(2), stride)
	SHRQ(U8(1), panelBytes)
	SHRQ(U8(3), rowBytes)

	loop("rows", length("xScale"), rows, func(first Register) {
		w := base("w")
		for pass := range passes {
			var sums [rows][2]VecVirtual
			for r := range sums {
				sums[r] = [2]VecVirtual{zero(vector()), zero(vector())}
			}
			halves := [2]Mem{w, w.Offset(16)}
			if wide {
				halves[1] = w.Idx(panelBytes, 1)
			}
			in, end := strided(clone(x), rowBytes), clone(w.Idx(panelBytes, 1))
			label := fmt.Sprint("quads", pass)
			Label(label)
			// Fetch the next call's weights. A short text uses each so few times that it would wait for memory.
			for line := range 2 {
				PREFETCHT1(w.Idx(panelBytes, 2).Offset(64 * line))
			}
			for q := range 4 {
				weights := [2]VecVirtual{vector(), vector()}
				for h := range weights {
					VPMOVSXBW(halves[h].Offset(32*q), weights[h])
				}
				for r := range sums {
					v := vector()
					VPBROADCASTQ(in[r].Offset(8*q), v)
					if wide {
						VPDPWSSD(weights[0], v, sums[r][0])
						VPDPWSSD(weights[1], v, sums[r][1])
						continue
					}
					// Both products come before both sums, which is 6% faster than taking turns.
					t := YMM()
					VPMADDWD(weights[0], v, t)
					VPMADDWD(weights[1], v, v)
					VPADDD(t, sums[r][0], sums[r][0])
					VPADDD(v, sums[r][1], sums[r][1])
				}
			}
			ADDQ(U8(32), in[0].Base)
			ADDQ(U32(128), w.Base)
			CMPQ(w.Base, end.Base)
			JCS(LabelRef(label))

			dst := clone(out)
			xScale, wScale := base("xScale"), base("wScale")
			bias := base("bias")
			for r := range sums {
				scale := broadcast(xScale.Idx(first, 4).Offset(4 * r))
				for p, v := range addPairs(sums[r], wide) {
					at := 32 * (pass + p)
					VCVTDQ2PS(v, v)
					VMULPS(scale, v, v)
					VMULPS(wScale.Offset(at), v, v)
					VADDPS(bias.Offset(at), v, v)
					VMOVUPS(v, dst.Offset(at))
				}
				ADDQ(stride, dst.Base)
			}
		}
		LEAQ(out.Idx(stride, rows), out.Base)
		LEAQ(x.Idx(rowBytes, rows), x.Base)
	})
	finish()
}

// addPairs adds neighbouring lanes, and returns the eight sums of each panel.
func addPairs(v [2]VecVirtual, wide bool) []Register {
	if !wide {
		VPHADDD(v[1], v[0], v[0])
		VPERMQ(U8(0b11011000), v[0], v[0])
		return []Register{v[0]}
	}
	var panels []Register
	for _, v := range v {
		high := YMM()
		VEXTRACTI64X4(U8(1), v, high)
		VPHADDD(high, v.AsY(), high)
		VPERMQ(U8(0b11011000), high, high)
		panels = append(panels, high)
	}
	return panels
}
