//===- SampledThunks.S - What a shared library with sampled code links ----===//
//
// Unlike the other entry points, this one is not bound again in an executable
// that hides it. The countdown could not be, so the library must refuse to run.
//
//===----------------------------------------------------------------------===//

#include "runtime/arch/x86_64/Macros.inc"

  .text
  THUNK __heapprof_sample_v2, 3

// A linker lets only `mov` and `add` refer to the slot, so this takes its address
// from the displacement of one. A `mov` would look like the start of an update.
  HIDDEN __heapprof_countdown_slot, function
  .weak __heapprof_runtime_countdowns_v2
  addq __heapprof_runtime_countdowns_v2@GOTTPOFF(%rip), %rax
1:
  lea 1b(%rip), %rdx
  movslq -4(%rdx), %rax
  add %rdx, %rax
  ret

  .section .note.GNU-stack, "", @progbits
