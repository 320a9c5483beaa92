// Threads keep replacing objects while dumps go through them. Each dump must have
// every object once, as live or as ended.
// RUN: %scratch && export HEAPPROF_OPTIONS=quiet
// RUN: for flags in "" -ljemalloc -fheap-profile=detail "-fheap-profile=detail -DPOOLS"; do \
// RUN:   heap-clang -O2 -fheap-profile %s $flags -o app && rm -f *.heapraw && ./app && \
// RUN:   for dump in *.heapraw; do %check-profile %s $dump || exit 1; done || exit 1; done

#include "../Inputs/support.h"
#include <heapprof/heapprof.h>
#include <pthread.h>
#include <stdatomic.h>

enum { NumThreads = 8, PerThread = 40000 };
static pthread_barrier_t Filled;
static atomic_bool Done;

// A thread that is between free and malloc has one object less.
static NOINLINE void *make(void) {
  // EXPECT-ALL: 8 * 40000 - 8 <= sum(c.leaked_objects for c in contexts if not c.pool) <= 8 * 40000
  // EXPECT-ALL: 0 <= sum(c.allocations - c.accesses.total for c in contexts) <= 8
  return touch(malloc(24), 1);
}

static void *work(void *Seed) {
  void **Own = calloc(PerThread, sizeof *Own);
  for (int I = 0; I < PerThread; ++I)
    Own[I] = make();
  pthread_barrier_wait(&Filled);
  for (unsigned Random = (long)Seed; !Done;) {
    Random = Random * 1664525 + 1013904223;
    void **Slot = &Own[(Random >> 8) % PerThread];
#ifdef POOLS
    heapprof_pool_alloc((char *)*Slot + 8, 8);
#endif
    free(*Slot);
    *Slot = make();
  }
  return NULL;
}

int main(void) {
  pthread_t Threads[NumThreads];
  pthread_barrier_init(&Filled, NULL, NumThreads + 1);
  for (long I = 0; I < NumThreads; ++I)
    REQUIRE(pthread_create(&Threads[I], NULL, work, (void *)I) == 0);
  pthread_barrier_wait(&Filled);
  for (char Name[] = "0.heapraw"; Name[0] < '6'; ++Name[0])
    REQUIRE(heapprof_dump(Name) == 0);
  Done = 1;
  for (int I = 0; I < NumThreads; ++I)
    pthread_join(Threads[I], NULL);
}
