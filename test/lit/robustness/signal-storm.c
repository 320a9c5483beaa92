// Signals without SA_RESTART land all over malloc and free. Their handler dumps,
// or jumps away, and every figure stays whole.
// RUN: %scratch
// RUN: heap-clang -O2 -fheap-profile %s -o app
// RUN: env HEAPPROF_OPTIONS=quiet ./app
// RUN: %check-profile %s heapprof.*.heapraw
// RUN: %check-profile --prefix=STORM %s dumps

#include "../Inputs/support.h"
#include <heapprof/heapprof.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/time.h>

static volatile int Dumps, Jumps;
static sigjmp_buf Target;

static void onAlarm(int Signal) {
  if (Dumps < 100) {
    // Each is a run of its own, so that all of them are read.
    REQUIRE(heapprof_dump("dumps/storm.heapraw") == 0);
    heapprof_reset();
    ++Dumps;
  } else if (Jumps < 1000) {
    ++Jumps;
    siglongjmp(Target, 1);
  }
}

int main(void) {
  sigaction(SIGALRM, &(struct sigaction){.sa_handler = onAlarm}, NULL);
  if (sigsetjmp(Target, 1) == 0)
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 700}, {0, 700}}, NULL);
  while (Jumps < 1000)
    // STORM-EXPECT: size.total == 48 * allocations, leaked_bytes == 48 * leaked_objects
    // STORM-EXPECT: temporary + leaked_objects == allocations
    // STORM-EXPECT: sum(b.count for b in lifetime_histogram) == allocations
    free(keep(malloc(48)));
  // STORM-TOTALS: len(processes) == 100

  for (int I = 0; I < OPAQUE(1000000); ++I)
    free(touch(malloc(8), 2)); // EXPECT: allocations == 10**6, accesses.total == 2 * 10**6
}
