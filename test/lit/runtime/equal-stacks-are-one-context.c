// RUN: %scratch
// RUN: heap-clang -O3 -fheap-profile -pthread %s -o app && ./app && ./app
// RUN: %check-profile %s *.heapraw

#include "../Inputs/support.h"
#include <pthread.h>

static NOINLINE void *wrapper(size_t Size) { return malloc(Size); }

static void *work(void *Unused) {
  free(keep(malloc(1))); // EXPECT: allocations == 2 * 3
  return NULL;
}

int main(int Argc, char **Argv) {
#pragma unroll
  for (int I = 0; I < 4; ++I)
    free(keep(malloc(2))); // EXPECT: allocations == 2 * 4, overlapped is None

  // Different callers, and different branches, stay apart.
  keep(wrapper(3)); // EXPECT: size.max == 3, functions[:2] == ["wrapper", "main"]
  keep(wrapper(4)); // EXPECT: size.max == 4
  for (int I = 0; I < OPAQUE(5); ++I) {
    void *Block;
    if (OPAQUE(I) % 2)
      Block = malloc(5); // EXPECT: allocations == 2 * 2
    else
      Block = malloc(6); // EXPECT: allocations == 2 * 3
    free(keep(Block));
  }

  pthread_t Threads[3];
  for (int I = 0; I < 3; ++I)
    pthread_create(&Threads[I], NULL, work, NULL);
  for (int I = 0; I < 3; ++I)
    pthread_join(Threads[I], NULL);
}
