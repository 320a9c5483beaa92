// With everything sampled the figures are exact, which puts the table of samples
// to the test: its neighbours come and go while a block is in use.
//
// RUN: %scratch && heap-clang -O2 -fheap-profile=sampled %s -o app -pthread
// RUN: env HEAPPROF_OPTIONS=%{everything}:quiet ./app
// RUN: %check-profile %s parent
// RUN: %check-profile %s --prefix=CHILD child

#include "../Inputs/support.h"
#include <heapprof/heapprof.h>
#include <malloc.h>
#include <pthread.h>
#include <stdint.h>
#include <sys/wait.h>
#include <unistd.h>

enum { Threads = 48, Rounds = 2000 };

static char *Shared;

static void *work(void *Unused) {
  for (int I = 0; I < Rounds; ++I) {
    // EXPECT: allocations == 96000, accesses.total == 3 * 96000, leaked_objects == 0
    char *Old = touch(keep(malloc(24)), 3);
    // EXPECT: allocations == 96000, accesses.total == 2 * 96000, leaked_objects == 0
    char *New = keep(realloc(Old, 9000));
    touch(New + 8999, 2);
    touch(Shared + I, 1);
    free(New);
  }
  return Unused;
}

int main(void) {
  // EXPECT: accesses.total == 96000, standard_errors.accesses == 0
  // CHILD-EXPECT: allocations == 0, accesses.total == 7
  Shared = keep(malloc(1 << 20));
  pthread_t All[Threads];
  for (int I = 0; I < Threads; ++I)
    pthread_create(&All[I], 0, work, 0);
  for (int I = 0; I < 5; ++I)
    REQUIRE(heapprof_dump("meanwhile") == 0);
  if (fork() == 0) {
    touch(Shared, 7);
    free(keep(malloc(50))); // CHILD-EXPECT: allocations == 1
    _Exit(heapprof_dump("child"));
  }
  int Status = 1;
  wait(&Status);
  REQUIRE(Status == 0);
  for (int I = 0; I < Threads; ++I)
    pthread_join(All[I], 0);

  // A block keeps its counts through a failed realloc, and gains its slack.
  char *Kept = touch(keep(malloc(17)), 4); // EXPECT: accesses.total == 4 + 5
  REQUIRE(!keep(realloc(Kept, OPAQUE(SIZE_MAX / 2))));
  touch(Kept + malloc_usable_size(Kept) - 1, 5);
  return heapprof_dump("parent");
}
