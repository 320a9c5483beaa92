// usage: steps update|allocation
// Repeats one step, with a call of `mark` before each, for a trace to count by.
#include <stdlib.h>

enum { Count = 1000 };
static volatile int Depth = 15;

// No count can stay pending past this.
__attribute__((noinline)) static void mark(void) { __asm__ volatile(""); }

__attribute__((noinline)) static void allocate(int Left) {
  if (Left > 0) {
    allocate(Left - 1);
    __asm__ volatile("");
    return;
  }
  for (long I = 0; I < Count; ++I) {
    mark();
    void *volatile Block = malloc(40);
    free(Block);
  }
}

static void update(void) {
  volatile long *Word = malloc(sizeof *Word);
#pragma clang loop unroll(disable)
  for (long I = 0; I < Count; ++I) {
    mark();
    *Word = I;
  }
}

int main(int Argc, char **Argv) {
  if (Argc != 2)
    return 2;
  if (Argv[1][0] == 'u')
    update();
  else
    allocate(Depth);
}
