//===- EntryPoints.S - What instrumented code calls -----------------------===//
//
// Adapts the calling convention in format/Shadow.h to that of C. The runtime is
// built without AVX and calls no library from here, so it leaves the upper parts
// of the vector registers alone.
//
//===----------------------------------------------------------------------===//

#include "runtime/arch/x86_64/Macros.inc"

  .text
  ENTRY_POINT __heapprof_arm_v2, __heapprof_runtime_arm_v2, heapprofArm, 1
  ENTRY_POINT __heapprof_arm_atomic_v2, __heapprof_runtime_arm_atomic_v2, heapprofArmAtomic, 1
  ENTRY_POINT __heapprof_add_v2, __heapprof_runtime_add_v2, heapprofAdd, 2

// This one runs too often to save every register. Its handler saves those that it
// uses, except r11.
  EXPORT __heapprof_runtime_sample_v2
  .globl __heapprof_sample_v2
  .hidden __heapprof_sample_v2
  .type __heapprof_sample_v2, @function
  .type __heapprof_runtime_sample_v2, @function
  .balign 32
__heapprof_sample_v2:
__heapprof_runtime_sample_v2:
  .cfi_startproc
  endbr64
  push %rbp
  .cfi_def_cfa_offset 16
  .cfi_offset %rbp, -16
  mov %rsp, %rbp
  .cfi_def_cfa_register %rbp
  and $-16, %rsp
  push %rsi
  push %r11
  mov 24(%rbp), %rsi
  call heapprofSample
  pop %r11
  pop %rsi
  mov 16(%rbp), %rdi
  leave
  .cfi_def_cfa %rsp, 8
  ret $16
  .cfi_endproc
  .size __heapprof_sample_v2, . - __heapprof_sample_v2
  .size __heapprof_runtime_sample_v2, . - __heapprof_runtime_sample_v2

#ifndef HEAPPROF_PRELOAD
  VERSION_NOTE
#endif

  .section .note.GNU-stack, "", @progbits
