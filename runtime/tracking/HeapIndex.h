//===- HeapIndex.h - Where the objects of a census lie ----------*- C++ -*-===//
//
// The object table answers one question quickly: what begins at this address?
// A dump also asks how full a page is, and which object an address points into.
// So the census notes each live object here, in a bit for each word of the
// heap.
//
// A profile must not be lost for want of memory, so the index may be
// incomplete.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_TRACKING_HEAPINDEX_H
#define HEAPPROF_RUNTIME_TRACKING_HEAPINDEX_H

#include "runtime/support/AddressMap.h"
#include "runtime/tracking/Object.h"
#include "runtime/tracking/ObjectTable.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstdint>
#include <type_traits>

namespace heapprof::rt {

class HeapIndex {
public:
  static constexpr size_t BytesPerBit = ObjectTable::MinAlignment;
  static constexpr size_t BytesPerWord = 64 * BytesPerBit;

  /// A bit for each address of a region at which an object can begin.
  struct Bitmap {
    uint64_t Words[RegionSize / BytesPerWord];

    static uint64_t bitOf(uintptr_t Address) {
      return uint64_t{1} << (Address % BytesPerWord / BytesPerBit);
    }
    uint64_t &wordOf(uintptr_t Address) {
      return Words[Address % RegionSize / BytesPerWord];
    }
    bool test(uintptr_t Address) {
      return (std::atomic_ref(wordOf(Address)).load(std::memory_order_relaxed) &
              bitOf(Address)) != 0;
    }
    void set(uintptr_t Address) { wordOf(Address) |= bitOf(Address); }
  };

  struct Page {
    using Count =
        std::conditional_t<arch::MaxPageSize <= UINT16_MAX, uint16_t, uint32_t>;

    /// The bytes on it of objects that begin or end on it. An empty object
    /// counts as one byte.
    Count LiveBytes;
    /// Left to the leak scan, as are the last two bitmaps.
    enum State : uint8_t { Unknown, Readable, Unreadable } Access;
  };

  struct Region {
    uintptr_t Begin;
    Region *Older;
    Page Pages[RegionSize / arch::MinPageSize];
    Bitmap Starts;
    Bitmap Reached;
    Bitmap PointedTo;

    Page &pageOf(uintptr_t Address) {
      return Pages[Address % RegionSize / os::pageSize()];
    }
  };

  /// The parts of an object on its first and its last page, of which the second
  /// may be empty, and the whole pages between them.
  struct Parts {
    AddressRange Ends[2];
    AddressRange Middle;

    explicit Parts(const Object &Live) {
      const uintptr_t End = Live.Address + std::max<uint64_t>(Live.Size, 1);
      Middle.Begin = std::min(alignUp(Live.Address + 1, os::pageSize()), End);
      Middle.End = std::max(alignDown(End, os::pageSize()), Middle.Begin);
      Ends[0] = {Live.Address, Middle.Begin};
      Ends[1] = {Middle.End, End};
    }
  };

  /// Several threads may call this at once.
  void add(const Object &Live);
  bool isComplete() const { return !Failed; }
  void release();

  /// Null unless an object begins or ends in the region.
  Region *regionOf(uintptr_t Address) const {
    const uintptr_t Begin = alignDown(Address, RegionSize);
    for (size_t Slot = Address >> RegionShift;; ++Slot)
      if (Region *Each = Slots[Slot % NumSlots]; !Each || Each->Begin == Begin)
        return Each;
  }

  /// Visits the address of each object. Within a region, they ascend.
  template <typename Visitor> void forEachStart(Visitor Visit) const {
    for (Region *Each = Newest; Each; Each = Each->Older)
      for (uintptr_t Page = Each->Begin; Page != Each->Begin + RegionSize;
           Page += os::pageSize())
        if (Each->pageOf(Page).LiveBytes != 0)
          for (uintptr_t At = Page; At != Page + os::pageSize();
               At += BytesPerWord)
            for (uint64_t Bits = Each->Starts.wordOf(At); Bits != 0;
                 Bits &= Bits - 1)
              Visit(*Each, At + (std::countr_zero(Bits) * BytesPerBit));
  }

private:
  static constexpr size_t NumSlots = size_t{1} << 15;

  Region *findOrCreate(uintptr_t Address);

  /// A hash table, which is never more than half full.
  std::atomic<Region *> Slots[NumSlots];
  std::atomic<Region *> Newest;
  std::atomic<size_t> NumRegions;
  std::atomic<bool> Failed;
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_TRACKING_HEAPINDEX_H
