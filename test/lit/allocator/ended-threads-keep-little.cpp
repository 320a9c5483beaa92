// RUN: %cxx %allocator %s -o %t
// RUN: %t

#include "Testing.h"

#include <thread>

/// Returns the slabs of a thread that used one of each size, and left nothing.
static std::set<uintptr_t> runThread() {
  Blocks Made;
  std::thread([&] {
    for (size_t Size = 16; Size <= KiB; Size += 16)
      Made.push_back(allocate(Hot, Size));
    freeAll(Made);
  }).join();
  return rangesOf(Made, Slab);
}

int main() {
  std::set<uintptr_t> Used;
  for (int Round = 0; Round != 100; ++Round)
    Used.merge(runThread());
  EXPECT(Used.size() == KiB / 16);

  // The heap has kept them for the next thread.
  EXPECT(residentBytes(Used, Slab) != 0);
  malloc_trim(0);
  EXPECT(residentBytes(Used, Slab) == 0);
}
