//go:build !purego

#include "textflag.h"
#include "go_asm.h"

// func partitionVector(low, high, from []uint64) (lows, marked int)
TEXT ·partitionVector(SB), NOSPLIT, $0-88
	MOVQ low_base+0(FP), DI
	MOVQ high_base+24(FP), DX
	MOVQ from_base+48(FP), SI
	MOVQ from_len+56(FP), CX
	LEAQ (SI)(CX*8), CX
	XORL R9, R9
	CMPB ·level(SB), $const_avx512
	JEQ  wide
	LEAQ ·packings(SB), R8

loop2:
	VMOVDQU   (SI), Y0
	VPADDQ    Y0, Y0, Y1
	VMOVMSKPD Y1, AX
	POPCNTL   AX, AX
	ADDQ      AX, R9
	VMOVMSKPD Y0, AX
	POPCNTL   AX, BX
	SHLL      $5, AX
	VMOVDQU   (R8)(AX*1), Y1
	XORL      $(15<<5), AX
	VMOVDQU   (R8)(AX*1), Y2
	VPERMD    Y0, Y1, Y1
	VPERMD    Y0, Y2, Y2
	VMOVDQU   Y1, (DX)
	VMOVDQU   Y2, (DI)
	LEAQ      (DX)(BX*8), DX
	NEGQ      BX
	LEAQ      32(DI)(BX*8), DI
	ADDQ      $32, SI
	CMPQ      SI, CX
	JCS       loop2
	JMP       done

wide:
	VPXOR X7, X7, X7

loop5:
	VMOVDQU64     (SI), Z0
	VPADDQ        Z0, Z0, Z1
	VPCMPGTQ      Z1, Z7, K3
	KMOVW         K3, AX
	POPCNTL       AX, AX
	ADDQ          AX, R9
	VPCMPGTQ      Z0, Z7, K1
	KNOTW         K1, K2
	KMOVW         K1, AX
	POPCNTL       AX, BX
	VPCOMPRESSQ.Z Z0, K1, Z1
	VPCOMPRESSQ.Z Z0, K2, Z2
	VMOVDQU64     Z1, (DX)
	VMOVDQU64     Z2, (DI)
	LEAQ          (DX)(BX*8), DX
	NEGQ          BX
	LEAQ          64(DI)(BX*8), DI
	ADDQ          $64, SI
	CMPQ          SI, CX
	JCS           loop5

done:
	SUBQ low_base+0(FP), DI
	SHRQ $3, DI
	MOVQ DI, lows+72(FP)
	MOVQ R9, marked+80(FP)
	VZEROUPPER
	RET
