//go:build !purego

#include "textflag.h"
#include "go_asm.h"

// func dotVector(x, y []float64) float64
// The additions wait for each other, so AVX2 serves both levels.
TEXT ·dotVector(SB), NOSPLIT, $0-56
	MOVQ   x_base+0(FP), SI
	MOVQ   x_len+8(FP), CX
	MOVQ   y_base+24(FP), DI
	XORQ   AX, AX
	VXORPD X0, X0, X0
	VXORPD X1, X1, X1

loop:
	VMOVUPD      (SI)(AX*8), Y2
	VMOVUPD      32(SI)(AX*8), Y3
	VMULPD       (DI)(AX*8), Y2, Y2
	VMULPD       32(DI)(AX*8), Y3, Y3
	VADDPD       Y2, Y0, Y0
	VADDPD       Y3, Y1, Y1
	ADDQ         $8, AX
	CMPQ         AX, CX
	JLT          loop
	VADDPD       Y1, Y0, Y0
	VEXTRACTF128 $1, Y0, X1
	VADDPD       X1, X0, X0
	VHADDPD      X0, X0, X0
	VMOVSD       X0, ret+48(FP)
	VZEROUPPER
	RET

// func addScaledVector(dst []float64, a float64, x []float64)
TEXT ·addScaledVector(SB), NOSPLIT, $0-56
	MOVQ dst_base+0(FP), DI
	MOVQ x_base+32(FP), SI
	MOVQ x_len+40(FP), CX
	XORQ AX, AX
	CMPB ·level(SB), $const_avx512
	JEQ  wide
	VBROADCASTSD a+24(FP), Y0

loop2:
	VMULPD  (SI)(AX*8), Y0, Y1
	VMULPD  32(SI)(AX*8), Y0, Y2
	VADDPD  (DI)(AX*8), Y1, Y1
	VADDPD  32(DI)(AX*8), Y2, Y2
	VMOVUPD Y1, (DI)(AX*8)
	VMOVUPD Y2, 32(DI)(AX*8)
	ADDQ    $8, AX
	CMPQ    AX, CX
	JLT     loop2
	VZEROUPPER
	RET

wide:
	VBROADCASTSD a+24(FP), Z0

loop5:
	VMULPD  (SI)(AX*8), Z0, Z1
	VADDPD  (DI)(AX*8), Z1, Z1
	VMOVUPD Z1, (DI)(AX*8)
	ADDQ    $8, AX
	CMPQ    AX, CX
	JLT     loop5
	VZEROUPPER
	RET

// FETCH loads plan[parent[at]] and the next three into Y, with X its low half.
// Separate loads are faster than a gather on most processors.
#define FETCH(at, X, Y) \
	MOVLQSX     (at+0)(BX)(AX*4), R10  \
	MOVLQSX     (at+4)(BX)(AX*4), R11  \
	MOVLQSX     (at+8)(BX)(AX*4), R12  \
	MOVLQSX     (at+12)(BX)(AX*4), R13 \
	VMOVSD      (DX)(R10*8), X         \
	VMOVSD      (DX)(R12*8), X7        \
	VMOVHPD     (DX)(R11*8), X, X      \
	VMOVHPD     (DX)(R13*8), X7, X7    \
	VINSERTF128 $1, X7, Y, Y

// func descendVector(out, policy, plan []float64, parent []int32)
TEXT ·descendVector(SB), NOSPLIT, $0-96
	MOVQ out_base+0(FP), DI
	MOVQ policy_base+24(FP), SI
	MOVQ policy_len+32(FP), CX
	MOVQ plan_base+48(FP), DX
	MOVQ parent_base+72(FP), BX
	MOVQ parent_len+80(FP), R8
	XORQ AX, AX
	CMPB ·level(SB), $const_avx512
	JEQ  lanes5

lanes2:
	FETCH(0, X0, Y0)
	MOVQ AX, R9

actions2:
	VMULPD  (SI)(R9*8), Y0, Y1
	VMOVUPD Y1, (DI)(R9*8)
	ADDQ    R8, R9
	CMPQ    R9, CX
	JLT     actions2
	ADDQ    $4, AX
	CMPQ    AX, R8
	JLT     lanes2
	VZEROUPPER
	RET

lanes5:
	FETCH(0, X0, Y0)
	FETCH(16, X1, Y1)
	VINSERTF64X4 $1, Y1, Z0, Z0
	MOVQ         AX, R9

actions5:
	VMULPD  (SI)(R9*8), Z0, Z1
	VMOVUPD Z1, (DI)(R9*8)
	ADDQ    R8, R9
	CMPQ    R9, CX
	JLT     actions5
	ADDQ    $8, AX
	CMPQ    AX, R8
	JLT     lanes5
	VZEROUPPER
	RET

#define PASS_ON(i) \
	MOVL   (4*i)(BX), AX      \
	VMOVSD (DI)(AX*8), X0     \
	VADDSD (8*i)(SI), X0, X0  \
	VMOVSD X0, (DI)(AX*8)

// func ascendVector(value, child []float64, parent []int32)
// Lanes may share a parent, so they go one by one; this only saves the loop and its checks.
TEXT ·ascendVector(SB), NOSPLIT, $0-72
	MOVQ value_base+0(FP), DI
	MOVQ child_base+24(FP), SI
	MOVQ parent_base+48(FP), BX
	MOVQ parent_len+56(FP), CX

loop:
	PASS_ON(0); PASS_ON(1); PASS_ON(2); PASS_ON(3)
	PASS_ON(4); PASS_ON(5); PASS_ON(6); PASS_ON(7)
	ADDQ $32, BX
	ADDQ $64, SI
	SUBQ $8, CX
	JGT  loop
	RET

// func bestVector(best, value []float64)
// It runs only at checkpoints, so AVX2 serves both levels.
TEXT ·bestVector(SB), NOSPLIT, $0-48
	MOVQ best_base+0(FP), DI
	MOVQ best_len+8(FP), R8
	MOVQ value_base+24(FP), SI
	MOVQ value_len+32(FP), CX
	XORQ AX, AX

lanes:
	VMOVUPD (SI)(AX*8), Y0
	MOVQ    AX, R9

actions:
	VMOVUPD (SI)(R9*8), Y1
	VMAXPD  Y0, Y1, Y0
	ADDQ    R8, R9
	CMPQ    R9, CX
	JLT     actions
	VMOVUPD Y0, (DI)(AX*8)
	ADDQ    $4, AX
	CMPQ    AX, R8
	JLT     lanes
	VZEROUPPER
	RET
