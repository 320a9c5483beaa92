// The runtime recognizes a stack that it has often seen without walking it.
// These stacks all reach malloc with the same stack pointer.

// RUN: %scratch && heap-clang -O1 -fheap-profile %s -o app -pthread && ./app
// RUN: %check-profile %s *.heapraw

#include <alloca.h>
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>

#define APART __attribute__((noinline)) static

enum { Rounds = 3000 };
void *volatile Seen;

APART void leaf(void) { free(Seen = malloc(8)); }

APART void shared(int Depth) {
  Depth ? shared(Depth - 1) : leaf();
  Seen = 0;
}

// Goes down to a fixed address. What it skips keeps the frames of earlier calls.
APART void reach(uintptr_t Floor) {
  Seen = alloca((uintptr_t)__builtin_frame_address(0) - Floor);
  leaf();
}

APART void detour(uintptr_t Floor) {
  char Padding[512];
  Seen = Padding;
  reach(Floor); // EXPECT: allocations == 3000
  Seen = 0;
}

APART void *runThread(void *Which) {
  for (int I = 0; I < Rounds; ++I)
    if (Which)
      leaf(); // EXPECT: allocations == 6000
    else
      shared(0); // EXPECT: allocations == 3000
  return 0;
}

int main(void) {
  for (int I = 0; I < Rounds; ++I) {
    shared(9); // EXPECT: allocations == 3000
    shared(9); // EXPECT: allocations == 3000
    shared(9); // EXPECT: allocations == 3000
    shared(9); // EXPECT: allocations == 3000
    shared(9); // EXPECT: allocations == 3000
    shared(9); // EXPECT: allocations == 3000
  }

  volatile uintptr_t Floor = (uintptr_t)__builtin_frame_address(0) - 4096;
  for (volatile int I = 0; I < 2 * Rounds; ++I)
    if (I < Rounds)
      detour(Floor);
    else
      reach(Floor); // EXPECT: allocations == 3000

  for (volatile long Index = 0; Index < 3; ++Index) {
    pthread_t Thread;
    pthread_create(&Thread, 0, runThread, (void *)Index);
    pthread_join(Thread, 0);
  }
}
