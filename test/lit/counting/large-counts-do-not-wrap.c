// RUN: %scratch
// RUN: heap-clang -O2 -fheap-profile %s && %{run}
// RUN: heap-clang -O2 -fheap-profile -fheap-profile-update=atomic %s && %{run}

#include "Inputs/opaque.h"
#include <stdlib.h>

typedef char Vector __attribute__((vector_size(64), aligned(1)));

NOINLINE void readVectors(volatile Vector *From, long Times) {
  for (long I = 0; I < Times; ++I)
    (void)*From;
}

NOINLINE void readBytes(volatile char *From, long Times) {
  for (long I = 0; I < Times; ++I)
    (void)*From;
}

int main(void) {
  void *AtOnce = malloc(64); // EXPECT: accesses.total == 2**32 + 64
  readVectors(AtOnce, OPAQUE((1L << 26) + 1));

  void *InSteps = malloc(64); // EXPECT: accesses.total == 70000 * 64000
  for (int I = 0; I < 70000; ++I)
    readVectors(InSteps, OPAQUE(1000));

  void *AtTheLimit = malloc(1); // EXPECT: accesses.total == 3 * 65536
  readBytes(AtTheLimit, OPAQUE(65535));
  readBytes(AtTheLimit, OPAQUE(65536));
  readBytes(AtTheLimit, OPAQUE(65537));

  volatile char *OneByOne = malloc(1); // EXPECT: accesses.total == 200000
  for (int I = 0; I < 200000; ++I)
    *OPAQUE(OneByOne) = 0;
}
