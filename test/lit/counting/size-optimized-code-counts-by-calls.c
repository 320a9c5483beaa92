// RUN: %scratch && heap-clang -Os -fheap-profile -S %s -o - | FileCheck %s
// RUN: heap-clang -Os -fheap-profile -fPIC -shared -DLIBRARY %s -o libuse.so
// RUN: heap-clang -Os -fheap-profile %s ./libuse.so -o app && ./app
// RUN: %check-profile %s *.heapraw

// CHECK-LABEL: useHere:
// CHECK:       {{callq|bl}} __heapprof_count_v2_2
// CHECK-NOT:   addw
// CHECK:       ret

#include <stdlib.h>

void useThere(volatile long *Words);

#ifdef LIBRARY
void useThere(volatile long *Words) { Words[0] = Words[1] + Words[2]; }
#else
__attribute__((noinline)) void useHere(volatile long *Words) { ++Words[3]; }

int main(void) {
  long *Words = calloc(4, sizeof(long)); // EXPECT: accesses.total == 500000
  void (*volatile Use)(volatile long *) = useHere;
  for (int I = 0; I < 100000; ++I) {
    Use(Words);
    useThere(Words);
  }
}
#endif
