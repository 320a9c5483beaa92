//===- SampledThunks.S - What a shared library with sampled code links ----===//

#include "runtime/arch/aarch64/Macros.inc"

  .text
  THUNK __heapprof_sample_v2, 3

  BEGIN __heapprof_countdown_slot
  adrp x0, __heapprof_countdowns_offset
  add x0, x0, :lo12:__heapprof_countdowns_offset
  ret
  END __heapprof_countdown_slot

  END_OF_FILE
