// The stacks from before a fork or a reset do not weigh on the file. One that is used
// again lies in the middle of the old tree, and must come out whole.
// RUN: %scratch && heap-clang -O2 -g -fheap-profile -I%root/bench/programs %s -o app
// RUN: ./app && find . -name '*.heapraw' -size -16k > small && count 1 < small
// RUN: profdata-heap show --findings=0 --full-stacks @small | FileCheck %s
// RUN: rm *.heapraw && ./app reset && find . -name '*.heapraw' -size -16k | count 1
// RUN: profdata-heap show --findings=0 --full-stacks *.heapraw | FileCheck %s

// CHECK:      level0
// CHECK-NEXT: from level1Way7
// CHECK-NEXT: from step
// CHECK-NEXT: from main

#include "stacks.h"
#include <heapprof/heapprof.h>
#include <sys/wait.h>
#include <unistd.h>

APART void step(int Number) {
  if (Number == 0)
    level4();
  else if (Number == 2)
    level3();
  else
    level1Way7();
  Seen = NULL;
}

int main(int Count, char **Arguments) {
  for (volatile int Number = 0; Number < 4; ++Number) {
    if (Number == 3 && Count > 1)
      heapprof_reset();
    else if (Number == 3 && fork() != 0)
      return wait(NULL) < 0;
    step(Number);
  }
}
