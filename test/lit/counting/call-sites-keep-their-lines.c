// RUN: %scratch
// RUN: heap-clang -O2 -fheap-profile %s && %{run}
// RUN: heap-clang -Oz -fheap-profile %s && %{run}

#include "Inputs/opaque.h"
#include <stdlib.h>
#include <string.h>

NOINLINE void *wrapper(size_t Size) { return malloc(Size); }

NOINLINE void *direct(int Small) {
  if (Small)
    return malloc(8); // EXPECT: size.total == 8
  return malloc(800); // EXPECT: size.total == 800
}

NOINLINE void *wrapped(int Small) {
  if (Small)
    return wrapper(16); // EXPECT: size.total == 16
  return wrapper(1600); // EXPECT: size.total == 1600
}

NOINLINE void *zeroed(int Small) {
  if (Small)
    return memset(malloc(240), 0, 240); // EXPECT: size.total == 240
  return memset(malloc(2400), 0, 2400); // EXPECT: size.total == 2400
}

int main(void) {
  for (int Small = 0; Small < OPAQUE(2); ++Small)
    OPAQUE(direct(Small)), OPAQUE(wrapped(Small)), OPAQUE(zeroed(Small));
}
