//===- DetailEntryPoints.S - What detail code calls -----------------------===//

#include "runtime/arch/aarch64/Macros.inc"

  .text
  ENTRY_POINT __heapprof_update_v2, __heapprof_runtime_update_v2
  HANDLED_BY __heapprof_update_v2, heapprofUpdate

  END_OF_FILE
