// RUN: %scratch
// RUN: heap-clang -O1 -fheap-profile %s -o app && ./app
// RUN: %check-profile %s heapprof.*.heapraw
// RUN: %check-profile --prefix=CHILD %s child.heapraw

#include "../Inputs/support.h"
#include <heapprof/heapprof.h>
#include <sys/wait.h>
#include <unistd.h>

// TOTALS: len(processes) == 2, allocations == 3, bytes == 1110, peak_bytes == 1100
// CHILD-TOTALS: allocations == 1, leaked_bytes == 10, peak_bytes == 10
int main(void) {
  // EXPECT: allocations == 1, accesses.total == 100000 + 3 + 1, leaked_objects == 1
  // CHILD-EXPECT: allocations == 0, accesses.total == 3, leaked_objects == 0
  void *Kept = touch(malloc(100), 100000);
  // EXPECT: allocations == 1, accesses.total == 5 + 7, leaked_objects == 0
  void *Freed = touch(malloc(1000), 5);

  if (fork() == 0) {
    touch(Kept, 3);
    free(touch(Freed, 7));
    touch(malloc(10), 2); // EXPECT: allocations == 1, accesses.total == 2
    exit(heapprof_dump("child.heapraw"));
  }
  int Status;
  REQUIRE(wait(&Status) > 0 && Status == 0);
  touch(Kept, 1);
  free(Freed);
}
