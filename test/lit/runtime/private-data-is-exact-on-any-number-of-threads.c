// Threads share stripes, and lose nothing on data that one of them uses at a time.
// RUN: %scratch
// RUN: for mode in "" -Os -fheap-profile-update=atomic -fheap-profile=detail; do \
// RUN:   heap-clang -O2 -fheap-profile $mode %s -o app && \
// RUN:   for threads in 1 7 40 500; do rm -f *.heapraw; \
// RUN:     ./app $threads && %check-profile %s *.heapraw || exit 1; done; done

#include "../Inputs/support.h"
#include <pthread.h>
#include <string.h>

typedef char Vector __attribute__((vector_size(64), aligned(1)));
enum { Rounds = 100 };

static pthread_barrier_t All;
static pthread_mutex_t Lock = PTHREAD_MUTEX_INITIALIZER;
static void *HandedOn;

static NOINLINE void readVectors(volatile Vector *From, long Times) {
  for (long I = 0; I < Times; ++I)
    (void)*From;
}

static void *work(void *Unused) {
  char *Scalar = malloc(1);   // EXPECT: accesses.min == accesses.max == 100 * 700
  char *Merged = malloc(1);   // EXPECT: accesses.min == accesses.max == 100 * 16000
  char *Wide = malloc(64);    // EXPECT: accesses.min == accesses.max == 100 * 64000
  char *Libc = malloc(80000); // EXPECT: accesses.min == accesses.max == 100 * 10000
  pthread_barrier_wait(&All);
  for (int Round = 0; Round < Rounds; ++Round) {
    for (int I = 0; I < 700; ++I)
      *(volatile char *)keep(Scalar) = 1;
    touch(Merged, OPAQUE(16000));
    readVectors((Vector *)Wide, OPAQUE(1000));
    keep(memset(Libc, 0, OPAQUE(80000)));

    pthread_mutex_lock(&Lock);
    readVectors(HandedOn, OPAQUE(250));
    pthread_mutex_unlock(&Lock);
  }
  pthread_barrier_wait(&All);
  free(Scalar);
  free(Merged);
  return Unused;
}

int main(int Argc, char **Argv) {
  const int Count = atoi(Argv[1]);
  HandedOn = malloc(64 * Count); // EXPECT: accesses.total == size.total * 100 * 250
  pthread_t Threads[Count];
  pthread_barrier_init(&All, NULL, Count);
  for (int I = 0; I < Count; ++I)
    REQUIRE(pthread_create(&Threads[I], NULL, work, NULL) == 0);
  for (int I = 0; I < Count; ++I)
    pthread_join(Threads[I], NULL);
}
