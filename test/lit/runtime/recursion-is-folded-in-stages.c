// Nearly every allocation of the ways has a new stack, and a new order of calls.
// RUN: %scratch && heap-clang -O1 -fheap-profile -I%root/bench/programs %s -o app
// RUN: env HEAPPROF_OPTIONS=output=few.heapraw:fold_after=100 ./app
// RUN: %check-profile %s few.heapraw
// RUN: clang -O1 -g -fno-optimize-sibling-calls -I%root/bench/programs %s -o plain
// RUN: env HEAPPROF_OPTIONS=fold_after=100 profdata-heap record -o plain.heapraw -- ./plain
// RUN: %check-profile %s plain.heapraw
// TOTALS: kinds == ["recursion_shortened"]
//
// With room for all of them, none is folded.
// RUN: env HEAPPROF_OPTIONS=output=all.heapraw:fold_after=100000 ./app
// RUN: %check-profile --prefix=ALL %s all.heapraw
// ALL-TOTALS: not any(c.recursion_folded for c in contexts), len(contexts) > 3000, kinds == []

#include "stacks.h"

static void *volatile Kept;
static unsigned Seed = 1;
static void (*volatile Ways[12])(int);

// An object's size tells which way allocated it.
#define STEP(N)                                                                \
  APART void way##N(int Depth) {                                               \
    Seed = Seed * 1664525 + 1013904223;                                        \
    if (Depth != 0)                                                            \
      Ways[(Seed >> 20) % 12](Depth - 1);                                      \
    else                                                                       \
      free(Kept = malloc(N + 1));                                              \
    Kept = NULL;                                                               \
  }
#define EACH(F) F(0) F(1) F(2) F(3) F(4) F(5) F(6) F(7) F(8) F(9) F(10) F(11)
#define NAME(N) way##N,
EACH(STEP)
static void (*volatile Ways[12])(int) = {EACH(NAME)};

APART void wander(unsigned From, int Times) {
  Seed = From;
  for (volatile int Time = 0; Time < Times; ++Time)
    way0(30);
}

APART void visit(int Round) {
  // The first stack stays whole when it comes back at the end.
  // EXPECT: allocations == 2, not recursion_folded, functions.count("way0") > 1
  wander(7, 1);
  if (Round != 0)
    return;

  // EXPECT-ALL: sum(c.allocations for c in contexts) == 3000, 700 <= len(contexts) < 800
  // EXPECT-ALL: sum(not c.recursion_folded for c in contexts) == 99
  // EXPECT-ALL: {1, 2, 4, 8, 13, 31} <= {sum("way" in f for f in c.functions) for c in contexts}
  // EXPECT-EACH: functions[0] == f"way{size.min - 1}", size.min == size.max
  // EXPECT-EACH: recursion_folded == (sum("way" in f for f in functions) != 31)
  // EXPECT-EACH: functions[functions.index("wander"):][:3] == ["wander", "visit", "main"]
  wander(1, 3000);

  // Stacks without recursion stay whole and distinct, however late they come.
  // EXPECT-ALL: len(contexts) == 1000
  // EXPECT-EACH: allocations == 1, not recursion_folded, functions.index("visit") == 7
  level3();
  Kept = NULL;
}

int main(void) {
  for (volatile int Round = 0; Round < 2; ++Round)
    visit(Round);
}
