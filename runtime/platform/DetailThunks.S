//===- DetailThunks.S - What a shared library with detail links -----------===//

#include "runtime/platform/Macros.inc"

  .text
.irp name, spill, read, write, lanes, type
  THUNK __heapprof_\name\()_v1, __heapprof_runtime_\name\()_v1
.endr

  REQUIRE __heapprof_runtime_spill_v1, "-fheap-profile=detail", "without that mode"

  .section .note.GNU-stack, "", @progbits
