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

  VERSION_NOTE

  .section .note.GNU-stack, "", @progbits
