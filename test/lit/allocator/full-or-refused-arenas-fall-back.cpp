// RUN: %cxx %allocator %s -o %t
// RUN: %t grow
// RUN: (ulimit -v 16000000 && %t grow-past-arenas)
// RUN: (ulimit -v 500000 && %t no-arenas)
// RUN: (ulimit -d 500000 && %t no-arenas)
// RUN: %t late-limit

#include "Testing.h"

#include <cerrno>
#include <sys/resource.h>

/// Takes address space, and little memory.
static Blocks reserve(size_t Bytes) {
  Blocks Result;
  while (Result.size() * 4 * MiB < Bytes)
    if (void *Block = with(Medium, [] { return std::malloc(4 * MiB); }))
      Result.push_back(std::memset(Block, 0x5a, 48));
    else
      break;
  return Result;
}

int main(int, char **Arguments) {
  const std::string Case = Arguments[1];
  const Blocks Warm = allocateMany(Hot, 64 * KiB);
  const Blocks First = allocateMany(Medium, 64 * KiB);
  EXPECT(!share(Warm, First, Page));

  if (Case == "no-arenas") {
    // The program gets nearly all of its limit, then an orderly failure.
    const Blocks All = reserve(SIZE_MAX);
    EXPECT(errno == ENOMEM && All.size() * 4 > 350);
    freeAll(All);
    EXPECT(reserve(100 * MiB).size() == 25);
    return 0;
  }
  if (Case == "late-limit") {
    const rlimit Limit{2048 * MiB, 2048 * MiB};
    EXPECT(setrlimit(RLIMIT_AS, &Limit) == 0);
  }

  const Blocks All = reserve(1280 * MiB);
  EXPECT(All.size() == 320);
  for (void *Block : All)
    EXPECT(isIntact(Block));
  EXPECT(!share(All, allocateMany(Hot, MiB), 2 * MiB));
  if (Case == "grow")
    EXPECT(!share(All, allocateMany(Unhinted, MiB), 32 * MiB));

  // The first arena is used again once it has room.
  freeAll(All);
  EXPECT(share(First, allocateMany(Medium, 40 * MiB), 32 * MiB));
}
