// The program behind the profiles in this folder. They match its calls by line
// and column, so it must stay as it is.

#include <stdlib.h>

void *volatile Sink;

static inline __attribute__((always_inline)) void *make(size_t Size) {
  return malloc(Size);
}

__attribute__((noinline)) static void descend(int Depth) {
  if (Depth == 0)
    Sink = malloc(7);
  else
    descend(Depth - 1);
  Sink = Sink;
}

int main(void) {
  volatile long *Counter = make(8);
  volatile char *Archive = make(65536);
  Archive[0] = 1;
  for (long I = 0; I < 1000000; ++I)
    *Counter = I;
#pragma nounroll
  for (size_t Size = 10; Size <= 100; Size += 10) {
    volatile char *Scratch = malloc(Size);
    Scratch[0] = 1;
    free((void *)Scratch);
  }
  descend(20);
  free((void *)Counter);
  free((void *)Archive);
  return 0;
}
