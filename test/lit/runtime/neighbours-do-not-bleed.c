// Untouched blocks of every small size lie between busy ones.
// RUN: %scratch
// RUN: heap-clang -O2 -fheap-profile %s -o glibc && ./glibc
// RUN: %check-profile %s *.glibc.*.heapraw
// These two pack small blocks 8 bytes apart.
// RUN: heap-clang -O2 -fheap-profile %s -ljemalloc -o je && ./je
// RUN: %check-profile %s *.je.*.heapraw
// RUN: heap-clang -O2 -fheap-profile %s -lmimalloc -o mi && ./mi
// RUN: %check-profile %s *.mi.*.heapraw

#include "../Inputs/support.h"

enum { MaxSize = 300, Copies = 4 };
static char *Busy[MaxSize + 1][Copies], *Idle[MaxSize + 1][Copies];

int main(void) {
  for (int Size = 1; Size <= MaxSize; ++Size)
#pragma nounroll
    for (int I = 0; I < Copies; ++I) {
      // EXPECT: allocations == 1200, accesses.min == 7, accesses.max == 7
      // EXPECT: size.min == 1, size.max == 300, size.total == 4 * 300 * 301 // 2
      Busy[Size][I] = keep(malloc(Size));
      // EXPECT: allocations == 1200, accesses.total == 0, size.min == 0
      Idle[Size][I] = keep(malloc(Size - 1));
    }
  for (int Size = 1; Size <= MaxSize; ++Size)
    for (int I = 0; I < Copies; ++I) {
      touch(Busy[Size][I], 3);
      touch(Busy[Size][I] + Size - 1, 4);
    }
  // Half are read when they are freed, and half at exit.
  for (int Size = 1; Size <= MaxSize; ++Size)
    for (int I = 0; I < Copies / 2; ++I) {
      free(Busy[Size][I]);
      free(Idle[Size][I]);
    }
}
