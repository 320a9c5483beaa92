//===- Slab.h - Blocks of one size and one hint -----------------*- C++ -*-===//

#ifndef HEAPPROF_ALLOCATOR_SLABS_SLAB_H
#define HEAPPROF_ALLOCATOR_SLABS_SLAB_H

#include "allocator/slabs/Support.h"
#include "format/Hints.h"

#include <atomic>
#include <cstdint>

namespace heapprof::alloc {

class Heap;

constexpr size_t SlabSize = 16 * KiB;

struct FreeBlock {
  FreeBlock *Next;
};

/// Describes a slab. It lies apart from the blocks, which thus have no header
/// and are aligned to any power of two that divides their size.
struct alignas(64) Slab {
  enum class Status : uint8_t {
    Current, ///< Its owner allocates from it.
    Full,    ///< It has too few free blocks to be worth a visit.
    Listed,  ///< It waits in its bin's list.
  };

  /// Blocks that other threads have freed, in one word so that they can push.
  struct alignas(4) RemoteList {
    uint16_t Count;
    /// From the start of the slab.
    uint16_t FirstOffset;
  };

  // These stay the same while any block is in use.
  Heap *Owner;
  uint16_t BlockSize;
  uint8_t Hint;
  /// Its bin among those of the hint.
  uint8_t BinIndex;

  // Only the owner's thread changes these.
  FreeBlock *Free;
  /// The blocks from this number on have never been handed out.
  uint16_t Carved;
  /// The carved blocks that are not in Free.
  std::atomic<uint16_t> Used;

  std::atomic<RemoteList> Remote;

  // These change under the owner's lock.
  Status State;
  /// A free that leaves at most this many live blocks must take the lock, since
  /// the status is due to change. It is negative for a current slab.
  std::atomic<int16_t> Threshold;
  Slab *Next;
  Slab *Previous;

  unsigned capacity() const { return SlabSize / BlockSize; }
};

} // namespace heapprof::alloc

#endif // HEAPPROF_ALLOCATOR_SLABS_SLAB_H
