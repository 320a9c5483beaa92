// In a stripped library, a static function lies after an exported symbol that
// has no size. It must not be given that symbol's name.
//
// RUN: %scratch
// RUN: clang -DLIBRARY -shared -fPIC %s -o libstripped.so -s -Wl,--build-id
// RUN: heap-clang -fheap-profile %s ./libstripped.so -o app && ./app
// RUN: %{stacks} . | FileCheck %s

#include <stdlib.h>

void *exported(void);

#ifdef LIBRARY
__asm__(".text; .globl unsized; .type unsized, @function; unsized: ret");

__attribute__((visibility("hidden"))) void *hidden(void) { return malloc(77); }

void *exported(void) { return hidden(); }
#else
// CHECK:      1 object of 77 B
// CHECK-NEXT: at libstripped.so+0x{{[0-9a-f]+$}}
// CHECK-NEXT: from exported +0x{{[0-9a-f]+}} in libstripped.so
// CHECK-NEXT: from main {{.*}}never-guesses-a-name.c:[[#@LINE+1]]
int main(void) { free(exported()); }
#endif
