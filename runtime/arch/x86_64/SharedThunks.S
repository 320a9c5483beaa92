//===- SharedThunks.S - All that a shared library links -------------------===//
//
// The runtime lives in the executable. These references to it are weak, so that
// a library links under `-z defs`, and a constructor checks that they were bound.
//
//===----------------------------------------------------------------------===//

#include "runtime/arch/x86_64/Macros.inc"

  .text
.irp name, arm, arm_atomic, add
  THUNK __heapprof_\name\()_v2, __heapprof_runtime_\name\()_v2
.endr

  REQUIRE __heapprof_runtime_arm_v2, "-fheap-profile", "that lacks the runtime, or hides its symbols"

  VERSION_NOTE

  .section .note.GNU-stack, "", @progbits
