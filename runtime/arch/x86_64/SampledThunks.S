//===- SampledThunks.S - What a shared library with sampled code links ----===//
//
// Unlike the other entry points, this one is not bound again in an executable
// that hides it. The countdown could not be, so the library must refuse to run.
//
//===----------------------------------------------------------------------===//

#include "runtime/arch/x86_64/Macros.inc"

  .text
  THUNK __heapprof_sample_v2, __heapprof_runtime_sample_v2

  REQUIRE __heapprof_runtime_sample_v2, "-fheap-profile=sampled", "that lacks the runtime, or hides its symbols"

  .section .note.GNU-stack, "", @progbits
