// Each bound is over six standard deviations of its estimate.

// RUN: %scratch && heap-clang -O1 -fheap-profile %s -o app -pthread
// RUN: env HEAPPROF_OPTIONS=sample_bytes=65536:output=sampled ./app
// RUN: %check-profile %s sampled
// RUN: profdata-heap merge -o merged sampled && profdata-heap show merged | grep estimates

// RUN: clang -O1 -g %s -o plain -pthread
// RUN: env HEAPPROF_OPTIONS=sample_bytes=65536:output=recorded \
// RUN:   LD_PRELOAD=%libraries/libheapprof_preload.so ./plain
// RUN: %check-profile %s recorded

// RUN: %check-profile %s --prefix=COUNTED sampled

#include "../Inputs/support.h"
#include <pthread.h>

// TOTALS: estimated, bytes == sum(c.size.total for c in contexts)

static void *volatile Seen;

static void *allocateOnce(void *Unused) {
  // A thread's first object has no better odds than any other.
  free(Seen = malloc(32768)); // EXPECT: 1600 < allocations < 2400
  return Unused;
}

int main(void) {
  // A fixed period would always hit the same one of these.
  for (int I = 0; I < OPAQUE(4000000); ++I) {
    // EXPECT: 0.9 < allocations / 4e6 < 1.1, size.total == 64 * allocations
    // EXPECT: temporary == 0, leaked_objects == 0, lifetime_overlaps is None
    // COUNTED-EXPECT: accesses.total == 3 * allocations
    void *Small = touch(malloc(64), 3);
    // EXPECT: 0.95 < allocations / 4e6 < 1.05, temporary == allocations
    free(Seen = malloc(448));
    free(Small);
  }

  // Large objects are all sampled, and count once.
  for (int I = 0; I < OPAQUE(10); ++I)
    free(Seen = malloc(4 << 20)); // EXPECT: allocations == 10

  for (int I = 0; I < OPAQUE(100000); ++I) {
    void *Old = Seen = malloc(1000); // EXPECT: leaked_bytes == 0
    // EXPECT: 0.9 < leaked_bytes / 3e8 < 1.1, leaked_bytes == size.total
    Seen = realloc(Old, 3000);
  }
  // TOTALS: 0.9 < peak_bytes / 3e8 < 1.1

  for (int I = 0; I < OPAQUE(2000); ++I) {
    pthread_t Thread;
    pthread_create(&Thread, 0, allocateOnce, 0);
    pthread_join(Thread, 0);
  }
}
