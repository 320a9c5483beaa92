//===- SharedThunks.S - All that a shared library links -------------------===//
//
// The runtime lives in the executable. These references to it are weak, so that
// a library links under `-z defs`, and a constructor checks that they were bound.
//
//===----------------------------------------------------------------------===//

#include "runtime/platform/Macros.inc"

  .text
  THUNK __heapprof_carry_v1, __heapprof_runtime_carry_v1
  THUNK __heapprof_add_v1, __heapprof_runtime_add_v1

  REQUIRE __heapprof_runtime_carry_v1, "-fheap-profile", "without the runtime"

  // See LoadedModule::isInstrumented.
  .section .note.heapprof, "a", @note
  .balign 4
  .long 9, 4, 1
  .asciz "heapprof"
  .balign 4
  .long 1

  .section .note.GNU-stack, "", @progbits
