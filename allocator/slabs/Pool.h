//===- Pool.h - The empty slabs of all threads and hints --------*- C++ -*-===//
//
// All slabs lie in one range, so a subtraction tells our blocks from
// those of any other allocator. The lowest empty slab is always the next to be
// used, which keeps the range dense enough for huge pages.
//
// There is no background thread. Whoever empties a slab gives the surplus back
// to the system, so that works in a program that then goes idle. Faulting
// memory in again is costly, so the pool keeps as much as it lately had to
// take back at once.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_ALLOCATOR_SLABS_POOL_H
#define HEAPPROF_ALLOCATOR_SLABS_POOL_H

#include "allocator/slabs/Mutex.h"
#include "allocator/slabs/Slab.h"
#include "allocator/slabs/SlabSet.h"

#include <atomic>

namespace heapprof::alloc {

/// Thread-safe. All zeros is a pool that has mapped nothing yet.
class Pool {
public:
  [[gnu::always_inline]] bool contains(const void *Block) const {
    // Size only grows, and a thread that has one of our blocks has seen enough.
    // For any other block, the acquire keeps a Size from meeting a Base of 0.
    const size_t Limit = Size.load(std::memory_order_acquire);
    return addressOf(Block) - Base.load(std::memory_order_relaxed) < Limit;
  }
  [[gnu::always_inline]] Slab &slabOf(const void *Block) const {
    return Slabs[(addressOf(Block) - Base.load(std::memory_order_relaxed)) /
                 SlabSize];
  }
  uintptr_t startOf(const Slab &Which) const {
    return Base.load(std::memory_order_relaxed) + ((&Which - Slabs) * SlabSize);
  }

  /// Returns null if the range is used up, or if the system refuses memory.
  Slab *take();
  /// A slab's last block has been handed out for the first time.
  void noteFilled() { Filled.fetch_add(1, std::memory_order_relaxed); }
  void give(Slab &Empty);

  /// Gives all empty slabs back to the system.
  void trim();

  bool isStuckAfterFork() { return Guard.isStuck(); }

private:
  static constexpr size_t MaxSize = size_t{256} << 30;
  static constexpr size_t SlabsPerChunk = HugePageSize / SlabSize;
  static constexpr size_t TableBytesPerChunk = SlabsPerChunk * sizeof(Slab);

  /// A chunk is what one huge page covers.
  struct Chunk {
    bool IsHuge;
    int64_t ReleaseSecond;
  };

  void chooseRange();
  bool growTable(uintptr_t Table);
  bool grow();
  bool isBeingFilled() const;
  size_t emptyIn(size_t Index) const;
  void advise(size_t FirstSlab, size_t Count, int Advice) const;
  void makeHuge(size_t Index);
  void forgetOldRegrowth();
  void releaseChunk(size_t Index);
  void releaseDownTo(size_t Kept);

  // Every free reads these, so they have a cache line to themselves.
  alignas(64) std::atomic<uintptr_t> Base = 0;
  std::atomic<size_t> Size = 0;
  Slab *Slabs = nullptr;

  alignas(64) Mutex Guard;
  size_t NumChunks = 0;
  /// How many chunks the table of Slabs has room for.
  size_t TableChunks = 0;
  int64_t FailedSecond = 0;
  // The rest of the numbers count slabs.
  size_t InUse = 0;
  std::atomic<size_t> Filled = 0;
  /// How many the program has lately needed again after they were released.
  size_t Regrowth = 0;
  int64_t RegrowthSecond = 0;
  /// The empty slabs that take memory, and those that do not, or only for the
  /// sake of others on their page.
  SlabSet<MaxSize / SlabSize> Resident;
  SlabSet<MaxSize / SlabSize> Vacant;
  Chunk Chunks[MaxSize / HugePageSize] = {};
};

} // namespace heapprof::alloc

#endif // HEAPPROF_ALLOCATOR_SLABS_POOL_H
