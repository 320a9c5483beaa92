//===- DetailThunks.S - What a shared library with detail links -----------===//

#include "runtime/arch/aarch64/Macros.inc"

  .text
  THUNK __heapprof_update_v2, 4
  THUNK __heapprof_read_v2, 5
  THUNK __heapprof_write_v2, 6
  THUNK __heapprof_lanes_v2, 7
  THUNK __heapprof_type_v2, 8

  BEGIN __heapprof_has_detail
  mov w0, #1
  ret
  END __heapprof_has_detail

  END_OF_FILE
