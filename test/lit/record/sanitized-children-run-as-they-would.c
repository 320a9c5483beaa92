// The shell that is recorded is the host's.
// UNSUPPORTED: emulated
// The preloaded runtime stays idle in such a child, and so do its interceptors.
// RUN: %scratch && gcc -fsanitize=address %s -o child
// RUN: env ASAN_OPTIONS=verify_asan_link_order=0:detect_leaks=0 \
// RUN:   profdata-heap record -- sh -c ./child 2>&1 | FileCheck %s
// CHECK: a sanitizer replaces malloc in this program, so it is not profiled
// CHECK: joined

#include "../Inputs/support.h"
#include <pthread.h>

static void *allocate(void *Unused) {
  free(keep(malloc(8)));
  return Unused;
}

int main(void) {
  for (int Round = 0; Round < 2; ++Round) {
    pthread_t Thread;
    REQUIRE(pthread_create(&Thread, NULL, allocate, NULL) == 0);
    pthread_join(Thread, NULL);
  }
  puts("joined");
}
