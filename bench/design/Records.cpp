//===- Records.cpp - Where should an object's record live? ----------------===//
//
// Replaces random members of a set of small live objects, keeping a record of
// each in a header, in a hash table, or in the runtime's side table.
//
//===----------------------------------------------------------------------===//

#include "bench/design/Timing.h"
#include "runtime/tracking/ObjectTable.h"

#include <cstdio>
#include <cstdlib>
#include <random>

using heapprof::rt::Object;

constexpr size_t Replacements = 2000000;

namespace {

struct Record {
  uint64_t Born;
  uint32_t Size;
  uint32_t Account;
};

struct NoRecord {
  static void *allocate(uint32_t Size) { return std::malloc(Size); }
  static uint64_t release(void *Block) {
    std::free(Block);
    return 0;
  }
};

struct Header {
  static void *allocate(uint32_t Size) {
    auto *Front = static_cast<Record *>(std::malloc(sizeof(Record) + Size));
    *Front = {1, Size, 1};
    return Front + 1;
  }
  static uint64_t release(void *Block) {
    Record *Front = static_cast<Record *>(Block) - 1;
    const uint64_t Size = Front->Size;
    std::free(Front);
    return Size;
  }
};

/// The best case for hashing: one probe, no collisions and no growth. Threads
/// need at least one atomic operation to claim a slot.
struct HashTable {
  struct Slot {
    std::atomic<void *> Block;
    Record Data;
  };
  static inline std::vector<Slot> Slots;

  static Slot &placeFor(void *Block) {
    const uint64_t Hash =
        reinterpret_cast<uintptr_t>(Block) * 0x9e3779b97f4a7c15;
    return Slots[(Hash >> 32) & (Slots.size() - 1)];
  }
  static void *allocate(uint32_t Size) {
    void *Block = std::malloc(Size);
    placeFor(Block).Block.exchange(Block);
    placeFor(Block).Data = {1, Size, 1};
    return Block;
  }
  static uint64_t release(void *Block) {
    const uint64_t Size = placeFor(Block).Data.Size;
    placeFor(Block).Block.store(nullptr, std::memory_order_release);
    std::free(Block);
    return Size;
  }
};

struct SideTable {
  static inline heapprof::rt::ObjectTable Table;

  static void *allocate(uint32_t Size) {
    void *Block = std::malloc(Size);
    const auto Address = reinterpret_cast<uintptr_t>(Block);
    Table.placeFor(Address, Size).fill({Address, Size, 1, 1, 0, false});
    return Block;
  }
  static uint64_t release(void *Block) {
    const uint64_t Size =
        Table.take(reinterpret_cast<uintptr_t>(Block)).value_or(Object()).Size;
    std::free(Block);
    return Size;
  }
};

} // namespace

static volatile uint64_t Sink;

template <typename Design> static void churn(size_t NumLive) {
  std::minstd_rand Random;
  const auto Allocate = [&] { return Design::allocate(16 + (Random() % 96)); };
  std::vector<void *> Live(NumLive);
  std::generate(Live.begin(), Live.end(), Allocate);
  for (size_t Step = 0; Step < Replacements; ++Step) {
    void *&Victim = Live[Random() & (NumLive - 1)];
    Sink = Design::release(Victim);
    Victim = Allocate();
  }
  for (void *Block : Live)
    Sink = Design::release(Block);
}

int main() {
  SideTable::Table.start();
  std::puts(
      "   live  ns per malloc and free: no record, header, hash, side table");
  for (const size_t NumLive : {1 << 8, 1 << 14, 1 << 20}) {
    HashTable::Slots = std::vector<HashTable::Slot>(2 * NumLive);
    std::printf("%7zu", NumLive);
    for (const double Time :
         timeInterleaved({[=] { churn<NoRecord>(NumLive); },
                          [=] { churn<Header>(NumLive); },
                          [=] { churn<HashTable>(NumLive); },
                          [=] { churn<SideTable>(NumLive); }}))
      std::printf("  %6.1f",
                  Time / static_cast<double>(Replacements + NumLive));
    std::puts("");
  }
}
