// RUN: %scratch
// RUN: heap-clang -O2 -pthread -fheap-profile -fheap-profile-update=atomic %s
// RUN: %{run}

#include "Inputs/opaque.h"
#include <pthread.h>
#include <stdlib.h>

// More threads than there are stripes, so that some share counters.
enum { Threads = 100, Rounds = 100000 };

static pthread_barrier_t Start;
static volatile int *Shared;
static int *References;

static void *work(void *Unused) {
  pthread_barrier_wait(&Start);
  for (int I = 0; I < Rounds; ++I)
    (void)*OPAQUE(Shared);
  // The last thread frees the object as soon as the others have let go.
  if (__atomic_sub_fetch(References, 1, __ATOMIC_ACQ_REL) == 0)
    free(References);
  return Unused;
}

int main(void) {
  Shared = calloc(1, 4);  // EXPECT: accesses.total == 100 * 100000
  References = malloc(4); // EXPECT: accesses.total == 1 + 100
  *References = Threads;
  pthread_barrier_init(&Start, NULL, Threads);
  pthread_t Workers[Threads];
  for (int I = 0; I < Threads; ++I)
    pthread_create(&Workers[I], NULL, work, NULL);
  for (int I = 0; I < Threads; ++I)
    pthread_join(Workers[I], NULL);
}
