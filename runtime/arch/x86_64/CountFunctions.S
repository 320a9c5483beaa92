//===- CountFunctions.S - Updates as calls --------------------------------===//
//
// See HEAPPROF_COUNT_FUNCTION in format/Shadow.h. Each executable and shared
// library has its own copy.
//
//===----------------------------------------------------------------------===//

  .text
.irp count, 1, 2, 3, 4, 5, 6, 7, 8
  .globl __heapprof_count_v2_\count
  .hidden __heapprof_count_v2_\count
  .type __heapprof_count_v2_\count, @function
  .balign 32
__heapprof_count_v2_\count:
  .cfi_startproc
  shr $4, %r11
  addw $\count, %gs:(%r11,%r11)
  jns .Larm
  ret
  .cfi_endproc
  .size __heapprof_count_v2_\count, . - __heapprof_count_v2_\count
.endr

.Larm:
  .cfi_startproc
  push %r11
  .cfi_adjust_cfa_offset 8
  call __heapprof_arm_v2
  .cfi_adjust_cfa_offset -8
  ret
  .cfi_endproc

  .section .note.GNU-stack, "", @progbits
