// Each copy allocates once, but the peak shows that they were live together.
// RUN: %scratch
// RUN: heap-clang -O2 -fheap-profile %s -o app && ./app
// RUN: %check-profile %s *.heapraw

#include "../Inputs/support.h"

int main(void) {
  void *Blocks[4];
#pragma unroll
  for (int I = 0; I < 4; ++I)
    Blocks[I] = keep(malloc(1000)); // EXPECT: lifetime_overlaps == 3, overlapped is True
  for (int I = 0; I < 4; ++I)
    free(Blocks[I]);
}
