// Two objects that live for the same share of the run are placed apart if only
// one of them stays until the program shuts down.
//
// RUN: %scratch
// RUN: heap-clang -O2 -fheap-profile %s -o train && %train
// RUN: heap-clang -O2 -fheap-profile-use=app.heapdata %s -o app
// RUN: %spy ./app | FileCheck --match-full-lines %s

#include "Inputs/classes.h"
#include <unistd.h>

static long microseconds(void) {
  struct timespec Time;
  clock_gettime(CLOCK_MONOTONIC, &Time);
  return Time.tv_sec * 1000000 + Time.tv_nsec / 1000;
}

int main(void) {
  void *Early = COLD(malloc(101)); // CHECK: 101: medium-lived;
  const long Start = microseconds();
  // A stall as long as a third would change the classes, so that is not short.
  usleep(30000);
  extendRun(12);
  const long Third = microseconds() - Start;
  free(Early);
  usleep(Third);
  void *Late = COLD(malloc(102)); // CHECK-NEXT: 102: lasting;
  usleep(Third);
  free(Late);
}
