// An argument decides which of two allocations is the hot one.
#include <stdlib.h>

enum { Count = 50000 };
static volatile long *First[Count], *Second[Count];

int main(int Argc, char **Argv) {
  for (int I = 0; I < Count; ++I) {
    First[I] = calloc(1, 64);
    Second[I] = calloc(1, 64);
  }
  volatile long **Hot = Argc > 1 ? Second : First;
  for (int Round = 0; Round < 600; ++Round)
    for (int I = 0; I < Count; ++I)
      *Hot[I] += Round;
}
