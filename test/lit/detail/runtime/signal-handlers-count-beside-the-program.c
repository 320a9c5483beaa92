// RUN: %scratch && heap-clang -O2 -fheap-profile=detail %s -o app && ./app
// RUN: %check-profile %s *.heapraw

#include "../../Inputs/support.h"
#include <signal.h>
#include <sys/time.h>

enum { Signals = 5000, Rounds = 20000000 };

static volatile long *Words;
static volatile int NumSignals;

// Unlike a loop's, each of these reads is counted when it is made.
static NOINLINE void readOnce(volatile long *Word) { keep((void *)*Word); }

static void onAlarm(int Signal) {
  if (NumSignals == Signals)
    return;
  ++NumSignals;
  for (int I = 0; I < 100; ++I)
    readOnce(Words + 1);
}

int main(void) {
  // EXPECT: [row.reads for row in detail.offsets] == [20000000, 5000 * 100]
  Words = keep(calloc(OPAQUE(16), 1));
  signal(SIGALRM, onAlarm);
  setitimer(ITIMER_REAL, &(struct itimerval){{0, 50}, {0, 50}}, 0);
  for (long I = 0; I < Rounds; ++I)
    readOnce(Words);
  while (NumSignals != Signals) {
  }
  signal(SIGALRM, SIG_IGN);
}
