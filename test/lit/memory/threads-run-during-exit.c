// Other threads hold blocks in registers, on stacks and in thread-local storage
// while the process exits, and none of them notices the scan.
// RUN: %scratch && heap-clang -O2 -fheap-profile %s -o app && clang -O2 -g %s -o plain
// RUN: for command in ./app ./app ./app "profdata-heap record ./plain"; do \
// RUN:   rm -f *.heapraw; $command && %check-profile %s *.heapraw || exit 1; done
// TOTALS: lost_bytes == 77

#include "Inputs/memory.h"
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <unistd.h>

enum { PerKind = 8 };
static sem_t Ready;
static __thread void *volatile Local;

static void *sleepWithSignalsBlocked(void *Unused) {
  sigset_t All;
  sigfillset(&All);
  pthread_sigmask(SIG_SETMASK, &All, NULL);
  Local = calloc(1, 21);              // EXPECT: reachable_bytes == 8 * 21
  void *volatile Own = calloc(1, 22); // EXPECT: reachable_bytes == 8 * 22
  sem_post(&Ready);
  poll(NULL, 0, -1);
  _Exit(98);
}

static void *spinWithRegister(void *Unused) {
  char *Block = calloc(1, 23); // EXPECT: reachable_bytes == 8 * 23
  scrubStack();
  sem_post(&Ready);
  for (;;)
    Block = keep(Block);
}

// The only pointer to each block keeps moving to a newer one.
static void *churn(void *Unused) {
  void **Holder = calloc(1, 24);
  *Holder = calloc(1, 25); // EXPECT: reachable_bytes == 8 * 25
  sem_post(&Ready);
  for (;;) {
    void **Next = keep(calloc(1, 24)); // EXPECT: lost_bytes == 0
    *Next = *Holder;
    free(Holder);
    Holder = Next;
  }
}

static void *waitWithArgument(void *Argument) {
  sem_post(&Ready);
  pause();
  _Exit(97);
}

static void *lose(void *Unused) {
  keep(calloc(1, 77)); // EXPECT: lost_bytes == 77
  return NULL;
}

int main(void) {
  void *(*Kinds[])(void *) = {sleepWithSignalsBlocked, waitWithArgument, churn, spinWithRegister};
  pthread_t Thread;
  sem_init(&Ready, 0, 0);
  for (int I = 0; I < 4 * PerKind; ++I)
    REQUIRE(pthread_create(&Thread, NULL, Kinds[I / PerKind], calloc(1, 5)) == 0);
  for (int I = 0; I < 4 * PerKind; ++I)
    sem_wait(&Ready);
  pthread_create(&Thread, NULL, lose, NULL);
  pthread_join(Thread, NULL);
  void *volatile Own = calloc(1, 26); // EXPECT: reachable_bytes == 26
  exit(0);
}
