// RUN: %cxx %allocator %s -o %t
// RUN: %t freed-later && %t freed-before-exit
// RUN: %on-jemalloc %t freed-later && %on-jemalloc %t freed-before-exit

#include "FrozenClock.h"
#include "Testing.h"

#include <latch>
#include <thread>

int main(int, char **Arguments) {
  const bool OwnerWaits = Arguments[1] == std::string("freed-before-exit");
  Blocks Made;
  void *Survivor = nullptr;
  std::latch IsMade(1), IsFreed(OwnerWaits);
  std::thread Owner([&] {
    Made = allocateMany(Short, 40 * MiB);
    Survivor = allocate(Short);
    IsMade.count_down();
    IsFreed.wait();
  });
  OwnerWaits ? IsMade.wait() : Owner.join();

  const std::set<uintptr_t> Pages = rangesOf(Made);
  freeAll(Made);
  if (OwnerWaits) {
    IsFreed.count_down();
    Owner.join();
  }
  EXPECT(residentBytes(Pages) < 2 * MiB);
  EXPECT(isIntact(Survivor));
}
