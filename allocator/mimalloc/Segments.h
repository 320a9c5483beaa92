//===- Segments.h - What an address belongs to ------------------*- C++ -*-===//
//
// mimalloc takes memory in aligned segments. A byte per segment of the address
// space says whether we have handed out a block there, and of which class. It
// is set before the block reaches the program, so relaxed accesses suffice.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_ALLOCATOR_MIMALLOC_SEGMENTS_H
#define HEAPPROF_ALLOCATOR_MIMALLOC_SEGMENTS_H

#include "allocator/HintWord.h"
#include "allocator/Support.h"

#include <atomic>

namespace heapprof::alloc::mi {

/// The mimalloc whose internals we rely on. Any other gets public calls only.
constexpr int StudiedVersion = 209;

constexpr size_t SegmentSize = 32 * MiB;
/// A segment is divided into pages, each a run of slices.
constexpr size_t SliceSize = 64 * KiB;
/// A larger block has a page to itself, and starts on a slice boundary.
constexpr size_t MaxSharedBlock = 128 * KiB;
/// A larger block has a mapping to itself, outside the arenas.
constexpr size_t MaxPagedBlock = SegmentSize / 2;

/// Unknown, as for null, or one more than a class, which is 0 outside arenas.
using Tag = uint8_t;
constexpr Tag UnknownTag = 0;
constexpr unsigned NumTags = NumClasses + 1;
constexpr Tag tagOfClass(unsigned Class) { return Class + 1; }
constexpr unsigned classOfTag(Tag Known) { return Known - 1; }

constexpr size_t NumSegments = AddressSpaceSize / SegmentSize;
// NOLINTNEXTLINE(bugprone-dynamic-static-initializers): it is all zeros.
INTERNAL extern Tag SegmentTags[NumSegments];

inline Tag tagOf(const void *Block) {
  return std::atomic_ref(SegmentTags[addressOf(Block) / SegmentSize])
      .load(std::memory_order_relaxed);
}

inline void setTag(const void *Block, Tag Value) {
  std::atomic_ref(SegmentTags[addressOf(Block) / SegmentSize])
      .store(Value, std::memory_order_relaxed);
}

/// Tags the segment of \p Block, which was just allocated in an untagged one.
void noteNewSegment(const void *Block);

/// Gives the system the segments that no thread uses, and the empty pages of
/// threads that have exited.
void releaseUnownedMemory();

} // namespace heapprof::alloc::mi

#endif // HEAPPROF_ALLOCATOR_MIMALLOC_SEGMENTS_H
