// RUN: %scratch && clang -O1 -g %s -o app && export HEAPPROF_OPTIONS=quiet:output=out/
// RUN: for library in "" libjemalloc.so.2 libmimalloc.so libtcmalloc_minimal.so.4; do \
// RUN:   rm -rf out; LD_PRELOAD=$library ./app > expected && \
// RUN:   LD_PRELOAD=$library profdata-heap record ./app | diff - expected && \
// RUN:   %check-profile %s out || exit 1; done

#include "../Inputs/support.h"
#include <malloc.h>

int main(void) {
  static void *Blocks[41 * 100];
#pragma nounroll
  for (int I = 0; I < 41 * 100; ++I) {
    // EXPECT: allocations == 4100, leaked_objects == 2050, bytes_at_peak == 82000
    Blocks[I] = malloc(I / 100);
    printf("%zu\n", malloc_usable_size(Blocks[I]));
  }
  for (int I = 0; I < 41 * 100; I += 2)
    free(Blocks[I]);
}
