// 64 threads allocate, and free each other's objects, while the process forks and
// dumps. Each also has a hot buffer of its own, grows a block, takes large scratch
// blocks, and allocates while it holds a stream's lock. scripts/stress runs this at
// full size.
// RUN: %scratch && export HEAPPROF_OPTIONS=quiet:dump_interval_ms=20:output=out/
// RUN: for mode in -fheap-profile=detail "" -fheap-profile-update=atomic; do rm -rf out; \
// RUN:   heap-clang -O2 -fheap-profile $mode %s -o app && ./app 640000 && \
// RUN:   %check-profile %s out || exit 1; done
// RUN: %check-profile %s out --prefix=ATOMIC

#include "../Inputs/support.h"
#include <heapprof/heapprof.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NumThreads = 64, NumSlots = 1024 };
static void *_Atomic Slots[NumSlots];
static void *Shared;
static atomic_int Running = NumThreads;
static long PerThread;

/// Runs once for each thousand of a thread's allocations.
static NOINLINE void *doRareWork(void *Grown, long Round) {
  flockfile(stdin);
  free(touch(malloc(1 << 20), 7)); // EXPECT: accesses.min == accesses.max == 7
  funlockfile(stdin);
  fflush(NULL);
  // EXPECT: accesses.min == accesses.max == 2, leaked_objects == 0
  return touch(realloc(Grown, 100000 + 64 * Round), 2);
}

static void *work(void *Seed) {
  unsigned Random = (long)Seed;
  // EXPECT: accesses.min == accesses.max == 10000 * (size.max - 1000)
  void *Own = malloc(1000 + PerThread / 1000);
  void *Grown = NULL;
  for (long I = 0; I < PerThread; ++I) {
    Random = Random * 1664525 + 1013904223;
    // EXPECT: size.total == allocations // 16 * sum(range(1, 17)) * 12
    // EXPECT: accesses.total == 3 * allocations, accesses.max == 3, leaked_objects == 0
    void *Block = touch(malloc(12 * (1 + I % 16)), 3);
    free(atomic_exchange(&Slots[(Random >> 8) % NumSlots], Block));
    touch(Shared, 1);
    touch(Own, 10);
    if (I % 1000 == 0)
      Grown = doRareWork(Grown, I / 1000);
  }
  free(Grown);
  --Running;
  return NULL;
}

static void forkChild(void) {
  const pid_t Child = fork();
  if (Child == 0) {
    for (int I = 0; I < OPAQUE(100); ++I)
      free(touch(malloc(999), 1)); // EXPECT: accesses.total == allocations, allocations % 100 == 0
    _exit(0);
  }
  int Status;
  REQUIRE(waitpid(Child, &Status, 0) == Child && Status == 0);
}

// The size of Shared tells the profile how many allocations to expect.
// TOTALS: [c.allocations for c in contexts if c.size.min == 12] == [64000 * c.size.max for c in contexts if c.functions[0] == "main"]
// TOTALS: [c.allocations for c in contexts if c.size.min == 999] == [100 * (len(processes) - 1)]
int main(int Argc, char **Argv) {
  const long Thousands = atol(Argv[1]) / NumThreads / 2000 * 2;
  PerThread = 1000 * Thousands;
  Shared = malloc(Thousands); // ATOMIC-EXPECT: accesses.total == 64000 * size.max

  pthread_t Threads[NumThreads];
  for (long I = 0; I < NumThreads; ++I)
    REQUIRE(pthread_create(&Threads[I], NULL, work, (void *)I) == 0);
  do {
    forkChild();
    REQUIRE(heapprof_dump(NULL) == 0);
    usleep(20000);
  } while (Running != 0);
  for (int I = 0; I < NumThreads; ++I)
    pthread_join(Threads[I], NULL);
  for (int I = 0; I < NumSlots; ++I)
    free(Slots[I]);
}
