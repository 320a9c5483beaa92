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
  return residentBytes(Pages) < 2 * MiB;
}

int main() {
  EXPECT(wentBack(runPhase()));
  for (int Round = 0; Round != 3; ++Round)
    EXPECT(!wentBack(runPhase()));
  Seconds = Seconds + 1;
  EXPECT(wentBack(runPhase()));

  if (isOnJemalloc())
    return 0;

  // After the pause, work in any class makes up for a release that had to wait.
  const std::set<uintptr_t> Kept = runPhase();
  EXPECT(!wentBack(Kept));
  Seconds = Seconds + 10;
  allocateMany(Unhinted, 20 * MiB);
  EXPECT(wentBack(Kept));
}
