// RUN: %cxx %allocator %s -o %t
// RUN: %t
// RUN: %on-jemalloc %t

#include "FrozenClock.h"
#include "Testing.h"

/// Returns the pages that it used.
static std::set<uintptr_t> runPhase() {
  const Blocks Phase = allocateMany(Short, 12 * MiB);
  std::set<uintptr_t> Pages = rangesOf(Phase);
  freeAll(Phase);
  return Pages;
}

static bool wentBack(const std::set<uintptr_t> &Pages) {
  return residentBytes(Pages) < 4 * MiB;
}

int main() {
  EXPECT(wentBack(runPhase()));
  for (int Round = 0; Round != 3; ++Round)
    EXPECT(!wentBack(runPhase()));

  // Once the program has gone without it for long, any emptied slab releases it.
  const std::set<uintptr_t> Kept = runPhase();
  Seconds = Seconds + 60;
  freeAll(allocateMany(Hot, 64 * KiB));
  EXPECT(wentBack(Kept));

  // Nothing is kept for bursts with idle times between them.
  for (int Burst = 0; Burst != 3; ++Burst) {
    malloc_trim(0);
    Seconds = Seconds + 2;
    malloc_trim(0); // This one has nothing to release.
    EXPECT(wentBack(runPhase()));
  }
}
