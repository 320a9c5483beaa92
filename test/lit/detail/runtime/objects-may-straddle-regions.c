// RUN: %scratch && heap-clang -O2 -fheap-profile=detail %s -o app && ./app
// RUN: %check-profile %s *.heapraw
// RUN: not ./app too-wide 2>&1 | FileCheck %s

// CHECK: the heap is spread over more address space than detail mode can count

#include "../../Inputs/support.h"
#include <heapprof/heapprof.h>
#include <stdint.h>
#include <sys/mman.h>

#define REGION (1UL << 36)

static NOINLINE void useBothEnds(volatile char *Middle) { Middle[-8] = Middle[7]; }

int main(int NumArguments, char **Arguments) {
  const int Count = NumArguments > 1 ? 40 : OPAQUE(6);
  char *Space = mmap(0, (Count + 1) * REGION, PROT_NONE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  REQUIRE(Space != MAP_FAILED);
  // Downwards, as mmap goes.
  for (int N = Count; N > 0; --N) {
    char *Border = Space + N * REGION - (uintptr_t)Space % REGION;
    REQUIRE(mprotect(Border - 4096, 8192, PROT_READ | PROT_WRITE) == 0);
    // EXPECT: detail.bytes_read == 6 * 1000, detail.bytes_written == 6 * 1008
    // EXPECT: detail.bytes_touched == 6 * 10
    heapprof_pool_alloc(Border - 8, 16);
    for (int I = 0; I < 1000; ++I)
      useBothEnds(Border);
    __builtin_memset(keep(Border - 4), 1, 8);
  }
}
