// A program that the kernel says is set-uid ignores HEAPPROF_OPTIONS. Making one
// takes root, so this one answers for the kernel.
// RUN: %scratch
// RUN: heap-clang -fheap-profile %s -o app
// RUN: env HEAPPROF_OPTIONS=output=chosen.heapraw ./app
// RUN: test ! -e chosen.heapraw
// RUN: %check-profile %s heapprof.app.*.heapraw

#include "../Inputs/support.h"
#include <sys/auxv.h>

unsigned long __getauxval(unsigned long);
unsigned long getauxval(unsigned long Key) {
  return Key == AT_SECURE ? 1 : __getauxval(Key);
}

int main(void) { keep(malloc(5)); } // EXPECT: allocations == 1
