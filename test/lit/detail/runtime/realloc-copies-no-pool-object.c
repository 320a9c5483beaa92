// In a static program, the allocator's own memcpy is intercepted.

// RUN: %scratch && heap-clang -O2 -fheap-profile=detail -static %s -o app && ./app
// RUN: %check-profile %s *.heapraw

#include "../../Inputs/support.h"
#include <heapprof/heapprof.h>

int main(void) {
  char *Arena = keep(malloc(1000)); // EXPECT: accesses.total == 0, detail.pool_accesses == 1
  keep(malloc(1000));
  // EXPECT: accesses.total == 1, detail.bytes_read == 0, leaked_objects == 0
  heapprof_pool_alloc(Arena + 64, 104);
  touch(Arena + 64, 1);
  REQUIRE(keep(realloc(Arena, 50000)) != Arena);
}
