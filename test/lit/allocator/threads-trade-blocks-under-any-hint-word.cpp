// RUN: %cxx %allocator %s -o %t
// RUN: %t 1 && env HEAPPROF_HINTS=stats %t 2 && env HEAPPROF_HINTS=off %t 3
// RUN: %on-system %t 4
// RUN: %on-jemalloc MALLOC_CONF=retain:false,background_thread:true,junk:true %t 5

// Threads come and go, resize and free each other's blocks, and make classes
// swell and collapse around blocks whose every byte is checked.

#include "Testing.h"

#include <atomic>
#include <malloc.h>
#include <random>
#include <thread>

struct Header {
  size_t Size;
};
static std::atomic<Header *> Shared[4096];

static Header *fill(void *Block, size_t Size) {
  EXPECT(Block && malloc_usable_size(Block) >= Size);
  std::memset(Block, 0x5a, Size);
  return new (Block) Header{Size};
}

static void check(Header *Block, size_t Limit = SIZE_MAX) {
  if (Block) {
    EXPECT(Block->Size >= sizeof *Block);
    EXPECT(isIntact(Block + 1, std::min(Block->Size, Limit) - sizeof *Block));
  }
}

static void trade(unsigned Seed) {
  std::mt19937 Random(Seed);
  for (int Step = 0; Step != 10000; ++Step) {
    HintWord = Random();
    const size_t Size =
        sizeof(Header) + Random() % (Random() % 200 ? 500 : 400 * KiB);
    std::atomic<Header *> &Slot = Shared[Random() % std::size(Shared)];
    Header *Block = Slot.exchange(nullptr);
    check(Block);
    if (Block && Random() % 2) {
      Block = static_cast<Header *>(realloc(Block, Size));
      check(Block, Size);
    } else {
      free(Block);
      Block = static_cast<Header *>(
          Random() % 8 ? malloc(Size) : memalign(16 << Random() % 12, Size));
    }
    Header *Displaced = Slot.exchange(fill(Block, Size));
    check(Displaced);
    free(Displaced);

    if (Step % 2500 == 0) {
      freeAll(allocateMany(Placement::fromState(Random()), 6 * MiB, 1000));
      malloc_trim(0);
    }
  }
}

int main(int, char **Arguments) {
  unsigned Seed = 100 * std::atoi(Arguments[1]);
  for (int Wave = 0; Wave != 3; ++Wave) {
    {
      std::vector<std::jthread> Threads;
      for (int I = 0; I != 6; ++I)
        Threads.emplace_back(trade, ++Seed);
    }
    trade(++Seed);
  }
  for (Header *Block : Shared)
    check(Block);
}
