// RUN: %scratch
// RUN: heap-clang -O2 -fheap-profile %s && %{run}

#include "Inputs/opaque.h"
#include <signal.h>
#include <stdlib.h>
#include <sys/time.h>

static volatile int *Cell;
static volatile sig_atomic_t Signals;

static void handle(int Signal) {
  if (Signals < 1000) {
    *Cell = Signal;
    ++Signals;
  }
}

int main(void) {
  Cell = malloc(4); // EXPECT: accesses.total % 1000003 == 1000
  signal(SIGALRM, handle);
  setitimer(ITIMER_REAL, &(struct itimerval){{0, 100}, {0, 100}}, NULL);
  while (Signals < 1000)
    for (int I = 0; I < 1000003; ++I)
      *OPAQUE(Cell) = I;
  setitimer(ITIMER_REAL, &(struct itimerval){{0, 0}, {0, 0}}, NULL);
}
