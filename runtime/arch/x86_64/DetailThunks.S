//===- DetailThunks.S - What a shared library with detail links -----------===//

#include "runtime/arch/x86_64/Macros.inc"

  .text
.irp name, update, read, write, lanes, type
  THUNK __heapprof_\name\()_v2, __heapprof_runtime_\name\()_v2
.endr

  REQUIRE __heapprof_runtime_update_v2, "-fheap-profile=detail", "without that mode"

  .section .note.GNU-stack, "", @progbits
