//===- Macros.inc - What the assembly files share -------------------------===//

// The preloaded runtime hands its entry points to each library that it counts.
// Finding them by name, a library would take it for an instrumented program.
.macro EXPORT exported
  .globl \exported
#ifdef HEAPPROF_PRELOAD
  .hidden \exported
#endif
.endm

// `local` is for the executable's code and `exported` for the thunks. A handler of
// one argument is given the carry flag as its second.
.macro ENTRY_POINT local, exported, handler, arguments
  EXPORT \exported
  .globl \local
  .hidden \local
  .type \local, @function
  .type \exported, @function
\local:
\exported:
  .cfi_startproc
  endbr64
  push %rbp
  .cfi_def_cfa_offset 16
  .cfi_offset %rbp, -16
  mov %rsp, %rbp
  .cfi_def_cfa_register %rbp
  .irp register, rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11
    push %\register
  .endr
  mov 8+8*\arguments(%rbp), %rdi
  .if \arguments == 1
    setc %sil
    movzbl %sil, %esi
  .else
    mov 16(%rbp), %rsi
  .endif
  and $-16, %rsp
  sub $256, %rsp
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
    movaps %xmm\n, 16*\n(%rsp)
  .endr

  call \handler

  .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
    movaps 16*\n(%rsp), %xmm\n
  .endr
  lea -72(%rbp), %rsp
  .irp register, r11, r10, r9, r8, rdi, rsi, rdx, rcx, rax, rbp
    pop %\register
  .endr
  .cfi_def_cfa %rsp, 8
  ret $8*\arguments
  .cfi_endproc
  .size \local, . - \local
  .size \exported, . - \exported
.endm

.macro HIDDEN name, kind
  .globl \name
  .hidden \name
  .type \name, @\kind
\name:
.endm

// Jumps to a member of the EntryPoints of format/Library.h.
.macro THUNK local, index
  HIDDEN \local, function
  jmp *__heapprof_entry_points+8*\index(%rip)
  .size \local, . - \local
.endm

// See LoadedModule::instrumentationVersion.
.macro VERSION_NOTE
  .section .note.heapprof, "a", @note
  .balign 4
  .long 9, 4, 1
  .asciz "heapprof"
  .balign 4
  .long 2
.endm
