// GNU ld leaves the debug information of a discarded function at address 0.
// This one is large enough to reach over all of the program's real code.
//
// RUN: %scratch
// RUN: clang -c -g -ffunction-sections %s -o unused.o
// RUN: heap-clang -O2 -fheap-profile -fuse-ld=bfd -Wl,--gc-sections \
// RUN:   unused.o %S/Inputs/app.c -o app && ./app
// RUN: %{stacks} . | FileCheck %s --implicit-check-not='{{(at|from) unused}}' \
// RUN:   --implicit-check-not=ignores-discarded-functions.c:

// CHECK:      1 object of 24 B
// CHECK:      {{at|from}} build
// CHECK-NEXT: from main

void unused(void) { __asm__(".fill 0x400000, 1, 0x90"); }
