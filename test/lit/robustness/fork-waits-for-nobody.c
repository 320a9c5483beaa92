// One thread allocates while it holds a stream's lock, which another waits for
// while it holds the list of streams, which fork needs. Others keep the runtime's
// own locks busy, and the children go on to use what those guard.
// RUN: %scratch && export HEAPPROF_OPTIONS=quiet:output=out/:dump_interval_ms=5
// RUN: heap-clang -O2 -fheap-profile %s -o app && heap-clang -O2 -fheap-profile=detail %s -o detail
// RUN: clang -O2 -g -I%root/include %s -o plain
// RUN: for command in ./app ./detail "profdata-heap record ./plain"; do rm -rf out; \
// RUN:   timeout -s KILL 120 $command && %check-profile %s out || exit 1; done
// TOTALS: len(processes) == 101

#include "../Inputs/support.h"
#include <dlfcn.h>
#include <heapprof/heapprof.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

static void *readLines(void *File) {
  for (;;) {
    char *Line = NULL;
    size_t Size = 0;
    if (getline(&Line, &Size, File) < 0)
      rewind(File);
    free(Line);
  }
}

static void *flush(void *Unused) {
  for (;;) {
    fflush(NULL);
    usleep(100);
  }
}

static char Arena[256];

static NOINLINE void allocateAtDepth(int Depth) {
  if (Depth != 0)
    return allocateAtDepth(Depth - 1);
  free(keep(malloc(8)));
  heapprof_pool_alloc(Arena, 8);
}

// After dlclose, every stack is new again.
static void *meetNewStacks(void *Unused) {
  for (;; dlclose(dlopen(NULL, RTLD_NOW)))
    for (int Depth = 0; Depth < 30; ++Depth)
      allocateAtDepth(Depth);
}

int main(void) {
  FILE *File = tmpfile();
  for (int I = 0; I < 1000; ++I)
    fputs("a line of text\n", File);
  rewind(File);
  pthread_t Thread;
  pthread_create(&Thread, NULL, readLines, File);
  pthread_create(&Thread, NULL, flush, NULL);
  pthread_create(&Thread, NULL, meetNewStacks, NULL);
  for (int I = 0; I < 100; ++I) {
    if (fork() == 0) {
      allocateAtDepth(3);
      keep(malloc(4321)); // EXPECT: allocations == 100, leaked_objects == 100
      _exit(0);
    }
    int Status;
    REQUIRE(wait(&Status) > 0 && Status == 0);
  }
  _exit(0);
}
