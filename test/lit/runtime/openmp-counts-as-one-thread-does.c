// RUN: %scratch
// RUN: for mode in "" -fheap-profile-update=atomic -fheap-profile=detail; do \
// RUN:   heap-clang -O2 -fopenmp -fheap-profile $mode %s -o app && \
// RUN:   for threads in 1 16 32; do rm -f *.heapraw; \
// RUN:     OMP_NUM_THREADS=$threads ./app && %check-profile %s *.heapraw || exit 1; done; done

#include "../Inputs/support.h"

enum { Rows = 96, Columns = 16000, Sweeps = 40 };

static NOINLINE unsigned char checksum(const unsigned char *Row, int Size) {
  unsigned char Sum = 0;
  for (int I = 0; I < Size; ++I)
    Sum += Row[I];
  return Sum;
}

int main(void) {
  // EXPECT: accesses.total == 96 * 16000 * 40 * 8, hotness == "hot"
  unsigned char *Image = calloc(Rows, Columns);
  // EXPECT: accesses.total == 96 * 16000 * 5, hotness == "warm"
  unsigned char *Mask = calloc(Rows, Columns);
  for (int Sweep = 0; Sweep < Sweeps; ++Sweep) {
#pragma omp parallel for schedule(dynamic)
    for (int Row = 0; Row < Rows; ++Row) {
      // EXPECT-ALL: sum(c.accesses.total for c in contexts) == 96 * 40 * 9
      volatile unsigned char *Sums = malloc(9);
      for (int Pass = 0; Pass < 8; ++Pass)
        Sums[Pass] = checksum(keep(Image + Row * Columns), OPAQUE(Columns));
      Sums[8] = Sweep % 8 == 0 ? checksum(Mask + Row * Columns, OPAQUE(Columns)) : 0;
      free((void *)Sums);
    }
  }
}
