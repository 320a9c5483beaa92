// Locking all memory does not try to fill the shadow, whether or not it is allowed.
// RUN: %scratch
// RUN: heap-clang -O1 -fheap-profile %s -o app && (ulimit -t 20; ./app)
// RUN: %check-profile %s *.heapraw

#include "../Inputs/support.h"
#include <sys/mman.h>

int main(void) {
  mlockall(MCL_CURRENT | MCL_FUTURE);
  for (int I = 0; I < OPAQUE(3); ++I) {
    char *Block = malloc(4 << 20); // EXPECT: accesses.min == 5, accesses.max == 5
    touch(Block + (2 << 20), 5);
    free(Block);
  }
}
