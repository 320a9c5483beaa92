// Unpacked, these 10,000 contexts would take 3 MB.
// RUN: %scratch && heap-clang -O2 -fheap-profile -I%root/bench/programs %s -o app
// RUN: env HEAPPROF_OPTIONS=output=large.heapraw ./app large
// RUN: find large.heapraw -size -600k | count 1
// RUN: od -An -tu4 -j8 -N4 large.heapraw | grep -x ' *2'
// RUN: %check-profile %s large.heapraw
//
// RUN: heap-clang -O2 -fheap-profile=detail -I%root/bench/programs %s -o detail
// RUN: env HEAPPROF_OPTIONS=output=detail.heapraw ./detail large
// RUN: %check-profile %s detail.heapraw
//
// A small profile keeps the first version of the format.
// RUN: env HEAPPROF_OPTIONS=output=small.heapraw ./app
// RUN: od -An -tu4 -j8 -N4 small.heapraw | grep -x ' *1'

#include "stacks.h"

int main(int Count, char **Arguments) {
  if (Count > 1)
    // EXPECT-ALL: len({tuple(c.functions) for c in contexts}) == 10000
    // EXPECT-EACH: allocations == 1, size.total == 24, accesses.total == 1
    level4();
  level1();
  Seen = NULL;
}
