//go:build !purego

#include "textflag.h"
#include "go_asm.h"

// The dense kernels keep a tile's 32 sums in registers while they run through the picked rows.

#define EACH_Y(OP, size) \
	OP(0*size, Y0, Y8); OP(1*size, Y1, Y8); OP(2*size, Y2, Y8); OP(3*size, Y3, Y8) \
	OP(4*size, Y4, Y8); OP(5*size, Y5, Y8); OP(6*size, Y6, Y8); OP(7*size, Y7, Y8)
#define EACH_Z(OP, size) \
	OP(0*size, Z0, Z8); OP(1*size, Z1, Z8); OP(2*size, Z2, Z8); OP(3*size, Z3, Z8)

#define LOAD(at, sum, spare)     VMOVUPD (at)(DI), sum
#define STORE(at, sum, spare)    VMOVUPD sum, (at)(DI)
#define SHORT_Y(at, sum, spare)  VPMOVSXWD (at)(SI)(AX*2), X10; VCVTDQ2PD X10, spare; VMULPD Y9, spare, spare; VADDPD spare, sum, sum
#define SHORT_Z(at, sum, spare)  VPMOVSXWD (at)(SI)(AX*2), Y10; VCVTDQ2PD Y10, spare; VMULPD Z9, spare, spare; VADDPD spare, sum, sum
#define NARROW_Y(at, sum, spare) VCVTPS2PD (at)(SI)(AX*4), spare; VMULPD Y9, spare, spare; VADDPD spare, sum, sum
#define NARROW_Z(at, sum, spare) VCVTPS2PD (at)(SI)(AX*4), spare; VMULPD Z9, spare, spare; VADDPD spare, sum, sum
#define WIDE_Y(at, sum, spare)   VMULPD (at)(SI)(AX*8), Y9, spare; VADDPD spare, sum, sum
#define WIDE_Z(at, sum, spare)   VMULPD (at)(SI)(AX*8), Z9, spare; VADDPD spare, sum, sum

#define PICK(weight) \
	VBROADCASTSD pick_weight(BX), weight \
	MOVQ         pick_offset(BX), AX     \
	ADDQ         $pick__size, BX

// COMBINE takes the sums in DI, the tile in SI, and CX picks from BX. An entry has size bytes.
#define COMBINE(ADD_Y, ADD_Z, size) \
	CMPB ·level(SB), $const_avx512 \
	JEQ  wide                      \
	EACH_Y(LOAD, 32)               \
rows2:                             \
	PICK(Y9)                       \
	EACH_Y(ADD_Y, 4*size)          \
	DECQ CX                        \
	JNZ  rows2                     \
	EACH_Y(STORE, 32)              \
	VZEROUPPER                     \
	RET                            \
wide:                              \
	EACH_Z(LOAD, 64)               \
rows5:                             \
	PICK(Z9)                       \
	EACH_Z(ADD_Z, 8*size)          \
	DECQ CX                        \
	JNZ  rows5                     \
	EACH_Z(STORE, 64)              \
	VZEROUPPER                     \
	RET

// func combineShortVector(sums *[tileWidth]float64, tile []int16, picks []pick)
TEXT ·combineShortVector(SB), NOSPLIT, $0-56
	MOVQ sums+0(FP), DI
	MOVQ tile_base+8(FP), SI
	MOVQ picks_base+32(FP), BX
	MOVQ picks_len+40(FP), CX
	COMBINE(SHORT_Y, SHORT_Z, 2)

// func combineNarrowVector(sums *[tileWidth]float64, tile []float32, picks []pick)
TEXT ·combineNarrowVector(SB), NOSPLIT, $0-56
	MOVQ sums+0(FP), DI
	MOVQ tile_base+8(FP), SI
	MOVQ picks_base+32(FP), BX
	MOVQ picks_len+40(FP), CX
	COMBINE(NARROW_Y, NARROW_Z, 4)

// func combineWideVector(sums *[tileWidth]float64, tile []float64, picks []pick)
TEXT ·combineWideVector(SB), NOSPLIT, $0-56
	MOVQ sums+0(FP), DI
	MOVQ tile_base+8(FP), SI
	MOVQ picks_base+32(FP), BX
	MOVQ picks_len+40(FP), CX
	COMBINE(WIDE_Y, WIDE_Z, 8)

// func multiplyVector(out, x []float64, strips []strip, terms []term, coefficients []float64)
//
// Each strip stores a whole vector; the next one overwrites what lay past its rows.
TEXT ·multiplyVector(SB), NOSPLIT, $0-120
	MOVQ out_base+0(FP), DI
	MOVQ x_base+24(FP), SI
	MOVQ strips_base+48(FP), R8
	MOVQ strips_len+56(FP), R9
	MOVQ terms_base+72(FP), BX
	MOVQ coefficients_base+96(FP), DX
	CMPB ·level(SB), $const_avx512
	JEQ  strips5

strips2:
	VXORPD X0, X0, X0
	VXORPD X1, X1, X1
	MOVL   strip_terms(R8), CX
	TESTL  CX, CX
	JZ     store2

terms2:
	MOVL         term_col(BX), AX
	MOVL         term_vector(BX), R10
	VBROADCASTSD (SI)(AX*8), Y2
	VMULPD       (DX)(R10*8), Y2, Y3
	VMULPD       32(DX)(R10*8), Y2, Y4
	VADDPD       Y3, Y0, Y0
	VADDPD       Y4, Y1, Y1
	ADDQ         $term__size, BX
	DECL         CX
	JNZ          terms2

store2:
	VMOVUPD Y0, (DI)
	VMOVUPD Y1, 32(DI)
	MOVL    strip_rows(R8), AX
	LEAQ    (DI)(AX*8), DI
	ADDQ    $strip__size, R8
	DECQ    R9
	JNZ     strips2
	VZEROUPPER
	RET

strips5:
	VXORPD X0, X0, X0
	MOVL   strip_terms(R8), CX
	TESTL  CX, CX
	JZ     store5

terms5:
	MOVL         term_col(BX), AX
	MOVL         term_vector(BX), R10
	VBROADCASTSD (SI)(AX*8), Z2
	VMULPD       (DX)(R10*8), Z2, Z2
	VADDPD       Z2, Z0, Z0
	ADDQ         $term__size, BX
	DECL         CX
	JNZ          terms5

store5:
	VMOVUPD Z0, (DI)
	MOVL    strip_rows(R8), AX
	LEAQ    (DI)(AX*8), DI
	ADDQ    $strip__size, R8
	DECQ    R9
	JNZ     strips5
	VZEROUPPER
	RET
