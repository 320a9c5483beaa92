// RUN: %scratch
// RUN: heap-clang -O2 -fheap-profile %s -o app && ./app
// RUN: %check-profile %s *.heapraw

#include "../Inputs/support.h"
#include <sys/resource.h>

int main(void) {
  const size_t Size = (5UL << 30) + 3;
#pragma nounroll
  for (int I = 0; I < 2; ++I) {
    // EXPECT: size.max == 5 * 2**30 + 3, size.total == 2 * size.max
    // EXPECT: accesses.min == 111, accesses.max == 111
    // EXPECT: leaked_bytes == size.max, bytes_at_peak == size.max
    char *Huge = malloc(Size);
    REQUIRE(Huge);
    touch(Huge, 1);
    touch(Huge + (9UL << 29), 10);
    touch(Huge + Size - 1, 100);
    if (I == 0)
      free(Huge);
  }

  // The counters of untouched memory take none.
  struct rusage Usage;
  getrusage(RUSAGE_SELF, &Usage);
  REQUIRE(Usage.ru_maxrss < 100 << 10);
}
