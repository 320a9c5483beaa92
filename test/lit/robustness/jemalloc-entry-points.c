// RUN: %scratch
// RUN: heap-clang -O1 -fheap-profile %s -ljemalloc -o app && ./app
// RUN: %check-profile %s *.heapraw

#include "../Inputs/support.h"
#include <jemalloc/jemalloc.h>

int main(void) {
  free(touch(mallocx(8, MALLOCX_ZERO), 2)); // EXPECT: accesses.total == 2, leaked_objects == 0
  dallocx(touch(malloc(100), 3), 0);        // EXPECT: accesses.total == 3, leaked_objects == 0
  sdallocx(touch(malloc(8), 4), 8, 0);      // EXPECT: accesses.total == 4, leaked_objects == 0

  char *Block = touch(mallocx(100, 0), 5);  // EXPECT: accesses.total == 5, leaked_objects == 0
  // EXPECT: size.total == 1000, accesses.total == 6, leaked_objects == 0
  Block = rallocx(Block, 1000, MALLOCX_ALIGN(256));
  REQUIRE((long)Block % 256 == 0);
  const size_t Usable = xallocx(Block, 1 << 20, 0, 0);
  REQUIRE(Usable < 1 << 20 && Usable == sallocx(Block, 0));
  free((char *)touch(Block + Usable - 1, 6) - (Usable - 1));
}
