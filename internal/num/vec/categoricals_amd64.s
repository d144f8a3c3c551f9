//go:build !purego

#include "textflag.h"
#include "go_asm.h"

DATA one<>(SB)/8, $1.0
GLOBL one<>(SB), RODATA, $8

// func matchVector(o *Categoricals, t *RegretSums, which []int32, roundUp, tiny float64) (done int)
//
// A quad is one AVX2 vector. AX counts through which, R12 is the spot, and R13 steps through its
// quads up to R14. Register 0 is the total and then its inverse, 1 the visits and 2 the running sum.
TEXT ·matchVector(SB), NOSPLIT, $0-64
	MOVQ         o+0(FP), AX
	MOVQ         Categoricals_Probs(AX), DI
	MOVQ         Categoricals_cumulative(AX), R8
	MOVQ         t+8(FP), DX
	MOVQ         RegretSums_Spots(DX), BX
	MOVQ         RegretSums_Regret(DX), R9
	MOVQ         RegretSums_Weight(DX), R10
	MOVQ         RegretSums_Visits(DX), R11
	MOVQ         (RegretSums_Spots+8)(DX), DX
	MOVQ         which_base+16(FP), SI
	VXORPD       X7, X7, X7
	VBROADCASTSD one<>(SB), Y8
	VBROADCASTSD roundUp+40(FP), Y9
	VMOVSD       tiny+48(FP), X10
	MOVQ         $-1, AX

next:
	INCQ   AX
	CMPQ   AX, which_len+24(FP)
	JGE    done
	MOVL   (SI)(AX*4), R12
	CMPQ   R12, DX
	JGE    next
	MOVL   Span_First(BX)(R12*8), R13
	MOVL   Span_Count(BX)(R12*8), R14
	ADDQ   R13, R14
	MOVQ   R13, CX
	VXORPD X0, X0, X0

total:
	VMOVUPD      (R9)(CX*8), Y3
	VMAXPD       Y7, Y3, Y3
	VPERMILPD    $5, Y3, Y4
	VADDPD       Y4, Y3, Y3
	VEXTRACTF128 $1, Y3, X4
	VADDSD       X4, X3, X3
	VADDSD       X3, X0, X0
	ADDQ         $4, CX
	CMPQ         CX, R14
	JLT          total
	VUCOMISD     X10, X0
	JCS          done
	VDIVSD       X0, X8, X0
	VBROADCASTSD X0, Y0
	VBROADCASTSD (R11)(R12*8), Y1
	VMOVSD       X7, (R11)(R12*8)
	VXORPD       X2, X2, X2

quad:
	VMULPD  (DI)(R13*8), Y1, Y3
	VADDPD  (R10)(R13*8), Y3, Y3
	VMOVUPD Y3, (R10)(R13*8)
	VMOVUPD (R9)(R13*8), Y3
	VMAXPD  Y7, Y3, Y3
	VMULPD  Y0, Y3, Y3
	VMOVUPD Y3, (DI)(R13*8)

	// Each probability in turn is added to its own lane and to those after it.
	VBROADCASTSD X3, Y4
	VADDPD       Y4, Y2, Y2
	VPERMPD      $0x55, Y3, Y4
	VBLENDPD     $1, Y7, Y4, Y4
	VADDPD       Y4, Y2, Y2
	VPERMPD      $0xaa, Y3, Y4
	VBLENDPD     $3, Y7, Y4, Y4
	VADDPD       Y4, Y2, Y2
	VBLENDPD     $7, Y7, Y3, Y4
	VADDPD       Y4, Y2, Y2
	VMULPD       Y9, Y2, Y4
	VADDPD       Y8, Y4, Y4
	VMOVUPD      Y4, (R8)(R13*8)
	ADDQ         $4, R13
	CMPQ         R13, R14
	JGE          next
	VPERMPD      $0xff, Y2, Y2
	JMP          quad

done:
	MOVQ AX, done+56(FP)
	VZEROUPPER
	RET
