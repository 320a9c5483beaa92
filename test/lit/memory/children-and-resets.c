// A child's blocks may hang from inherited ones. After a reset they may hang from
// forgotten ones, so nothing can be called lost.
// RUN: %scratch && heap-clang -O2 -fheap-profile %s -o app
// RUN: ./app && %check-profile %s *.heapraw && rm *.heapraw
// RUN: ./app reset && %check-profile --prefix=RESET %s *.heapraw
// TOTALS: len(processes) == 2, lost_bytes == 33, mapped_bytes == 3 * 4096
// RESET-TOTALS: lost_bytes is None, pinned_bytes is None, mapped_bytes == 0

#include "Inputs/memory.h"
#include <heapprof/heapprof.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static void **volatile Root;

static NOINLINE void map(size_t Size) {
  keep(mmap(0, Size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
}

int main(int Count, char **Arguments) {
  Root = calloc(1, 64);
  map(4096);
  free(fill(malloc(100000), 100000));
  if (Count > 1) {
    heapprof_reset();
    *Root = malloc(1);
  } else if (fork() == 0) {
    keep(calloc(1, 33)); // EXPECT: lost_bytes == 33
    *Root = calloc(1, 20000);              // EXPECT: reachable_bytes == 20000
    map(8192);
  } else {
    wait(NULL);
  }
}
