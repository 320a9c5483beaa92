// RUN: %cxx %allocator %s -o %t
// RUN: %t

#include "Testing.h"

#include <latch>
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
  std::latch AllHaveHeaps(32);
  std::vector<std::jthread> Peak;
  for (int Index = 0; Index != 32; ++Index)
    Peak.emplace_back([&] {
      std::free(allocate(Cold));
      AllHaveHeaps.arrive_and_wait();
    });
  Peak.clear();

  std::set<uintptr_t> Used;
  for (int Round = 0; Round != 100; ++Round)
    Used.merge(runThread());
  EXPECT(Used.size() == KiB / 16);

  // The heap has kept them for the next thread.
  EXPECT(!Used.contains(*rangesOf({allocate(Cold)}, Slab).begin()));
  malloc_trim(0);
  EXPECT(residentBytes(Used, Slab) == 0);
}
