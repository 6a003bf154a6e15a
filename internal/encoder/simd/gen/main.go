// Gen writes the amd64 kernels of package simd. Run it with go generate in that package,
// whose portable.go defines what each kernel does.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// As in package simd.
const (
	rows  = 4
	lanes = 16
	block = 32
)

func main() {
	dots()
	dot()
	lookUp()
	quantize()
	linear("linearAVX2", false)
	linear("linearAVX512", true)
	product()
	softmax()
	gelu()
	silu()
	add()
	multiply()
	rotate()
	addNorm()
	Generate()
}

func function(name, signature string) {
	TEXT(name, NOSPLIT, signature)
	Pragma("noescape")
}

func finish() {
	VZEROUPPER()
	RET()
}

func base(name string) Mem         { return Mem{Base: Load(Param(name).Base(), GP64())} }
func length(name string) Register  { return Load(Param(name).Len(), GP64()) }
func integer(name string) Register { return Load(Param(name), GP64()) }

// float returns a parameter in every lane.
func float(name string) VecVirtual {
	param, err := Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	return broadcast(param.Addr)
}

func broadcast(from Op) VecVirtual {
	v := YMM()
	VBROADCASTSS(from, v)
	return v
}

func load(from Mem) VecVirtual {
	v := YMM()
	VMOVUPS(from, v)
	return v
}

func zero(v VecVirtual) VecVirtual {
	if v.Size() == 64 {
		VPXORD(v, v, v)
	} else {
		VPXOR(v, v, v)
	}
	return v
}

// loop emits body for i = 0, step, ... while i < n, and at least once.
func loop(label string, n Register, step int, body func(i Register)) {
	i := GP64()
	XORQ(i, i)
	Label(label)
	body(i)
	ADDQ(U32(step), i)
	CMPQ(i, n)
	JLT(LabelRef(label))
}

// reduce combines the eight lanes of v with op, and leaves the result in each.
func reduce(op func(...Op), v VecVirtual) {
	t := YMM()
	VPERM2F128(U8(1), v, v, t)
	op(t, v, v)
	for _, order := range []U8{0b01001110, 0b10110001} {
		VPERMILPS(order, v, t)
		op(t, v, v)
	}
}

// strided returns the addresses of four rows, stride bytes apart, which move with first.
func strided(first Mem, stride Register) [rows]Mem {
	triple := GP64()
	LEAQ(Mem{Base: stride, Index: stride, Scale: 2}, triple)
	return [rows]Mem{first, first.Idx(stride, 1), first.Idx(stride, 2), first.Idx(triple, 1)}
}

func clone(m Mem) Mem {
	r := GP64()
	LEAQ(m, r)
	return Mem{Base: r}
}
