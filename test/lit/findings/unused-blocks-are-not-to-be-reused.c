// RUN: %scratch && heap-clang -O1 -fheap-profile %s -o app
// RUN: %{check} %s ./app

#include "../Inputs/support.h"

static NOINLINE void halfIdle(int Uses) {
  free(touch(malloc(16), Uses)); // FINDING: churn: 10,000 short-lived
}

int main(void) {
  void *Last = NULL;
  for (int I = 0; I < 5000; ++I) {
    free(keep(malloc(4096))); // FINDING: unused: Remove the allocation
    free(keep(malloc(8))); // FINDING: unused: in 5,000 unused allocations
    void *Next = keep(malloc(8)); // FINDING: unused: 39.1 KiB has no counted access
    free(Last);
    Last = Next;
    free(touch(malloc(8), 1)); // FINDING: never-overlapping
    halfIdle(0);
    halfIdle(1);
  }
  free(Last);
}
