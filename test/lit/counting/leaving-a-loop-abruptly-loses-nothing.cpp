// RUN: %scratch
// RUN: heap-clang++ -O0 -fheap-profile %s && %{run}
// RUN: heap-clang++ -O2 -fheap-profile %s && %{run}

#include "Inputs/opaque.h"
#include <csetjmp>
#include <cstdlib>

static std::jmp_buf Escape;
static void *Doomed;

NOINLINE static void throwAt(int I) {
  if (I == 99)
    throw I;
}

NOINLINE static void jumpAt(int I) {
  if (I == 99)
    std::longjmp(Escape, 1);
}

NOINLINE static void exitAt(int I) {
  if (I == 99)
    std::exit(0);
}

NOINLINE static void freeAt(int I) {
  if (I == 99)
    std::free(Doomed);
}

template <void Leave(int)> NOINLINE static void spin(void *Cell, int Times) {
  for (int I = 0; I < Times; ++I) {
    *static_cast<volatile int *>(Cell) = I;
    Leave(I);
  }
}

int main() {
  void *Thrown = std::malloc(4); // EXPECT: accesses.total == 101
  try {
    spin<throwAt>(Thrown, OPAQUE(1000));
  } catch (int) {
    *static_cast<volatile int *>(Thrown) = 0;
  }

  if (setjmp(Escape) == 0)
    spin<jumpAt>(std::malloc(4), OPAQUE(1000)); // EXPECT: accesses.total == 100

  Doomed = std::malloc(4); // EXPECT: accesses.total == 100
  spin<freeAt>(Doomed, OPAQUE(100));

  spin<exitAt>(std::malloc(4), OPAQUE(1000)); // EXPECT: accesses.total == 100
  return 1;
}
