//===- SharedThunks.S - What every shared library links -------------------===//
//
// The references to the runtime are weak, so that a library links under
// `-z defs`. runtime/library/Startup.cpp deals with those that stay unbound.
//
//===----------------------------------------------------------------------===//

#include "runtime/arch/aarch64/Macros.inc"

  .data
  .balign 8
  HIDDEN __heapprof_entry_points, object
.irp name, arm, arm_atomic, add, sample, update, read, write, lanes, type
  .weak __heapprof_runtime_\name\()_v2
  .quad __heapprof_runtime_\name\()_v2
.endr

// What the add function has returned; see EntryPoints.S. They are 0 until then.
  HIDDEN __heapprof_stripe_offset, object
  .quad 0
  HIDDEN __heapprof_countdowns_offset, object
  .quad 0

  .text
  THUNK __heapprof_arm_v2, 0
  THUNK __heapprof_arm_atomic_v2, 1

  BEGIN __heapprof_add_v2
  LOAD_ENTRY_POINT 2
  mov x17, #0
  cbz x16, 1f
  ENTER 16
  blr x16
  LEAVE 16
  cbz x17, 1f
  // Stores that change nothing would still take the line from other threads.
  adrp x15, __heapprof_stripe_offset
  add x15, x15, :lo12:__heapprof_stripe_offset
  ldr x14, [x15, #8]
  cmp x14, x17
  b.eq 1f
  stp x16, x17, [x15]
1:
  ret
  END __heapprof_add_v2

// Stands in for the add function in a library that is not counted.
  BEGIN __heapprof_skip_add
  mov x17, #0
  ret
  END __heapprof_skip_add

  VERSION_NOTE
  END_OF_FILE
