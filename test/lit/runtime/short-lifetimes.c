// An emulator is too slow for these.
// UNSUPPORTED: emulated
// RUN: %scratch
// RUN: heap-clang -O2 -fheap-profile %s -o app && ./app
// RUN: %check-profile %s *.heapraw

#include "../Inputs/support.h"
#include <time.h>

static long now(void) {
  struct timespec Time;
  clock_gettime(CLOCK_MONOTONIC, &Time);
  return Time.tv_sec * 1000000000 + Time.tv_nsec;
}

static void spin(long Nanoseconds) {
  for (long End = now() + Nanoseconds; now() < End;) {
  }
}

// A busy machine only lengthens lives, so the shortest of many is dependable.
int main(void) {
  for (int I = 0; I < 20000; ++I) {
    free(keep(malloc(8))); // EXPECT: lifetime_ns.min < 300, lifetime_ns.total > 0

    void *Block = keep(malloc(8)); // EXPECT: 480 <= lifetime_ns.min < 1000
    spin(500);
    free(Block);
  }
  for (int I = 0; I < 40; ++I) {
    void *Block = keep(malloc(8)); // EXPECT-EACH: 999000 <= lifetime_ns.min < 1100000
    spin(1000000);
    free(Block);
  }
  keep(malloc(8)); // EXPECT: lifetime_ns.min >= 4995000, leaked_objects == 1
  spin(5000000);
}
