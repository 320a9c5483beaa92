//===- DetailEntryPoints.S - What detail code calls -----------------------===//

#include "runtime/arch/x86_64/Macros.inc"

  .text
  ENTRY_POINT __heapprof_update_v2, __heapprof_runtime_update_v2, heapprofUpdate, 2

  .section .note.GNU-stack, "", @progbits
