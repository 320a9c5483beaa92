// Reading the counters of a page that was never used would fault it in, so the
// page faults tell whether a block costs its size or its use.
// RUN: %scratch
// RUN: heap-clang -O2 -fheap-profile %s -o app && ./app && %check-profile %s *.app.*
// RUN: heap-clang -O2 -fheap-profile=detail %s -o detail && ./detail
// RUN: %check-profile %s *.detail.*

#include "../Inputs/support.h"
#include <pthread.h>
#include <string.h>
#include <sys/resource.h>

enum { MiB = 1 << 20, NumThreads = 5 };
static pthread_barrier_t All;

static long pageFaults(void) {
  struct rusage Usage;
  getrusage(RUSAGE_SELF, &Usage);
  return Usage.ru_minflt;
}

static void *touchTogether(void *Byte) {
  pthread_barrier_wait(&All);
  return touch(Byte, 40000);
}

int main(void) {
  const long Before = pageFaults();
  char *Sparse = malloc(4096L * MiB); // EXPECT: accesses.total == 5 * 40000 + 1
  pthread_t Threads[NumThreads];
  pthread_barrier_init(&All, NULL, NumThreads);
  for (long I = 0; I < NumThreads; ++I)
    pthread_create(&Threads[I], NULL, touchTogether, Sparse + I * 999 * MiB);
  for (long I = 0; I < NumThreads; ++I)
    pthread_join(Threads[I], NULL);
  touch(Sparse + 4096L * MiB - 1, 1);
  free(Sparse);
  REQUIRE(pageFaults() - Before < 2000);

  // Each round has the addresses of the last, and uses another part of them.
#pragma nounroll
  for (long I = 0; I < 3000; ++I) {
    // EXPECT: accesses.min == accesses.max == 3
    char *Scratch = malloc(MiB);
    touch(Scratch + I * 4001 % MiB, 2);
    touch(Scratch, 1);
    free(Scratch);
  }

  char *Text = NULL;
#pragma nounroll
  for (long Size = 0; Size < 2 * MiB; Size += 64) {
    // EXPECT: allocations == 32768, accesses.min == accesses.max == 8
    Text = realloc(Text, Size + 64);
    keep(memset(Text + Size, 'x', 64));
  }
}
