// RUN: %cxx %jemalloc %s -o %t
// RUN: %t many-threads && %t no-caches && %t no-arenas
// RUN: (ulimit -v 500000 && %t no-memory)

#include "Testing.h"

#include <cerrno>
#include <latch>
#include <thread>

/// Creates arenas or caches until jemalloc refuses.
static std::vector<unsigned> exhaust(const char *Name) {
  std::vector<unsigned> Made;
  unsigned Index = 0;
  for (size_t Size = sizeof Index; !mallctl(Name, &Index, &Size, nullptr, 0);)
    Made.push_back(Index);
  return Made;
}

static size_t countSpareCaches() {
  const std::vector<unsigned> Made = exhaust("tcache.create");
  for (unsigned Index : Made)
    EXPECT(!mallctl("tcache.destroy", nullptr, nullptr, &Index, sizeof Index));
  return Made.size();
}

static void useEveryGroup() {
  for (unsigned Group = 0; Group != Placement::NumGroups; ++Group)
    for (Lifetime S : {Lifetime::Ordinary, Lifetime::Short, Lifetime::Long}) {
      const Placement Hint(Heat::Hot, S, Group);
      const Blocks Made = allocateMany(Hint, 4 * KiB);
      EXPECT(arenaOf(Made.front()) == arenaOf(Made.back()));
      EXPECT(arenaOf(Made.back()) != arenaOf(allocate(Cold)));
      freeAll(Made);
    }
}

int main(int, char **Arguments) {
  const std::string Case = Arguments[1];
  if (Case == "many-threads") {
    // Together they want more caches than jemalloc has.
    constexpr int Count = 90;
    const size_t Supply = countSpareCaches();
    std::latch AreBusy(Count), MayExit(1);
    std::vector<std::jthread> Threads;
    for (int I = 0; I != Count; ++I)
      Threads.emplace_back([&] {
        useEveryGroup();
        AreBusy.count_down();
        MayExit.wait();
      });
    AreBusy.wait();
    const size_t Spare = countSpareCaches();
    EXPECT(Supply / 3 < Spare && Spare < Supply * 2 / 3);
    MayExit.count_down();
    Threads.clear();
    EXPECT(countSpareCaches() == Supply);
  } else if (Case == "no-caches") {
    exhaust("tcache.create");
    useEveryGroup();
  } else if (Case == "no-arenas") {
    exhaust("arenas.create");
    const Blocks Made = allocateMany(Hot, MiB);
    EXPECT(isIn(Unhinted, Made.back()) && isIntact(Made.front()));
    freeAll(Made);
  } else {
    const auto Reserve = [] { return std::malloc(4 * MiB); };
    size_t Count = 0;
    while (with(Medium, Reserve))
      ++Count;
    EXPECT(errno == ENOMEM && Count * 4 > 250);
  }
}
