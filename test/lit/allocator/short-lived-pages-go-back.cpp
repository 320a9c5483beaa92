// RUN: %cxx %allocator %s -o %t
// RUN: %t in-order && %t shuffled && %t survivors && %t large && %t medium
// RUN: %t few-of-many && %t after-churn && %t trim
// RUN: env HEAPPROF_HINTS=stats %t shuffled
// RUN: for Case in in-order shuffled survivors large medium after-churn trim; \
// RUN:   do %on-jemalloc %t $Case || exit 1; done

// Nothing is allocated between the last free and the verdict.

#include "FrozenClock.h"
#include "Testing.h"

#include <malloc.h>
#include <random>
#include <thread>

int main(int, char **Arguments) {
  const std::string Case = Arguments[1];
  const Placement Hint = Case == "medium" ? Medium : Short;
  const bool IsLarge = Case == "large" || Case == "few-of-many";
  const size_t Size = IsLarge ? 2 * MiB : 48;

  Blocks Survivors;
  if (Case == "few-of-many")
    Survivors = allocateMany(Hint, MiB);
  Blocks Doomed = allocateMany(Hint, 40 * MiB, Size);
  if (Case == "survivors")
    for (size_t I = 0; I < Doomed.size(); I += Doomed.size() / 7)
      Survivors.push_back(std::exchange(Doomed[I], nullptr));
  if (Case == "shuffled")
    std::ranges::shuffle(Doomed, std::mt19937(1));
  if (Case == "after-churn")
    for (void *&Block : Doomed)
      std::free(std::exchange(Block, allocate(Hint)));

  const size_t Unit = IsLarge ? MiB : Page;
  const std::set<uintptr_t> Ranges = rangesOf(Doomed, Unit);
  EXPECT(residentBytes(Ranges, Unit) > 16 * MiB);
  if (Case == "trim") {
    // An idle owner does not notice what other threads free.
    std::thread([&] { freeAll(Doomed); }).join();
    malloc_trim(0);
  } else {
    freeAll(Doomed);
  }
  EXPECT(residentBytes(Ranges, Unit) < 2 * MiB);
  for (void *Block : Survivors)
    EXPECT(isIntact(Block));
}
