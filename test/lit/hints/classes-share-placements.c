// RUN: %scratch
// RUN: heap-clang -O2 -fheap-profile %s -o train && %train
// RUN: heap-clang -O2 -fheap-profile-use=app.heapdata %s -o app
// RUN: %spy ./app | FileCheck --match-full-lines %s

#include "Inputs/classes.h"

int main(void) {
  HOT(malloc(101));  // CHECK: 101: hot long-lived;
  COLD(malloc(102)); // CHECK-NEXT: 102: cold long-lived;
  free(HOT(malloc(103))); // CHECK-NEXT: 103: hot short-lived;
  BRIEF(malloc(104));     // CHECK-NEXT: 104: short-lived;
  TIMES(2000) {
    BRIEF(malloc(105)); // CHECK-NEXT: 105: short-lived;
  }

  // This one lives for nearly a quarter of the run.
  void *Medium = COLD(malloc(106)); // CHECK-NEXT: 106: medium-lived;
  extendRun(4);
  free(Medium);
  // Blocks of very different sizes still follow their class.
  void *Steps[2];
#pragma nounroll
  for (int I = 0; I < OPAQUE(2); ++I)
    Steps[I] = touch(malloc(I == 0 ? 108 : 1 << 16), 1 << 17);
  COLD(malloc(107)); // CHECK-NEXT: 107: cold long-lived;
  extendRun(3);
  free(Steps[0]); // CHECK-NEXT: 108: {{(hot )?}}long-lived;
  free(Steps[1]);
}
