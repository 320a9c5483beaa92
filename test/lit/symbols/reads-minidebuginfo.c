// MiniDebugInfo has only the functions that the dynamic symbol table lacks, so
// a stack needs both.
//
// RUN: %scratch && clang -g %s -rdynamic -o app
// RUN: objcopy --only-keep-debug app mini
// RUN: objcopy --strip-all --keep-symbol=hidden mini && xz mini && strip app
// RUN: cp app bare && objcopy --add-section .gnu_debugdata=mini.xz app
// RUN: %{record} && %{stacks} out 2>err | FileCheck %s && count 0 <err
// CHECK:      1 object of 77 B
// CHECK-NEXT: at hidden +0x{{[0-9a-f]+}} in app
// CHECK-NEXT: from exported +0x{{[0-9a-f]+}} in app
// CHECK-NEXT: from main +0x{{[0-9a-f]+}} in app
//
// Damage costs only the names in it.
// RUN: head -c 100 mini.xz >cut && objcopy --add-section .gnu_debugdata=cut bare app
// RUN: %{stacks} out 2>err | FileCheck %s --check-prefix=DAMAGED
// RUN: grep 'damaged MiniDebugInfo: it does not decompress' err
// RUN: xz <%s >text && objcopy --add-section .gnu_debugdata=text bare app
// RUN: %{stacks} out 2>err | FileCheck %s --check-prefix=DAMAGED
// RUN: grep 'damaged MiniDebugInfo' err
// DAMAGED:      1 object of 77 B
// DAMAGED-NEXT: at app+0x{{[0-9a-f]+$}}
// DAMAGED-NEXT: from exported +0x{{[0-9a-f]+}} in app

#include <stdlib.h>

static void *hidden(void) { return malloc(77); }
void *exported(void) { return hidden(); }
int main(void) { free(exported()); }
