//===- SharedThunks.S - All that a shared library links -------------------===//
//
// The runtime lives in the executable. These references to it are weak, so that
// a library links under `-z defs`, and a constructor checks that they were bound.
//
//===----------------------------------------------------------------------===//

#include "runtime/platform/Macros.inc"

  .text
.irp name, arm, arm_atomic, add
  THUNK __heapprof_\name\()_v2, __heapprof_runtime_\name\()_v2
.endr

  REQUIRE __heapprof_runtime_arm_v2, "-fheap-profile", "without the runtime"

  // See LoadedModule::isInstrumented.
  .section .note.heapprof, "a", @note
  .balign 4
  .long 9, 4, 1
  .asciz "heapprof"
  .balign 4
  .long 2 // The version of the ABI.

  .section .note.GNU-stack, "", @progbits
