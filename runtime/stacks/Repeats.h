//===- Repeats.h - The recursion in a stack ---------------------*- C++ -*-===//
//
// A stack is *recursive* if a return address is on it more than once. Its
// *base* is the frames outside the recursion, up to the first one that is
// repeated. Its *folded form* has the base, and then each other address once,
// where it is innermost. With the outermost frame first:
//
//     The stack                      main run a b c a d b e
//     Its base                       main run
//     Its folded form                main run c a d b e
//     The same with a limit of 2     main run b e
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_STACKS_REPEATS_H
#define HEAPPROF_RUNTIME_STACKS_REPEATS_H

#include "runtime/stacks/CallStack.h"
#include "runtime/support/ScratchArray.h"

#include <cstddef>
#include <cstdint>

namespace heapprof::rt {

/// Belongs to one thread.
class Repeats {
public:
  /// Takes time only for the frames in which \p Stack differs from the last.
  void update(const CallStack &Stack);

  bool isRecursive() const { return baseDepth() != Depth; }
  /// The number of frames in the base.
  size_t baseDepth() const { return Frames[Depth].BaseDepth; }
  /// A hash of the folded form without a limit.
  uint64_t hashOfFolded() const { return Frames[Depth].FoldedHash; }

  /// Visits the return addresses that the folded form has besides its base,
  /// from the innermost outwards, and at most \p Limit of them.
  template <typename Visitor>
  void forEachFolded(size_t Limit, Visitor Visit) const {
    for (uint32_t Number = Depth; Number > baseDepth() && Limit != 0;
         Number = Frames[Number].Outer, --Limit)
      Visit(Frames[Number].ReturnAddress);
  }

private:
  /// Frames are numbered from 1, the outermost, and 0 stands for none.
  struct Entry {
    uintptr_t ReturnAddress;
    /// CallStack's hash of the frames up to this one.
    uint64_t Hash;
    /// These two are those of a stack that ends with this frame.
    uint64_t FoldedHash;
    uint32_t BaseDepth;
    /// The next frame outwards that is in the same bucket.
    uint32_t NextInBucket;
    /// The next frame outwards that has the same address.
    uint32_t Twin;
    /// Its neighbours in the list of the frames that have no twin further in.
    /// A frame that leaves the list keeps these, and so can return to its
    /// place.
    uint32_t Outer;
    uint32_t Inner;
  };

  static constexpr unsigned BucketBits = 8;

  uint32_t &bucketOf(uintptr_t ReturnAddress);
  uint64_t hashOfLink(uint32_t Outer, uint32_t Inner) const;
  void push(uintptr_t ReturnAddress, uint64_t Hash);
  void pop();

  ScratchArray<Entry> Frames;
  uint32_t Depth = 0;
  /// A hash table of the frames by address. Each bucket has its innermost one.
  uint32_t Buckets[1U << BucketBits] = {};
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_STACKS_REPEATS_H
