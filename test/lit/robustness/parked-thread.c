// A collector's signal may park a thread anywhere, within malloc too. Dumps then
// go on without it, and say so.
// RUN: %scratch && heap-clang -O1 -fheap-profile %s -o app && timeout -s KILL 120 ./app
// RUN: %check-profile %s heapprof.*.heapraw
// TOTALS: "stuck_thread" in kinds

#include "../Inputs/support.h"
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <unistd.h>

static sem_t Parked;

static void park(int Signal) {
  sem_post(&Parked);
  for (;;)
    pause();
}

static void *churn(void *Unused) {
  for (;;)
    free(keep(malloc(100)));
}

int main(void) {
  signal(SIGRTMIN, park);
  // Each has better than even odds of being caught within the runtime.
  for (int I = 0; I < 40; ++I) {
    pthread_t Thread;
    pthread_create(&Thread, NULL, churn, NULL);
    usleep(5000);
    pthread_kill(Thread, SIGRTMIN);
    sem_wait(&Parked);
  }
  touch(malloc(100), 5); // EXPECT: accesses.total == 5
}
