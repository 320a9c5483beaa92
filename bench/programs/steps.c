// usage: steps update|allocation COUNT
// Repeats one step, so that the instructions of two runs can be subtracted.
#include <stdlib.h>

static volatile int Depth = 15;

__attribute__((noinline)) static void allocate(int Left, long Count) {
  if (Left > 0) {
    allocate(Left - 1, Count);
    __asm__ volatile("");
    return;
  }
  for (long I = 0; I < Count; ++I) {
    void *volatile Block = malloc(40);
    free(Block);
  }
}

static void update(long Count) {
  volatile long *Word = malloc(sizeof *Word);
#pragma clang loop unroll(disable)
  for (long I = 0; I < Count; ++I) {
    *Word = I;
    // No count may stay pending past this.
    __asm__ volatile("");
  }
}

int main(int Argc, char **Argv) {
  if (Argc != 3)
    return 2;
  const long Count = strtol(Argv[2], NULL, 10);
  if (Argv[1][0] == 'u')
    update(Count);
  else
    allocate(Depth, Count);
}
