//===- DetailEntryPoints.S - What detail code calls -----------------------===//

#include "runtime/platform/Macros.inc"

  .text
  ENTRY_POINT __heapprof_spill_v1, __heapprof_runtime_spill_v1, heapprofSpill, 2

  .section .note.GNU-stack, "", @progbits
