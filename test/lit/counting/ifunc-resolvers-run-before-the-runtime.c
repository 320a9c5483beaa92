// RUN: %scratch
// RUN: heap-clang -O0 -fheap-profile %s && %{run}
// RUN: heap-clang -O2 -fheap-profile %s && %{run}

#include "Inputs/opaque.h"
#include <stdlib.h>

static int Feature = 1;

static int peek(const volatile int *Cell) { return *Cell; }
static int viaPeek(const volatile int *Cell) { return peek(Cell); }

static void *resolve(void) {
  return *OPAQUE(&Feature) && peek(OPAQUE(&Feature)) ? viaPeek : NULL;
}

int dispatched(const volatile int *Cell) __attribute__((ifunc("resolve")));

int main(void) {
  return dispatched(calloc(1, 4)); // EXPECT: accesses.total == 1
}
