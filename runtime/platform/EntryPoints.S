//===- EntryPoints.S - What instrumented code calls -----------------------===//
//
// Adapts the calling convention in format/Shadow.h to that of C. The runtime is
// built without AVX and calls no library from here, so it leaves the upper parts
// of the vector registers alone.
//
//===----------------------------------------------------------------------===//

// `local` is for the executable's code and `exported` for SharedThunks.S.
.macro ENTRY_POINT local, exported, handler, arguments
  .globl \local, \exported
  .hidden \local
  .type \local, @function
  .type \exported, @function
\local:
\exported:
  .cfi_startproc
  endbr64
  push %rbp
  .cfi_def_cfa_offset 16
  .cfi_offset %rbp, -16
  mov %rsp, %rbp
  .cfi_def_cfa_register %rbp
  .irp register, rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11
    push %\register
  .endr
  and $-16, %rsp
  sub $256, %rsp
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
    movaps %xmm\n, 16*\n(%rsp)
  .endr

  mov 8+8*\arguments(%rbp), %rdi
  mov 16(%rbp), %rsi
  call \handler

  .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
    movaps 16*\n(%rsp), %xmm\n
  .endr
  lea -72(%rbp), %rsp
  .irp register, r11, r10, r9, r8, rdi, rsi, rdx, rcx, rax, rbp
    pop %\register
  .endr
  .cfi_def_cfa %rsp, 8
  ret $8*\arguments
  .cfi_endproc
  .size \local, . - \local
  .size \exported, . - \exported
.endm

  .text
  ENTRY_POINT __heapprof_carry_v1, __heapprof_runtime_carry_v1, heapprofCarry, 1
  ENTRY_POINT __heapprof_add_v1, __heapprof_runtime_add_v1, heapprofAdd, 2

  .section .note.GNU-stack, "", @progbits
