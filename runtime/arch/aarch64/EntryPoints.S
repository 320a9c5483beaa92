//===- EntryPoints.S - From the routines to the runtime -------------------===//
//
// An entry point takes its arguments in x15 and x14, and keeps the registers
// that a routine must keep; see format/AArch64.h. It returns the offsets from the
// thread pointer of the thread's stripe, in x16, and of its countdowns, in x17.
//
//===----------------------------------------------------------------------===//

#include "runtime/arch/aarch64/Macros.inc"

  .text
  ENTRY_POINT __heapprof_arm_v2, __heapprof_runtime_arm_v2
  HANDLED_BY __heapprof_arm_v2, heapprofArm

  ENTRY_POINT __heapprof_arm_atomic_v2, __heapprof_runtime_arm_atomic_v2
  HANDLED_BY __heapprof_arm_atomic_v2, heapprofArmAtomic

  ENTRY_POINT __heapprof_add_v2, __heapprof_runtime_add_v2
  HANDLED_BY __heapprof_add_v2, heapprofAdd

  ENTRY_POINT __heapprof_sample_v2, __heapprof_runtime_sample_v2
  HANDLED_BY __heapprof_sample_v2, heapprofSample

.macro EACH_GENERAL operation
  \operation x0, x1, [x29, #16]
  \operation x2, x3, [x29, #32]
  \operation x4, x5, [x29, #48]
  \operation x6, x7, [x29, #64]
  \operation x8, x9, [x29, #80]
  \operation x10, x11, [x29, #96]
  \operation x12, x13, [x29, #112]
  \operation x18, x19, [x29, #128]
.endm

.macro EACH_NEON operation
  mov x0, sp
  \operation {v0.2d - v3.2d}, [x0], #64
  \operation {v4.2d - v7.2d}, [x0], #64
  \operation {v8.2d - v11.2d}, [x0], #64
  \operation {v12.2d - v15.2d}, [x0], #64
  \operation {v16.2d - v19.2d}, [x0], #64
  \operation {v20.2d - v23.2d}, [x0], #64
  \operation {v24.2d - v27.2d}, [x0], #64
  \operation {v28.2d - v31.2d}, [x0]
.endm

// The 16 predicates and the first-fault register take the room of 3 vectors.
.macro EACH_SVE operation
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
    \operation p\n, [sp, #\n, mul vl]
  .endr
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, \
          20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
    \operation z\n, [sp, #3 + \n, mul vl]
  .endr
.endm

.macro LOAD_OFFSET register, variable
  adrp \register, :gottprel:\variable
  ldr \register, [\register, :gottprel_lo12:\variable]
.endm

// Calls the C function in x16. Any write to a NEON register clears the rest of
// its SVE register, and so does any system call. So with SVE all are saved.
  .arch_extension sve
  BEGIN __heapprof_call_handler
  ENTER 144
  .cfi_def_cfa_register x29
  EACH_GENERAL stp
  .cfi_offset x19, -8

  LOAD_OFFSET x0, __heapprof_thread_stripe
  mrs x1, tpidr_el0
  ldr x2, [x1, x0]
  cbnz x2, 1f
  adrp x2, __heapprof_first_stripe
  ldr x2, [x2, :lo12:__heapprof_first_stripe]
  str x2, [x1, x0]
1:
  adrp x19, __heapprof_has_sve
  ldrb w19, [x19, :lo12:__heapprof_has_sve]
  cbnz w19, 2f
  sub sp, sp, #32 * 16
  EACH_NEON st1
  b 3f
2:
  addvl sp, sp, #-32
  addvl sp, sp, #-3
  EACH_SVE str
  rdffr p0.b
  str p0, [sp, #16, mul vl]
3:
  // A granule has no tag to drop.
  ubfx x0, x15, #0, #56
  mov x1, x14
  blr x16

  cbnz w19, 4f
  EACH_NEON ld1
  b 5f
4:
  ldr p0, [sp, #16, mul vl]
  wrffr p0.b
  EACH_SVE ldr
5:
  LOAD_OFFSET x16, __heapprof_thread_stripe
  LOAD_OFFSET x17, __heapprof_runtime_countdowns_v2
  EACH_GENERAL ldp
  .cfi_restore x19
  mov sp, x29
  LEAVE 144
  ret
  END __heapprof_call_handler

#ifndef HEAPPROF_PRELOAD
  VERSION_NOTE
#endif

  END_OF_FILE
