// RUN: %scratch
// RUN: heap-clang -O2 -fheap-profile %s && %{run}

#include "Inputs/opaque.h"
#include <stdint.h>
#include <stdlib.h>

NOINLINE void clearBackwards(volatile char *End, long Length) {
  for (long I = 1; I <= Length; ++I)
    End[-I] = 0;
}

NOINLINE void clearMarked(volatile char *Base, long First, long Length,
                          unsigned Marks) {
  for (long I = 0; I < Length; ++I)
    if (Marks >> I & 1)
      Base[First + I] = 0;
}

NOINLINE void clearBoth(uintptr_t First, uintptr_t Second) {
  *((volatile char *)0 + First) = 0;
  *((volatile char *)0 + Second) = 0;
}

int main(void) {
  char *Full = malloc(32); // EXPECT: accesses.total == 32
  char *Next = malloc(32); // EXPECT: accesses.total == 0
  clearBackwards(OPAQUE(Full + 32), OPAQUE(32));
  clearBackwards(OPAQUE(Next), OPAQUE(0));

  char *Far = malloc(32); // EXPECT: accesses.total == 3
  clearMarked(OPAQUE(Far - 4096), OPAQUE(4096), OPAQUE(32), OPAQUE(0x700));
  // This address has no shadow to touch.
  clearMarked(OPAQUE((char *)0xdead000000000000), 0, OPAQUE(32), OPAQUE(0));

  char *First = malloc(1);  // EXPECT: accesses.total == 1
  char *Second = malloc(1); // EXPECT: accesses.total == 1
  clearBoth(OPAQUE((uintptr_t)First), OPAQUE((uintptr_t)Second));
}
