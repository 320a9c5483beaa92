// Compressors index their window from a base that may be far outside it. Without
// PIE the heap is near address 0, and the stack is always near the top.

// RUN: %scratch && heap-clang -O2 -fheap-profile=detail -no-pie %s -o app && ./app
// RUN: %check-profile %s *.heapraw

#include "../../Inputs/support.h"
#include <heapprof/heapprof.h>
#include <stdint.h>

NOINLINE void bumpAbove(volatile char *Base, uint32_t Index) { ++Base[8L * Index]; }
NOINLINE void bumpBelow(volatile char *Base, uint32_t Index) { ++Base[-8L * Index]; }

// The loop's lookup is made even if the pointer is never used.
NOINLINE void bumpIfAsked(volatile char *Bytes, const char *Asked) {
  for (; *Asked; ++Asked)
    if (*Asked != 'n')
      ++*Bytes;
}

static void bumpFromBothSides(char *Object) {
  const uint32_t Far = OPAQUE(0xf0000000);
  for (int I = 0; I < 200; ++I) {
    bumpAbove((char *)((uintptr_t)Object - 8L * Far), Far);
    bumpBelow((char *)((uintptr_t)Object + 8L * Far), Far - 1);
  }
}

int main(void) {
  // EXPECT: detail.bytes_read == 400, detail.bytes_written == 400, detail.bytes_touched == 2
  char *OnHeap = keep(malloc(16));
  bumpFromBothSides(OnHeap);

  char OnStack[64];
  // EXPECT: detail.bytes_read == 400, detail.bytes_written == 400, detail.bytes_touched == 2
  heapprof_pool_alloc(keep(OnStack), 16);
  bumpFromBothSides(OnStack);
  heapprof_pool_free(OnStack);

  bumpIfAsked((char *)OPAQUE(INT64_MIN), keep("nnn"));
  bumpIfAsked((char *)OPAQUE(INT64_MAX), keep("nnn"));
}
