// A child passes over the inherited objects that it has not used. The use may
// be far from where an object begins.
// RUN: %scratch
// RUN: heap-clang -O1 -fheap-profile %s -o app && ./app
// RUN: %check-profile %s child.heapraw
// RUN: heap-clang -O1 -fheap-profile=detail %s -o app && rm child.heapraw && ./app
// RUN: %check-profile %s child.heapraw

#include "../Inputs/support.h"
#include <heapprof/heapprof.h>
#include <sys/wait.h>
#include <unistd.h>

// TOTALS: allocations == 0, accesses == 3 + 5 + 70000
int main(void) {
  enum { Small = 20000, Large = 5 << 20, Huge = 300 << 20 };
  char *A = touch(malloc(Small), 1); // EXPECT: accesses.total == 3
  char *B = touch(malloc(Large), 1); // EXPECT: accesses.total == 5
  char *C = touch(malloc(Huge), 1);  // EXPECT: accesses.total == 70000
  touch(malloc(Large), 1);

  if (fork() == 0) {
    touch(A + Small - 1, 3);
    touch(B + Large - 1, 5);
    touch(C + Huge - 1, 70000);
    exit(heapprof_dump("child.heapraw"));
  }
  int Status;
  REQUIRE(wait(&Status) > 0 && Status == 0);
}
