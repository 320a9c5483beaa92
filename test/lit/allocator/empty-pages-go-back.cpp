// RUN: %cxx %allocator %s -o %t
// RUN: for Case in in-order shuffled survivors owner-idle owner-ended; do %t $Case || exit 1; done
// RUN: env HEAPPROF_HINTS=stats %t shuffled

// Nothing is allocated between the last free and the verdict.

#include "FrozenClock.h"
#include "Testing.h"
#include <random>
#include <thread>

int main(int, char **Arguments) {
  const std::string Case = Arguments[1];
  Blocks Doomed, Survivors;
  const auto Make = [&] { Doomed = allocateMany(Short, 40 * MiB); };
  Case == "owner-ended" ? std::thread(Make).join() : Make();
  if (Case == "survivors")
    for (size_t I = 0; I < Doomed.size(); I += Doomed.size() / 40)
      Survivors.push_back(std::exchange(Doomed[I], nullptr));
  if (Case == "shuffled")
    std::ranges::shuffle(Doomed, std::mt19937(1));

  const std::set<uintptr_t> Pages = rangesOf(Doomed);
  EXPECT(residentBytes(Pages) > 39 * MiB);
  Case == "owner-idle" ? std::thread(freeAll, Doomed).join() : freeAll(Doomed);
  // A slab that is kept holds a whole page, even if that is larger.
  const size_t Unit = std::max(Slab, Page);
  EXPECT(residentBytes(Pages) < 4 * MiB / Slab * Unit);
  malloc_trim(0);
  EXPECT(residentBytes(Pages) <= Survivors.size() * Unit);
  for (void *Block : Survivors)
    EXPECT(isIntact(Block));

  // Any other hint and size then draws on the same slabs.
  EXPECT(share(allocateMany(Hot, MiB, 200), Doomed, Slab));
}
