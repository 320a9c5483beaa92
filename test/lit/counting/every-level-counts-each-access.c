// RUN: %scratch
// RUN: heap-clang -O0 -fheap-profile %s && %{run}
// RUN: heap-clang -O1 -fheap-profile %s && %{run}
// RUN: heap-clang -O2 -fheap-profile %s && %{run}
// RUN: heap-clang -O3 -fheap-profile %s && %{run}
// RUN: heap-clang -Os -fheap-profile %s && %{run}
// RUN: heap-clang -O3 %native -fheap-profile %s && %{run}
// RUN: heap-clang -O2 -fheap-profile -fheap-profile-update=atomic %s && %{run}

#include "Inputs/opaque.h"
#include <stdlib.h>

NOINLINE void fill(int *To, int Length) {
  for (int I = 0; I < Length; ++I)
    To[I] = (I * 7) % Length;
}

NOINLINE int gather(const int *Table, const int *Order, int Length) {
  int Sum = 0;
  for (int I = 0; I < Length; ++I)
    Sum += Table[Order[I]];
  return Sum;
}

NOINLINE void copyOdd(int *restrict To, const int *From, int Length) {
  for (int I = 0; I < Length; ++I)
    if (From[I] % 2)
      To[I] = I;
}

NOINLINE void triangle(volatile int *Cells, int Rows) {
  for (int Row = 0; Row < Rows; ++Row)
    for (int Column = 0; Column <= Row; ++Column)
      Cells[Column] = Row;
}

__attribute__((optnone, noinline)) void unoptimized(int *Cell) { ++*Cell; }

int main(void) {
  const int N = OPAQUE(1002);

  int *Table = OPAQUE(calloc(N, sizeof(int))); // EXPECT: accesses.total == 1002
  // EXPECT: accesses.total == 3 * 1002
  int *Order = OPAQUE(malloc(N * sizeof(int)));
  int *Odd = OPAQUE(malloc(N * sizeof(int))); // EXPECT: accesses.total == 501
  fill(Order, N);
  OPAQUE(gather(Table, Order, N));
  copyOdd(Odd, Order, N);

  int *Cells = OPAQUE(malloc(4000)); // EXPECT: accesses.total == 500500
  triangle(Cells, OPAQUE(1000));

  int *Unused = OPAQUE(malloc(4)); // EXPECT: accesses.total == 0
  fill(Unused, OPAQUE(0));

  int *Cell = OPAQUE(calloc(1, sizeof(int))); // EXPECT: accesses.total == 2
  unoptimized(Cell);

  int *Atomic = OPAQUE(malloc(4)); // EXPECT: accesses.total == 4
  int Old = 0;
  __atomic_store_n(Atomic, 1, __ATOMIC_RELEASE);
  __atomic_fetch_add(Atomic, 1, __ATOMIC_SEQ_CST);
  __atomic_compare_exchange_n(Atomic, &Old, 5, 0, __ATOMIC_SEQ_CST,
                              __ATOMIC_SEQ_CST);
  return __atomic_load_n(Atomic, __ATOMIC_ACQUIRE) != 2;
}
