//===- EntryPoints.S - What instrumented code calls -----------------------===//
//
// Adapts the calling convention in format/Shadow.h to that of C. The runtime is
// built without AVX and calls no library from here, so it leaves the upper parts
// of the vector registers alone.
//
//===----------------------------------------------------------------------===//

#include "runtime/platform/Macros.inc"

  .text
  ENTRY_POINT __heapprof_carry_v1, __heapprof_runtime_carry_v1, heapprofCarry, 1
  ENTRY_POINT __heapprof_add_v1, __heapprof_runtime_add_v1, heapprofAdd, 2

  .section .note.GNU-stack, "", @progbits
