// Ten blocks are written in turn, so each burst sees all of them and their errors
// do not cancel. An honest margin all but never covers fewer than 20 of 30 runs.
//
// RUN: %scratch && heap-clang -O2 -fheap-profile=sampled %s -o app -lm
// RUN: for run in {1..30}; do HEAPPROF_OPTIONS=quiet:output=raw ./app && \
// RUN:   profdata-heap show --top=0 raw | grep '^ *accesses' && rm raw; done >totals
// RUN: tr -d ,%% <totals | sed 's|+/-||' | awk '{ miss = $2 - 5e7; margin = $2 * $3 / 100 } \
// RUN:   miss * miss <= margin * margin && $3 < 40 { ++covered } END { exit covered < 20 }'

#include "../Inputs/support.h"
#include <fenv.h>

#define NEW keep(malloc(1 << 20))

static NOINLINE void write1(volatile char *Byte) { *Byte = 1; }

int main(void) {
  char *Blocks[] = {NEW, NEW, NEW, NEW, NEW, NEW, NEW, NEW, NEW, NEW};
  feclearexcept(FE_ALL_EXCEPT);
  for (int I = 0; I < 50000000; ++I)
    write1(Blocks[I % 10]);
  // Nor does counting raise a floating-point flag.
  REQUIRE(fetestexcept(FE_ALL_EXCEPT) == 0);
}
