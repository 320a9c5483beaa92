//===- SharedThunks.S - All that a shared library links -------------------===//
//
// The runtime lives in the executable. These references to it are weak, so that
// a library links under `-z defs`, and a constructor checks that they were bound.
//
//===----------------------------------------------------------------------===//

#include <sys/syscall.h>

.macro THUNK local, exported
  .globl \local
  .hidden \local
  .weak \exported
  .type \local, @function
\local:
  jmp *\exported@GOTPCREL(%rip)
  .size \local, . - \local
.endm

  .text
  THUNK __heapprof_carry_v1, __heapprof_runtime_carry_v1
  THUNK __heapprof_add_v1, __heapprof_runtime_add_v1

.LrequireRuntime:
  endbr64
  cmpq $0, __heapprof_runtime_carry_v1@GOTPCREL(%rip)
  je 1f
  ret
1:
  mov $SYS_write, %eax
  mov $2, %edi
  lea .Lmessage(%rip), %rsi
  mov $.LmessageEnd - .Lmessage, %edx
  syscall
  mov $SYS_exit_group, %eax
  mov $1, %edi
  syscall

  .section .rodata
.Lmessage:
  .ascii "heapprof: error: a library built with -fheap-profile was loaded into "
  .ascii "a program without the runtime; link the program with -fheap-profile\n"
.LmessageEnd:

  // See LoadedModule::isInstrumented.
  .section .note.heapprof, "a", @note
  .balign 4
  .long 9, 4, 1
  .asciz "heapprof"
  .balign 4
  .long 1

  // Runs before any constructor of the library itself.
  .section .init_array.0, "aw", @init_array
  .balign 8
  .quad .LrequireRuntime

  .section .note.GNU-stack, "", @progbits
