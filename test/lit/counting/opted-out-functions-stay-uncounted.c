// RUN: %scratch
// RUN: heap-clang -O0 -fheap-profile %s && %{run}
// RUN: heap-clang -O2 -fheap-profile %s && %{run}
// RUN: heap-clang -O3 -fheap-profile %s && %{run}
// RUN: heap-clang -O2 -flto=thin -fheap-profile %s && %{run}

#include "Inputs/opaque.h"
#include <stdlib.h>

#define EXEMPT __attribute__((disable_sanitizer_instrumentation))

EXEMPT static int peek(const int *Cell) { return *Cell; }

EXEMPT __attribute__((always_inline)) static inline void fill(int *To, int N) {
  for (int I = 0; I < N; ++I)
    To[I] = I;
}

static int countedPeek(const int *Cell) { return *Cell; }

EXEMPT NOINLINE int callsCounted(int *Cell) {
  *Cell = 1;
  return countedPeek(OPAQUE(Cell));
}

int main(void) {
  int *Small = OPAQUE(calloc(1, 4)); // EXPECT: accesses.total == 0
  OPAQUE(peek(Small));

  int *Inlined = OPAQUE(malloc(400)); // EXPECT: accesses.total == 1
  fill(Inlined, OPAQUE(100));
  *OPAQUE(Inlined) = 0;

  int *Callee = OPAQUE(malloc(4)); // EXPECT: accesses.total == 1
  OPAQUE(callsCounted(Callee));
}
