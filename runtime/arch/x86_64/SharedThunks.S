//===- SharedThunks.S - What every shared library links -------------------===//
//
// The references to the runtime are weak, so that a library links under
// `-z defs`. runtime/library/Startup.cpp deals with those that stay unbound.
//
//===----------------------------------------------------------------------===//

#include "runtime/arch/x86_64/Macros.inc"

  .data
  .balign 8
  HIDDEN __heapprof_entry_points, object
.irp name, arm, arm_atomic, add, sample, update, read, write, lanes, type
  .weak __heapprof_runtime_\name\()_v2
  .quad __heapprof_runtime_\name\()_v2
.endr

  .text
  THUNK __heapprof_arm_v2, 0
  THUNK __heapprof_arm_atomic_v2, 1
  THUNK __heapprof_add_v2, 2

// Stands in for the add function in a library that is not counted.
  HIDDEN __heapprof_skip_add, function
  endbr64
  ret $16

  VERSION_NOTE

  .section .note.GNU-stack, "", @progbits
