// A signal handler counts beside the code that it interrupts, even while that
// code is making the first use of their counters.
// RUN: %scratch && for mode in -fheap-profile -fheap-profile=detail; do \
// RUN:   rm -f *.heapraw; heap-clang -O1 $mode %s -o app && ./app && \
// RUN:   %check-profile %s *.heapraw || exit 1; done

#include "../Inputs/support.h"
#include <signal.h>
#include <sys/time.h>

enum { Step = 512, NumSteps = 200000, PerStep = 32 };
static char *volatile Next;
static volatile long Handled;

static void onAlarm(int) {
  for (int I = 1; Next && I < PerStep; ++I, ++Handled)
    ((volatile char *)Next)[I * 16] = 1;
}

int main(void) {
  // EXPECT: accesses.total == 200000 + 50000000
  char *Block = aligned_alloc(Step, (size_t)Step * NumSteps);
  signal(SIGALRM, onAlarm);
  setitimer(ITIMER_REAL, &(struct itimerval){{0, 50}, {0, 50}}, NULL);
  for (long I = 0; I < NumSteps; ++I)
    touch(Next = Block + I * Step, 1);
  Next = NULL;
  touch(Block, 50000000 - Handled);
}
