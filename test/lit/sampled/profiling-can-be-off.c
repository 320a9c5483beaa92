// RUN: %scratch
// DEFINE: %{check} = env HEAPPROF_OPTIONS=enabled=0:dump_signal=USR2:dump_interval_ms=1 \
// DEFINE:   ./a.out 2>&1 | count 0 && ls | not grep -v a.out
// RUN: heap-clang -O2 -fheap-profile=sampled %s && %{check}
// RUN: heap-clang -O2 -fheap-profile %s && %{check}

#include "../Inputs/support.h"
#include <heapprof/heapprof.h>
#include <signal.h>
#include <unistd.h>

int main(void) {
  for (int I = 0; I < 100000; ++I)
    free(touch(keep(malloc(1000)), 10));
  heapprof_reset();
  REQUIRE(heapprof_dump("asked") != 0);
  raise(SIGUSR2);
  usleep(20000);
}
