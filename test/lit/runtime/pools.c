// RUN: %scratch && heap-clang -O1 -fheap-profile %s -o app -pthread && ./app
// RUN: %check-profile %s *.heapraw
// RUN: profdata-heap merge -o app.heapdata *.heapraw && %check-profile %s app.heapdata
// RUN: profdata-heap show app.heapdata | FileCheck %s
// RUN: profdata-heap show --pools --group-by=function app.heapdata | FileCheck %s --check-prefix=POOLS
// RUN: profdata-heap export --format=folded --focus=useArena app.heapdata | FileCheck %s --check-prefix=FOLDED

// Without the profiler, the calls do nothing.
// RUN: clang -I%build/include %s -o plain -pthread && ./plain

// CHECK: pools 5.38 KiB in 1,113 objects, from 5 contexts
// CHECK: Top 5 of 5 pool contexts by bytes allocated
// POOLS: 3.91 KiB {{.*}} 1,000 - useThreads
// FOLDED: useArena 4096{{$}}
// FOLDED-NOT: useArena

#include "../Inputs/support.h"
#include <heapprof/heapprof.h>
#include <pthread.h>

// TOTALS: bytes == sum(c.size.total for c in contexts if not c.pool) < 5000
// TOTALS: accesses == 700, peak_bytes == 4096, leaked_bytes < 1000

NOINLINE void useArena(void) {
  char *Arena = malloc(4096); // EXPECT: not pool, allocations == 1, accesses.total == 700
  for (int I = 0; I < OPAQUE(100); ++I) {
    // EXPECT: pool, allocations == 100, size.total == 1200, lifetime_overlaps == 99
    // EXPECT: functions[0] == "useArena", accesses is None, leaked_objects == 0
    heapprof_pool_alloc(Arena + (12 * I), 12);
    touch(Arena + (12 * I), 7);
  }
  // Freeing the arena ends the rest.
  for (int I = 0; I < OPAQUE(50); ++I)
    heapprof_pool_free(Arena + (12 * I));
  free(Arena);
}

static char Static[8192];

NOINLINE void useStatic(void) {
  heapprof_pool_free(Static);
  heapprof_pool_alloc(0, 8);
  for (int I = 0; I < OPAQUE(10); ++I)
    // EXPECT: allocations == 10, overlapped is False, temporary == 9, leaked_bytes == 30
    heapprof_pool_alloc(Static, 30);
  heapprof_pool_alloc(Static + 31, 1); // EXPECT: leaked_bytes == 1
  for (int I = 0; I < OPAQUE(2); ++I) {
    heapprof_pool_alloc(Static + 32, 2); // EXPECT: temporary == 2, leaked_objects == 0
    heapprof_pool_free(Static + 32);
  }
}

static void *freeAll(void *Unused) {
  for (int I = 0; I < 1000; ++I)
    heapprof_pool_free(Static + 4096 + (4 * I));
  return Unused;
}

NOINLINE void useThreads(void) {
  for (int I = 0; I < OPAQUE(1000); ++I)
    heapprof_pool_alloc(Static + 4096 + (4 * I), 4); // EXPECT: allocations == 1000, leaked_objects == 0
  pthread_t Thread;
  pthread_create(&Thread, 0, freeAll, 0);
  pthread_join(Thread, 0);
}

int main(void) {
  useArena();
  useStatic();
  useThreads();
}
