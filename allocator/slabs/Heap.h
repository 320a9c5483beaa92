//===- Heap.h - The slabs of one thread -------------------------*- C++ -*-===//
//
// A heap has a *bin* for each hint and size. Its owner allocates from the bin's
// current slab, and frees to any of its slabs, without a lock or an atomic
// instruction. Other threads push blocks onto a slab's remote list.
//
// A slab changes its status under the heap's lock, and whichever thread frees
// the deciding block does that. So slabs go back to the pool even if their
// owner is idle or has ended. Two frees at the same instant may both miss that
// moment. The slab then just stays in its bin's list.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_ALLOCATOR_SLABS_HEAP_H
#define HEAPPROF_ALLOCATOR_SLABS_HEAP_H

#include "allocator/slabs/Mutex.h"
#include "allocator/slabs/Pool.h"
#include "allocator/slabs/Slab.h"

#include <bitset>

namespace heapprof::alloc {

/// One thread at a time owns a heap. All zeros is a heap without slabs. It is
/// large, but only the rows of the hints in use are ever touched.
class Heap {
public:
  static constexpr size_t SizeStep = 8;

  // These are for the owner. \p Size is a multiple of SizeStep, up to
  // hints::MaxPlacedSize.

  /// Returns null if the bin has no block at hand.
  [[gnu::always_inline]] void *tryToAllocate(uint8_t Hint, size_t Size) {
    FreeBlock *&First = AtHand[Hint][Size / SizeStep];
    FreeBlock *Block = First;
    if (Block) [[likely]]
      First = Block->Next;
    return Block;
  }
  /// Returns null if \p Slabs has no more.
  void *allocate(Pool &Slabs, uint8_t Hint, size_t Size);

  /// Lets go of the current slabs, so that they too go back once they are
  /// empty.
  void flush(Pool &Slabs);

  /// Returns false, having done nothing, if the status of the slab is due to
  /// change.
  [[gnu::always_inline]] static bool tryToDeallocateOwn(Slab &Home,
                                                        void *Block) {
    return pushLocal(Home, Block, /*IsLocked=*/false);
  }

  /// For any thread, whose heap is \p Own.
  static void deallocate(Pool &Slabs, void *Block, const Heap *Own);

  /// For a forked child. If a thread of the parent left the heap half changed,
  /// nobody may own it again, and its blocks are never reused.
  bool abandonIfStuck() { return IsAbandoned = Guard.isStuck(); }

private:
  static constexpr size_t NumHints = 256;
  static constexpr size_t NumSizes = (hints::MaxPlacedSize / SizeStep) + 1;

  struct Bin {
    Slab *Current;
    /// A ring of the listed slabs, from the one that has waited longest.
    Slab *Oldest;
  };

  // Once the block is counted as free, another thread may give its slab to the
  // pool. So that is the last thing that these do, and it is a release, which
  // `review` and `takeFreeBlocks` acquire.

  [[gnu::always_inline]] static bool pushLocal(Slab &Home, void *Block,
                                               bool IsLocked) {
    const int Used = Home.Used.load(std::memory_order_relaxed) - 1;
    if (!IsLocked && Used - Home.Remote.load(std::memory_order_relaxed).Count <=
                         Home.Threshold.load(std::memory_order_relaxed))
        [[unlikely]]
      return false;
    static_cast<FreeBlock *>(Block)->Next = Home.Free;
    Home.Free = static_cast<FreeBlock *>(Block);
    Home.Used.store(Used, std::memory_order_release);
    return true;
  }
  static bool pushRemote(Slab &Home, void *Block, bool IsLocked);

  static FreeBlock *takeFreeBlocks(Pool &Slabs, Slab &From);

  // These need the lock.
  void retire(Pool &Slabs, Bin &From);
  void review(Pool &Slabs, Slab &Which);
  static void unlist(Bin &From, Slab &Which);

  /// Blocks that were taken from each bin's current slab, and count as used.
  FreeBlock *AtHand[NumHints][NumSizes] = {};
  Bin Bins[NumHints][NumSizes] = {};
  std::bitset<NumHints> UsedHints;
  Mutex Guard;
  bool IsAbandoned = false;
};

} // namespace heapprof::alloc

#endif // HEAPPROF_ALLOCATOR_SLABS_HEAP_H
