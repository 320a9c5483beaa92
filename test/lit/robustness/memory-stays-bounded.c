// The figures of memory would be those of the emulator.
// UNSUPPORTED: emulated
// Ended threads, dumps, resets and unloaded libraries leave nothing behind.
// RUN: %scratch
// RUN: heap-clang -O1 -fheap-profile -fPIC -shared -x c /dev/null -o libempty.so
// RUN: heap-clang -O1 -fheap-profile %s -o app
// RUN: env HEAPPROF_OPTIONS=quiet ./app
// RUN: %check-profile %s *.heapraw

#include "../Inputs/support.h"
#include <dlfcn.h>
#include <heapprof/heapprof.h>
#include <pthread.h>

static void *work(void *Unused) {
  free(touch(malloc(100), 1)); // EXPECT: allocations == 3000, accesses.total == 3000
  return NULL;
}

static long pagesAfterRound(void) {
  heapprof_reset();
  for (int I = 0; I < OPAQUE(3000); ++I) {
    pthread_t Thread;
    REQUIRE(pthread_create(&Thread, NULL, work, NULL) == 0);
    pthread_join(Thread, NULL);
    if (I % 20 == 0) {
      dlclose(dlopen("./libempty.so", RTLD_NOW));
      REQUIRE(heapprof_dump("/dev/null") == 0);
    }
  }
  long Pages;
  FILE *Status = fopen("/proc/self/statm", "r");
  REQUIRE(fscanf(Status, "%*d %ld", &Pages) == 1);
  fclose(Status);
  return Pages;
}

int main(void) {
  long Pages[2];
  for (int Round = 0; Round < OPAQUE(2); ++Round)
    Pages[Round] = pagesAfterRound();
  REQUIRE(Pages[1] - Pages[0] < 64);
}
