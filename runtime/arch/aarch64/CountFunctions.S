//===- CountFunctions.S - The routines that instrumented code calls -------===//
//
// See format/AArch64.h. Each executable and shared library has its own copy.
//
// A library cannot name the runtime's thread-local variables, since there may be
// no runtime. It learns their offsets from the add function, which is also what
// gives a new thread its stripe. So a routine that finds no stripe leaves its
// update to that function.
//
//===----------------------------------------------------------------------===//

#include "runtime/arch/aarch64/Macros.inc"

// Loads the thread's stripe into x16, or else goes to `missing`.
.macro LOAD_STRIPE missing
#ifdef HEAPPROF_IN_LIBRARY
  adrp x17, __heapprof_stripe_offset
  ldr x17, [x17, :lo12:__heapprof_stripe_offset]
  cbz x17, \missing
  mrs x16, tpidr_el0
  ldr x16, [x16, x17]
#else
  mrs x16, tpidr_el0
  add x16, x16, :tprel_hi12:__heapprof_thread_stripe
  ldr x16, [x16, :tprel_lo12_nc:__heapprof_thread_stripe]
#endif
  cbz x16, \missing
.endm

// Turns the address in x15 into its granule, and drops its tag.
.macro TO_GRANULE
  ubfx x15, x15, #4, #52
.endm

// Stripe.h knows the first three instructions.
.macro UPDATE count
  ldrh w17, [x16, x15, lsl #1]
  add w17, w17, \count
  strh w17, [x16, x15, lsl #1]
  tbz w17, #15, .Larm
  ret
.endm

// Calls the add function for nothing but what it sets up.
.macro ASK_RUNTIME
  ENTER 32
  stp x14, x15, [sp, #16]
  mov x14, #0
  bl __heapprof_add_v2
  ldp x14, x15, [sp, #16]
  LEAVE 32
.endm

  .text
.irp count, 1, 2, 3, 4, 5, 6, 7, 8
  .balign 64
  BEGIN __heapprof_count_v2_\count
  TO_GRANULE
  LOAD_STRIPE 1f
  UPDATE #\count
1:
  mov x14, #\count
  b .Ladd
  END __heapprof_count_v2_\count
.endr

  .balign 64
  BEGIN __heapprof_count_v2_any
  TO_GRANULE
  cmp x14, #0x4000 // shadow::InlineLimit
  b.hs .Ladd
  LOAD_STRIPE .Ladd
  UPDATE w14
.Larm:
  lsr w14, w17, #16
  b __heapprof_arm_v2
.Ladd:
  b __heapprof_add_v2
  END __heapprof_count_v2_any

  BEGIN __heapprof_count_v2_atomic
  TO_GRANULE
  cmp x14, #128 // shadow::AtomicInlineLimit
  b.hs .Ladd
  LOAD_STRIPE .Ladd
  add x16, x16, x15, lsl #1
  // The loop needs a register, so the granule moves in above the count.
  orr x14, x14, x15, lsl #16
1:
  ldxrh w17, [x16]
  add w17, w17, w14, uxth
  stxrh w15, w17, [x16]
  cbnz w15, 1b
  tbz w17, #15, 2f
  ret
2:
  lsr x15, x14, #16
  lsr w14, w17, #16
  b __heapprof_arm_atomic_v2
  END __heapprof_count_v2_atomic

.irp plane, 0, 1
  BEGIN __heapprof_lookup_v2_\plane
  LOAD_STRIPE 2f
1:
  // The tag is above the region's 20 bits.
  sbfx x15, x15, #0, #20
  // See detail::Tables::offsetOf. A table has 4,096 regions and two more words.
  sub x16, x16, #8 * (\plane + 1), lsl #12
  sub x16, x16, #16 * (\plane + 1) - 8
  ldr x15, [x16, x15, lsl #3]
  ret
2:
  ASK_RUNTIME
  LOAD_STRIPE 3f
  b 1b
3:
  mov x15, #0
  ret
  END __heapprof_lookup_v2_\plane
.endr

  BEGIN __heapprof_countdowns_v2
#ifdef HEAPPROF_IN_LIBRARY
  adrp x17, __heapprof_countdowns_offset
  ldr x17, [x17, :lo12:__heapprof_countdowns_offset]
  cbz x17, 2f
1:
  mrs x16, tpidr_el0
  add x17, x17, x16
  ret
2:
  ASK_RUNTIME
  cbnz x17, 1b
#else
  mrs x17, tpidr_el0
  add x17, x17, :tprel_hi12:__heapprof_runtime_countdowns_v2
  add x17, x17, :tprel_lo12_nc:__heapprof_runtime_countdowns_v2
#endif
  ret
  END __heapprof_countdowns_v2

  END_OF_FILE
