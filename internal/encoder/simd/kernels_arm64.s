#include "textflag.h"

// portable.go defines what each kernel does.

// Instructions that Go's assembler lacks. They take the numbers of vector registers, in
// Go's order: FSUB(m, n, d) is d = n - m. Results have four 32-bit lanes, but for SXTL's.
#define OP(code, m, n, d) WORD $((code) | (m)<<16 | (n)<<5 | (d))
#define FADD(m, n, d)   OP(0x4e20d400, m, n, d)
#define FSUB(m, n, d)   OP(0x4ea0d400, m, n, d)
#define FMUL(m, n, d)   OP(0x6e20dc00, m, n, d)
#define FDIV(m, n, d)   OP(0x6e20fc00, m, n, d)
#define FMAX(m, n, d)   OP(0x4e20f400, m, n, d)
#define FMIN(m, n, d)   OP(0x4ea0f400, m, n, d)
#define FADDP(m, n, d)  OP(0x6e20d400, m, n, d)
#define FMAXP(m, n, d)  OP(0x6e20f400, m, n, d)
#define FABS(n, d)      OP(0x4ea0f800, 0, n, d)
#define FNEG(n, d)      OP(0x6ea0f800, 0, n, d)
#define FSQRT(n, d)     OP(0x6ea1f800, 0, n, d)
#define FCVTNS(n, d)    OP(0x4e21a800, 0, n, d)
#define SCVTF(n, d)     OP(0x4e21d800, 0, n, d)
#define SXTL(n, d)      OP(0x0f08a400, 0, n, d)
#define SXTL2(n, d)     OP(0x4f08a400, 0, n, d)
#define SMLAL(m, n, d)  OP(0x0e608000, m, n, d)
#define SMLAL2(m, n, d) OP(0x4e608000, m, n, d)

// SDOT adds to each lane of d the dot product of that quad of n with quad i of m.
#define SDOT(i, m, n, d) OP(0x4f80e000 | ((i)&1)<<21 | ((i)>>1)<<11, m, n, d)

// These leave their result in every lane.
#define SUM(v)  FADDP(v, v, v); FADDP(v, v, v)
#define PEAK(v) FMAXP(v, v, v); FMAXP(v, v, v)

#define ZERO(a, b, c, d) VMOVI $0, a.B16; VMOVI $0, b.B16; VMOVI $0, c.B16; VMOVI $0, d.B16
#define ZERO16 ZERO(V0, V1, V2, V3); ZERO(V4, V5, V6, V7); ZERO(V8, V9, V10, V11); ZERO(V12, V13, V14, V15)

// LOOP jumps to label until count, less step each time, is used up.
#define LOOP(step, count, label) SUBS $(step), count; BGT label

// CONSTANTS fills V(16+i) with constants[i].
#define CONSTANTS \
	MOVD    $·constants(SB), R9;                      \
	VLD4R.P 16(R9), [V16.S4, V17.S4, V18.S4, V19.S4]; \
	VLD4R.P 16(R9), [V20.S4, V21.S4, V22.S4, V23.S4]; \
	VLD4R.P 16(R9), [V24.S4, V25.S4, V26.S4, V27.S4]; \
	VLD4R   (R9), [V28.S4, V29.S4, V30.S4, V31.S4]

// HORNER sets d to term + x*sum.
#define HORNER(term, x, sum, d) VMOV term.B16, d.B16; VFMLA x.S4, sum.S4, d.S4

// EXP replaces V0 with its exponential. It needs CONSTANTS, and overwrites V1 to V3.
#define EXP \
	FMUL(16, 0, 0); FMAX(17, 0, 0); FMIN(18, 0, 0); \
	FCVTNS(0, 1); SCVTF(1, 2); FSUB(2, 0, 0);       \
	HORNER(V23, V0, V24, V2);                       \
	HORNER(V22, V0, V2, V3);                        \
	HORNER(V21, V0, V3, V2);                        \
	HORNER(V20, V0, V2, V3);                        \
	HORNER(V19, V0, V3, V2);                        \
	VSHL $23, V1.S4, V1.S4;                         \
	VADD V1.S4, V2.S4, V0.S4

TEXT ·dotsNEON(SB), NOSPLIT, $0-72
	MOVD out_base+0(FP), R0
	MOVD out_len+8(FP), R1
	MOVD rows_base+48(FP), R2

row:
	MOVD query_base+24(FP), R3
	MOVD query_len+32(FP), R4
	ZERO(V0, V1, V2, V3)

term:
	VLD1.P 32(R2), [V4.B16, V5.B16]
	VLD1.P 64(R3), [V16.H8, V17.H8, V18.H8, V19.H8]
	SXTL(4, 20); SXTL2(4, 21); SXTL(5, 22); SXTL2(5, 23)
	SMLAL(16, 20, 0); SMLAL(17, 21, 1); SMLAL(18, 22, 2); SMLAL(19, 23, 3)
	SMLAL2(16, 20, 0); SMLAL2(17, 21, 1); SMLAL2(18, 22, 2); SMLAL2(19, 23, 3)
	LOOP(32, R4, term)

	VADD    V1.S4, V0.S4, V0.S4
	VADD    V3.S4, V2.S4, V2.S4
	VADD    V2.S4, V0.S4, V0.S4
	VADDV   V0.S4, V0
	FMOVS.P F0, 4(R0)
	LOOP(1, R1, row)
	RET

TEXT ·lookUpNEON(SB), NOSPLIT, $0-72
	MOVD  out_base+0(FP), R0
	MOVD  out_len+8(FP), R1
	MOVD  codes_base+48(FP), R2
	VMOVI $15, V31.B16

block:
	MOVD tables_base+24(FP), R3
	MOVD tables_len+32(FP), R4
	ZERO(V0, V1, V2, V3)

table:
	VLD1.P  32(R2), [V4.B16, V5.B16]
	VLD1.P  32(R3), [V16.B16, V17.B16]
	VUSHR   $4, V4.B16, V6.B16
	VUSHR   $4, V5.B16, V7.B16
	VAND    V31.B16, V4.B16, V4.B16
	VAND    V31.B16, V5.B16, V5.B16
	VTBL    V4.B16, [V16.B16], V4.B16
	VTBL    V5.B16, [V16.B16], V5.B16
	VTBL    V6.B16, [V17.B16], V6.B16
	VTBL    V7.B16, [V17.B16], V7.B16
	VADD    V6.B16, V4.B16, V4.B16
	VADD    V7.B16, V5.B16, V5.B16
	VUADDW  V4.B8, V0.H8, V0.H8
	VUADDW2 V4.B16, V1.H8, V1.H8
	VUADDW  V5.B8, V2.H8, V2.H8
	VUADDW2 V5.B16, V3.H8, V3.H8
	LOOP(32, R4, table)

	VST1.P [V0.H8, V1.H8, V2.H8, V3.H8], 64(R0)
	LOOP(32, R1, block)
	RET

// SDOT multiplies bytes, so each value is split as 256*high + low, both signed.
// Sixteen values are stored as their low bytes, then their high bytes.
TEXT ·quantizeNEON(SB), NOSPLIT, $0-60
	MOVD dst_base+0(FP), R0
	MOVD src_base+24(FP), R1
	MOVD src_len+32(FP), R2
	MOVD R1, R3
	MOVD R2, R4
	CONSTANTS

peak:
	VLD1.P 64(R3), [V0.S4, V1.S4, V2.S4, V3.S4]
	FABS(0, 0); FABS(1, 1); FABS(2, 2); FABS(3, 3)
	FMAX(1, 0, 0); FMAX(3, 2, 2); FMAX(2, 0, 0); FMAX(0, 29, 29)
	LOOP(16, R4, peak)

	PEAK(29)
	FMOVS F29, ret+56(FP)
	FMOVS limit+48(FP), F4
	FDIVS F29, F4
	VDUP  V4.S[0], V4.S4
	MOVD  $128, R3
	VDUP  R3, V5.H8

round:
	VLD1.P 64(R1), [V0.S4, V1.S4, V2.S4, V3.S4]
	FMUL(4, 0, 0); FMUL(4, 1, 1); FMUL(4, 2, 2); FMUL(4, 3, 3)
	FCVTNS(0, 0); FCVTNS(1, 1); FCVTNS(2, 2); FCVTNS(3, 3)
	VUZP1  V1.H8, V0.H8, V0.H8
	VUZP1  V3.H8, V2.H8, V2.H8
	VUZP1  V2.B16, V0.B16, V6.B16
	VADD   V5.H8, V0.H8, V0.H8
	VADD   V5.H8, V2.H8, V2.H8
	VUZP2  V2.B16, V0.B16, V7.B16
	VST1.P [V6.B16, V7.B16], 32(R0)
	LOOP(16, R2, round)
	RET

// QUAD multiplies quad i of each row, from V16 to V23, by a panel's weights in w and w+1.
// Row r has its sums of low bytes in V(4r) and V(4r+1), and of high bytes in the next two.
#define BYTES(i, w, x) SDOT(i, 16+x, w, 2*x); SDOT(i, 16+x, w+1, 2*x+1)
#define QUAD(i, w) \
	BYTES(i, w, 0); BYTES(i, w, 1); BYTES(i, w, 2); BYTES(i, w, 3); \
	BYTES(i, w, 4); BYTES(i, w, 5); BYTES(i, w, 6); BYTES(i, w, 7)

// STORE joins a row's sums, scales them by xScale and V24 and V25, and adds V26 and V27.
#define STORE(low0, low1, high0, high1, xScale) \
	VSHL $8, high0.S4, high0.S4;      \
	VSHL $8, high1.S4, high1.S4;      \
	VADD low0.S4, high0.S4, V28.S4;   \
	VADD low1.S4, high1.S4, V29.S4;   \
	SCVTF(28, 28); FMUL(xScale, 28, 28); FMUL(24, 28, 28); FADD(26, 28, 28); \
	SCVTF(29, 29); FMUL(xScale, 29, 29); FMUL(25, 29, 29); FADD(27, 29, 29); \
	VST1 [V28.S4, V29.S4], (R10);     \
	ADD  R1<<2, R10

TEXT ·linearNEON(SB), NOSPLIT, $0-152
	MOVD out_base+0(FP), R0
	MOVD stride+24(FP), R1
	MOVD x_base+32(FP), R2
	MOVD xScale_base+56(FP), R3
	MOVD xScale_len+64(FP), R4
	MOVD w_len+88(FP), R5
	LSR  $3, R5               // bytes in a row of x

rows:
	MOVD w_base+80(FP), R6
	MOVD wScale_base+104(FP), R7
	MOVD bias_base+128(FP), R8
	MOVD $0, R9               // offset of the panel in a row of out

panel:
	MOVD R2, R10
	ADD  R5, R10, R11
	ADD  R5, R11, R12
	ADD  R5, R12, R13
	MOVD R5, R14
	ZERO16

quads:
	VLD1.P 32(R10), [V16.B16, V17.B16]
	VLD1.P 32(R11), [V18.B16, V19.B16]
	VLD1.P 32(R12), [V20.B16, V21.B16]
	VLD1.P 32(R13), [V22.B16, V23.B16]
	VLD1.P 64(R6), [V24.B16, V25.B16, V26.B16, V27.B16]
	VLD1.P 64(R6), [V28.B16, V29.B16, V30.B16, V31.B16]
	QUAD(0, 24); QUAD(1, 26); QUAD(2, 28); QUAD(3, 30)
	LOOP(32, R14, quads)

	VLD4R  (R3), [V16.S4, V17.S4, V18.S4, V19.S4]
	VLD1.P 32(R7), [V24.S4, V25.S4]
	VLD1.P 32(R8), [V26.S4, V27.S4]
	ADD    R9, R0, R10
	STORE(V0, V1, V2, V3, 16)
	STORE(V4, V5, V6, V7, 17)
	STORE(V8, V9, V10, V11, 18)
	STORE(V12, V13, V14, V15, 19)
	ADD    $32, R9
	CMP    $64, R9
	BLT    panel

	ADD R1<<4, R0
	ADD R5<<2, R2
	ADD $16, R3
	LOOP(4, R4, rows)
	RET

// TERM adds to a row's sums the next element at from, times V16 to V19.
#define TERM(from, a, b, c, d) \
	VLD1R.P 4(from), [V20.S4];  \
	VFMLA   V20.S4, V16.S4, a.S4; \
	VFMLA   V20.S4, V17.S4, b.S4; \
	VFMLA   V20.S4, V18.S4, c.S4; \
	VFMLA   V20.S4, V19.S4, d.S4

TEXT ·productNEON(SB), NOSPLIT, $0-96
	MOVD out_base+0(FP), R0
	MOVD stride+48(FP), R1
	MOVD b_base+56(FP), R2
	MOVD width+88(FP), R3
	LSL  $2, R3, R4 // bytes in a row of b and of out

columns:
	MOVD a_base+24(FP), R10
	ADD  R1<<2, R10, R11
	ADD  R1<<2, R11, R12
	ADD  R1<<2, R12, R13
	MOVD R2, R5
	MOVD depth+80(FP), R6
	ZERO16

term:
	VLD1.P (R5)(R4), [V16.S4, V17.S4, V18.S4, V19.S4]
	TERM(R10, V0, V1, V2, V3)
	TERM(R11, V4, V5, V6, V7)
	TERM(R12, V8, V9, V10, V11)
	TERM(R13, V12, V13, V14, V15)
	LOOP(1, R6, term)

	MOVD   R0, R5
	VST1.P [V0.S4, V1.S4, V2.S4, V3.S4], (R5)(R4)
	VST1.P [V4.S4, V5.S4, V6.S4, V7.S4], (R5)(R4)
	VST1.P [V8.S4, V9.S4, V10.S4, V11.S4], (R5)(R4)
	VST1   [V12.S4, V13.S4, V14.S4, V15.S4], (R5)
	ADD    $64, R0
	ADD    $64, R2
	LOOP(16, R3, columns)
	RET

// REWIND starts a pass over the R3 elements at R2, with R0 the place and R1 what is left.
#define REWIND MOVD R2, R0; MOVD R3, R1

TEXT ·softmaxNEON(SB), NOSPLIT, $0-24
	MOVD  x_base+0(FP), R2
	MOVD  x_len+8(FP), R3
	CONSTANTS
	VLD1  (R2), [V4.S4]
	VMOVI $0, V5.B16
	REWIND

peak:
	VLD1.P 64(R0), [V0.S4, V1.S4, V2.S4, V3.S4]
	FMAX(1, 0, 0); FMAX(3, 2, 2); FMAX(2, 0, 0); FMAX(0, 4, 4)
	LOOP(16, R1, peak)

	PEAK(4)
	REWIND

exp:
	VLD1   (R0), [V0.S4]
	FSUB(4, 0, 0)
	EXP
	FADD(0, 5, 5)
	VST1.P [V0.S4], 16(R0)
	LOOP(4, R1, exp)

	SUM(5)
	FDIV(5, 19, 5)
	REWIND

divide:
	VLD1   (R0), [V0.S4, V1.S4]
	FMUL(5, 0, 0); FMUL(5, 1, 1)
	VST1.P [V0.S4, V1.S4], 32(R0)
	LOOP(8, R1, divide)
	RET

TEXT ·geluNEON(SB), NOSPLIT, $0-24
	MOVD x_base+0(FP), R0
	MOVD x_len+8(FP), R1
	CONSTANTS

next:
	VLD1   (R0), [V4.S4]
	FMUL(4, 4, 0); FMIN(28, 0, 0)
	HORNER(V26, V0, V27, V1)
	HORNER(V25, V0, V1, V2)
	FMUL(4, 2, 0)
	EXP
	FADD(19, 0, 0); FDIV(0, 4, 0)
	VST1.P [V0.S4], 16(R0)
	LOOP(4, R1, next)
	RET

TEXT ·siluNEON(SB), NOSPLIT, $0-24
	MOVD x_base+0(FP), R0
	MOVD x_len+8(FP), R1
	CONSTANTS

next:
	VLD1   (R0), [V4.S4]
	FNEG(4, 0)
	EXP
	FADD(19, 0, 0); FDIV(0, 4, 0)
	VST1.P [V0.S4], 16(R0)
	LOOP(4, R1, next)
	RET

TEXT ·addNEON(SB), NOSPLIT, $0-48
	MOVD x_base+0(FP), R0
	MOVD x_len+8(FP), R1
	MOVD delta_base+24(FP), R2

next:
	VLD1   (R0), [V0.S4, V1.S4]
	VLD1.P 32(R2), [V2.S4, V3.S4]
	FADD(2, 0, 0); FADD(3, 1, 1)
	VST1.P [V0.S4, V1.S4], 32(R0)
	LOOP(8, R1, next)
	RET

TEXT ·multiplyNEON(SB), NOSPLIT, $0-72
	MOVD out_base+0(FP), R0
	MOVD out_len+8(FP), R1
	MOVD a_base+24(FP), R2
	MOVD b_base+48(FP), R3

next:
	VLD1.P 32(R2), [V0.S4, V1.S4]
	VLD1.P 32(R3), [V2.S4, V3.S4]
	FMUL(2, 0, 0); FMUL(3, 1, 1)
	VST1.P [V0.S4, V1.S4], 32(R0)
	LOOP(8, R1, next)
	RET

// R0 and R5 move along the halves of a row, and R3 and R6 along the cosines and sines.
TEXT ·rotateNEON(SB), NOSPLIT, $0-48
	MOVD x_base+0(FP), R0
	MOVD x_len+8(FP), R1
	MOVD angles_len+32(FP), R2

row:
	MOVD angles_base+24(FP), R3
	MOVD R2, R4
	ADD  R2<<1, R0, R5
	ADD  R2<<1, R3, R6

points:
	VLD1   (R0), [V0.S4]
	VLD1   (R5), [V1.S4]
	VLD1.P 16(R3), [V2.S4]
	VLD1.P 16(R6), [V3.S4]
	FMUL(2, 0, 4); FMUL(2, 1, 5)
	VFMLS  V3.S4, V1.S4, V4.S4
	VFMLA  V3.S4, V0.S4, V5.S4
	VST1.P [V4.S4], 16(R0)
	VST1.P [V5.S4], 16(R5)
	LOOP(8, R4, points)
	MOVD   R5, R0
	SUBS   R2, R1
	BGT    row
	RET

TEXT ·addNormNEON(SB), NOSPLIT, $0-100
	MOVD  x_base+0(FP), R2
	MOVD  x_len+8(FP), R3
	MOVD  delta_base+24(FP), R4
	MOVD  gain_base+48(FP), R5
	MOVD  bias_base+72(FP), R6
	FMOVS epsilon+96(FP), F8
	VDUP  V8.S[0], V8.S4
	VDUP  R3, V9.S4
	SCVTF(9, 9)
	CONSTANTS
	ZERO(V4, V5, V6, V7)
	REWIND

add:
	VLD1   (R0), [V0.S4, V1.S4]
	VLD1.P 32(R4), [V2.S4, V3.S4]
	FADD(2, 0, 0); FADD(3, 1, 1); FADD(0, 4, 4); FADD(1, 5, 5)
	VST1.P [V0.S4, V1.S4], 32(R0)
	LOOP(8, R1, add)

	FADD(5, 4, 4); SUM(4); FDIV(9, 4, 4)
	REWIND

centre:
	VLD1   (R0), [V0.S4, V1.S4]
	FSUB(4, 0, 0); FSUB(4, 1, 1)
	VFMLA  V0.S4, V0.S4, V6.S4
	VFMLA  V1.S4, V1.S4, V7.S4
	VST1.P [V0.S4, V1.S4], 32(R0)
	LOOP(8, R1, centre)

	FADD(7, 6, 6); SUM(6); FDIV(9, 6, 6)
	FADD(8, 6, 6); FSQRT(6, 6); FDIV(6, 19, 6)
	REWIND

scale:
	VLD1   (R0), [V0.S4]
	VLD1.P 16(R5), [V1.S4]
	VLD1.P 16(R6), [V2.S4]
	FMUL(6, 0, 0)
	VFMLA  V1.S4, V0.S4, V2.S4
	VST1.P [V2.S4], 16(R0)
	LOOP(4, R1, scale)
	RET
