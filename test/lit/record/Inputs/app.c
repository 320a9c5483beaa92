#include <stdlib.h>

void *volatile Last;

__attribute__((noinline)) static void make(size_t Size) {
  // EXPECT: allocations == 10, size.total == 1000, functions[:2] == ["make", "main"]
  // EXPECT: leaked_objects == 0, temporary == 10, lifetime_ns.total > 0
  // PLAIN-EXPECT: accesses is None, hotness == "unknown", longevity != "unknown"
  // COUNTED-EXPECT: allocations == 10, accesses.total == 10
  Last = malloc(Size);
  *(volatile char *)Last = 1;
}

int main(void) {
  for (volatile int Round = 0; Round < 10; ++Round) {
    make(100);
    free(Last);
  }
  Last = calloc(3, 8);
  return 0;
}

// TOTALS: allocations == 11, bytes == 1024, peak_bytes == 100, leaked_bytes == 24
// JUST-APP-TOTALS: [p.allocations for p in processes if p.program == "app"] == [11]
