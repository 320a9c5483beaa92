// RUN: %scratch && %{cc} -w -O2 %large-model %s && %{run}

#include <stdlib.h>

// Each word gets other steps.
#define ONE(N) *(volatile long *)(P + 32 * (N)), P[32 * (N) + (N) % 8], P[32 * (N) + (N) / 8]
#define FOUR(N) ONE(N), ONE(N + 1), ONE(N + 2), ONE(N + 3)

__attribute__((noinline)) void readAll(volatile char *P) {
  (void)(FOUR(0), FOUR(4), FOUR(12), FOUR(20), FOUR(28));
}

int main(void) {
  char *Block = malloc(1024); // EXPECT: accesses.total == 60000, detail.bytes_read == 200000
  for (int I = 0; I < 1000; ++I)
    readAll(Block);
  free(Block);
}
