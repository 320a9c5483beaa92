// RUN: %scratch && heap-clang -O2 -fheap-profile=detail %s -o app && ./app
// RUN: %check-profile %s *.heapraw
// RUN: profdata-heap check *.heapraw --max=accesses=5039
// RUN: not profdata-heap check *.heapraw --max=accesses=5038

#include "../../Inputs/support.h"
#include <heapprof/heapprof.h>

// TOTALS: bytes == 4096, accesses == 10 * (200 + 1 + 300 + 2) + 5 + 4

static char Static[256];

int main(void) {
  // EXPECT: not pool, detail.bytes_written == 2010, detail.bytes_touched == 2
  // EXPECT: accesses.total == 2010
  char *Arena = keep(malloc(4096));
  for (int I = 0; I < OPAQUE(10); ++I) {
    // What the pool does with free space is the arena's.
    touch(Arena, 200);
    // EXPECT: pool, detail.bytes_written == 3000, detail.bytes_touched == 10, accesses.total == 3000
    heapprof_pool_alloc(Arena, 5);
    // EXPECT: pool, detail.bytes_written == 20, detail.bytes_touched == 10, accesses.total == 20
    heapprof_pool_alloc(Arena + 5, 3);
    touch(Arena + 4, 300);
    touch(Arena + 5, 2);
    heapprof_pool_free(Arena);
    heapprof_pool_free(Arena + 5);
    touch(Arena + 5, 1);
  }
  heapprof_pool_alloc(Arena + 100, 8); // EXPECT: detail.bytes_written == 5
  touch(Arena + 100, 5);
  free(Arena);

  heapprof_pool_alloc(Static + 8, 8); // EXPECT: detail.bytes_written == 4, leaked_objects == 1
  touch(Static + 8, 4);
}
