//===- Macros.inc - What the assembly files share -------------------------===//

// These are hints, so a processor without the feature passes over them.
#define BTI_C hint #34
#define PACIASP hint #25
#define AUTIASP hint #29

.macro HIDDEN name, kind
  .globl \name
  .hidden \name
  .type \name, %\kind
\name:
.endm

// In a large program, a linker reaches any function by an indirect branch.
.macro BEGIN name
  .balign 16
  HIDDEN \name, function
  .cfi_startproc
  BTI_C
.endm

.macro END name
  .cfi_endproc
  .size \name, . - \name
.endm

// Saves x29 and x30 at the bottom of a new frame.
.macro ENTER size
  PACIASP
  .cfi_negate_ra_state
  stp x29, x30, [sp, #-\size]!
  .cfi_def_cfa_offset \size
  .cfi_offset x29, -\size
  .cfi_offset x30, 8 - \size
  mov x29, sp
.endm

.macro LEAVE size
  ldp x29, x30, [sp], #\size
  .cfi_def_cfa sp, 0
  .cfi_restore x29
  .cfi_restore x30
  AUTIASP
  .cfi_negate_ra_state
.endm

// Begins a function under two names: `local` is for the executable's code, and
// `exported` for the thunks. The preloaded runtime hides both; see
// x86_64/Macros.inc.
.macro ENTRY_POINT local, exported
  .balign 16
  .globl \exported
#ifdef HEAPPROF_PRELOAD
  .hidden \exported
#endif
  .type \exported, %function
\exported:
  BEGIN \local
.endm

// Ends it with a call of a C function, whose arguments are in x15 and x14.
.macro HANDLED_BY local, handler
  adrp x16, \handler
  add x16, x16, :lo12:\handler
  b __heapprof_call_handler
  END \local
.endm

// Loads a member of the EntryPoints of format/Library.h into x16.
.macro LOAD_ENTRY_POINT index
  adrp x16, __heapprof_entry_points + 8 * \index
  ldr x16, [x16, :lo12:__heapprof_entry_points + 8 * \index]
.endm

// Jumps to such a member.
.macro THUNK local, index
  BEGIN \local
  LOAD_ENTRY_POINT \index
  br x16
  END \local
.endm

// See LoadedModule::instrumentationVersion.
.macro VERSION_NOTE
  .section .note.heapprof, "a", %note
  .balign 4
  .long 9, 4, 1
  .asciz "heapprof"
  .balign 4
  .long 2
.endm

// A linker marks a program for BTI, pointer authentication and the guarded
// control stack only if each of its files is.
.macro END_OF_FILE
  .section .note.gnu.property, "a", %note
  .balign 8
  .long 4, 16, 5
  .asciz "GNU"
  .long 0xc0000000, 4, 7, 0
  .section .note.GNU-stack, "", %progbits
.endm
