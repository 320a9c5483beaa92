// The figures of memory would be those of the emulator.
// UNSUPPORTED: emulated
// Memory does not grow with threads times contexts, and the figures stay exact.
// RUN: %scratch
// RUN: for mode in "" =detail; do rm -f *.heapraw; \
// RUN:   heap-clang -O2 -fheap-profile$mode %s -o app && ./app && \
// RUN:   %check-profile %s *.heapraw || exit 1; done

#include "../Inputs/support.h"
#include <pthread.h>
#include <sys/resource.h>

enum { NumThreads = 200, NumStacks = 1024 };
static pthread_barrier_t All;

static NOINLINE void leaf(unsigned Path) {
  // EXPECT-ALL: len(contexts) == 1024
  // EXPECT-EACH: allocations == temporary == accesses.total == 200, size.total == 3200
  free(touch(malloc(16), 1));
}

#define ONE(Name, Next) static NOINLINE void Name(unsigned Path) { Next[Path % 4](Path / 4); }
#define FOUR(Name, Next)                                                       \
  ONE(Name##0, Next) ONE(Name##1, Next) ONE(Name##2, Next) ONE(Name##3, Next)  \
  static void (*volatile Name[])(unsigned) = {Name##0, Name##1, Name##2, Name##3};
static void (*volatile Leaves[])(unsigned) = {leaf, leaf, leaf, leaf};
FOUR(A, Leaves) FOUR(B, A) FOUR(C, B) FOUR(D, C) FOUR(E, D)

static void *work(void *Unused) {
  for (unsigned Path = 0; Path < NumStacks; ++Path)
    E[Path % 4](Path / 4);
  pthread_barrier_wait(&All);
  return Unused;
}

int main(void) {
  pthread_t Threads[NumThreads];
  pthread_barrier_init(&All, NULL, NumThreads);
  for (int I = 0; I < NumThreads; ++I)
    REQUIRE(pthread_create(&Threads[I], NULL, work, NULL) == 0);
  for (int I = 0; I < NumThreads; ++I)
    pthread_join(Threads[I], NULL);
  // A site for each would take 75 MiB.
  struct rusage Usage;
  getrusage(RUSAGE_SELF, &Usage);
  REQUIRE(Usage.ru_maxrss < 40 << 10);
}
