// RUN: %cxx %allocator %s -o %t
// RUN: %t
// RUN: %on-jemalloc %t

#include "Testing.h"

#include <thread>

int main() {
  const Placement Hints[] = {Hot, Cold, Short, Unhinted};
  Blocks Left[4];
  // Each thread leaves pages that are mostly free, for the next ones to adopt.
  for (int Round = 0; Round != 400; ++Round)
    std::thread([&] {
      for (int I : {Round % 4, (Round + Round / 4) % 4})
        Left[I].push_back(allocate(Hints[I]));
    }).join();
  for (int I = 0; I != 4; ++I)
    for (void *Block : allocateMany(Hints[I], MiB))
      Left[I].push_back(Block);

  for (int I = 0; I != 4; ++I) {
    for (int J = 0; J != I; ++J)
      EXPECT(!share(Left[I], Left[J], Page));
    EXPECT(I == 3 || rangesOf(Left[I], Slab).size() < MiB / Slab + 4);
    EXPECT(std::ranges::all_of(Left[I], [](void *B) { return isIntact(B); }));
  }
}
