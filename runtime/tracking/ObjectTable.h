//===- ObjectTable.h - The live objects -------------------------*- C++ -*-===//
//
// A side table with a 12-byte cell for each 32 bytes of address space. Each
// object has a cell to itself, which is found without hashing and written
// without a lock. A pointer that the table does not know is simply passed on to
// the allocator.
//
// glibc's blocks begin at least 32 bytes apart. Other allocators pack small
// ones more densely, so those go into further maps, one for each place within
// the 32 bytes at which a block can begin.
//
// A cell has no room for a large size. But a large object also covers the next
// cell, where no other object can begin, and keeps its size there.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_TRACKING_OBJECTTABLE_H
#define HEAPPROF_RUNTIME_TRACKING_OBJECTTABLE_H

#include "runtime/platform/Cpu.h"
#include "runtime/platform/Process.h"
#include "runtime/support/AddressMap.h"
#include "runtime/tracking/Object.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <optional>

namespace heapprof::rt {

class ObjectTable {
  struct Cell;
  struct Leaf;

public:
  /// The bytes of address space that one cell is for.
  static constexpr size_t CellSpan = 32;
  /// What any allocator aligns its blocks to.
  static constexpr size_t MinAlignment = 8;

  void start() { Maps[0].start(); }
  /// For an allocator whose blocks may begin less than CellSpan apart. To be
  /// called before there is a second thread.
  void allowDenseObjects();
  bool allowsDenseObjects() const { return DenseBelow != 0; }
  void clear();
  /// All objects become inherited ones; see Page::isInherited.
  void restartAfterFork();

  /// The place for an object at some address.
  class Slot {
  public:
    Slot() = default;
    void prefetch() const { __builtin_prefetch(Own); }
    bool isTaken() const { return Own->Owner != 0; }

    /// The owner comes last, so that a fork never copies half an object.
    [[gnu::always_inline]] void fill(const Object &New) const {
      if (New.Size >= LargeSize)
        Own[1] = Cell::of(New.Size);
      Own->setWord((New.Born << TimeShift) | (New.UsesSlack ? SlackBit : 0) |
                   offsetBitsOf(New.Address) | std::min(New.Size, LargeSize));
      std::atomic_signal_fence(std::memory_order_release);
      Own->Owner =
          (New.Site << Object::CpuBits) | (New.Cpu % (1U << Object::CpuBits));
    }

    /// Empties a slot that is taken. \p Address is any that the slot is for.
    Object takeOccupant(uintptr_t Address) const {
      const Object Found = decode(Own, Address);
      Own->Owner = 0;
      return Found;
    }

  private:
    friend class ObjectTable;
    explicit Slot(Cell *Own) : Own(Own) {}

    Cell *Own = nullptr;
  };

  [[gnu::always_inline]] Slot slotFor(uintptr_t Address, size_t Size) {
    Leaf &Data = mapFor(Address, Size).findOrCreate(Address);
    const size_t Index = indexOf(Address);
    if (Data.Reach[Index / CellsPerPage] < reachOf(Size)) [[unlikely]]
      Page(Data, Address).extendReach(Size);
    return Slot(&Data.Cells[Index]);
  }

  void prefetch(uintptr_t Address) const {
    if (const Leaf *Data = Maps[0].find(Address))
      __builtin_prefetch(&Data->Cells[indexOf(Address)]);
  }

  std::optional<Object> find(uintptr_t Address) const {
    const Cell *Own = cellOf(Address);
    return Own ? std::optional(decode(Own, Address)) : std::nullopt;
  }

  [[gnu::always_inline]] std::optional<Object> take(uintptr_t Address) {
    Cell *Own = cellOf(Address);
    return Own ? std::optional(Slot(Own).takeOccupant(Address)) : std::nullopt;
  }

  /// Some consecutive cells, which a dump copies in one go.
  class Page {
  public:
    Page(Leaf &Data, uintptr_t Address)
        : Data(Data), Begin(platform::alignDown(Address, PageSpan)),
          Index(indexOf(Address) / CellsPerPage) {}

    /// A word that is left to the dump; see Census.h.
    std::atomic<uint32_t> &claim() const { return Data.Claims[Index]; }
    /// Whether its objects were all allocated before this process was forked.
    bool isInherited() const { return Data.Reach[Index] == 0; }
    /// The addresses that its inherited objects may cover.
    platform::AddressRange inheritedExtent() const {
      return {Begin, Begin + PageSpan + (PageSpan << Data.OldReach[Index])};
    }

    /// No thread may change the page meanwhile.
    template <typename Visitor> void forEachObject(Visitor Visit) const {
      const Cell *First = &Data.Cells[Index * CellsPerPage];
      for (size_t Each = 0; Each < CellsPerPage; ++Each)
        if (First[Each].Owner != 0)
          Visit(decode(&First[Each], Begin + (Each * CellSpan)));
    }

  private:
    friend class ObjectTable;
    void extendReach(size_t Size) const;

    Leaf &Data;
    uintptr_t Begin;
    size_t Index;
  };

  /// Visits the pages that have ever had an object.
  template <typename Visitor> void forEachPage(Visitor Visit) const {
    for (const AddressMap<Leaf> &Map : Maps)
      Map.forEachLeaf([&](Leaf &Data, uintptr_t Region) {
        for (size_t Index = 0; Index < PagesPerLeaf; ++Index)
          if ((Data.Reach[Index] | Data.OldReach[Index]) != 0)
            Visit(Page(Data, Region + (Index * PageSpan)));
      });
  }

  /// The page that slotFor would use.
  Page pageFor(uintptr_t Address, size_t Size) {
    return {mapFor(Address, Size).findOrCreate(Address), Address};
  }

private:
  static constexpr size_t CellsPerLeaf = RegionSize / CellSpan;
  static constexpr size_t CellsPerPage = 256;
  static constexpr size_t PagesPerLeaf = CellsPerLeaf / CellsPerPage;
  static constexpr size_t PageSpan = CellsPerPage * CellSpan;
  static constexpr size_t NumDenseMaps = CellSpan / MinAlignment;

  // A cell's word, from the lowest bit up.
  static constexpr uint64_t LargeSize = 0x7f;
  static constexpr unsigned OffsetShift = 7;
  static constexpr uint64_t OffsetBits = (NumDenseMaps - 1) << OffsetShift;
  static constexpr uint64_t SlackBit = NumDenseMaps << OffsetShift;
  static constexpr unsigned TimeShift = 64 - Object::TimeBits;
  static_assert(2 * SlackBit == uint64_t{1} << TimeShift);

  struct Cell {
    uint32_t Word[2];
    /// The site above the CPU, or 0 if no object begins in this cell.
    uint32_t Owner;

    static Cell of(uint64_t Word) {
      Cell New = {};
      New.setWord(Word);
      return New;
    }
    uint64_t word() const { return __builtin_bit_cast(uint64_t, Word); }
    void setWord(uint64_t New) { __builtin_memcpy(Word, &New, sizeof New); }
  };

  struct Leaf {
    /// For each page, the largest reachOf among the objects that this process
    /// has put there, and among those of its ancestors.
    uint8_t Reach[PagesPerLeaf];
    uint8_t OldReach[PagesPerLeaf];
    std::atomic<uint32_t> Claims[PagesPerLeaf];
    /// One more, for the size of an object in the region's last cell.
    Cell Cells[CellsPerLeaf + 1];
  };

  /// Not 0. A block with all its slack is shorter than PageSpan << reachOf.
  static unsigned reachOf(size_t Size) {
    return std::bit_width((Size / (PageSpan / 2)) | 1);
  }
  static size_t indexOf(uintptr_t Address) {
    return Address % RegionSize / CellSpan;
  }
  static size_t offsetOf(uintptr_t Address) {
    return Address % CellSpan / MinAlignment;
  }
  static uint64_t offsetBitsOf(uintptr_t Address) {
    return offsetOf(Address) << OffsetShift;
  }

  AddressMap<Leaf> &mapFor(uintptr_t Address, size_t Size) {
    if (Size < DenseBelow) [[unlikely]]
      return Maps[1 + offsetOf(Address)];
    return Maps[0];
  }

  static Cell *cellIn(const AddressMap<Leaf> &Map, uintptr_t Address) {
    Leaf *Data = Map.find(Address);
    if (!Data)
      return nullptr;
    Cell &Own = Data->Cells[indexOf(Address)];
    return Own.Owner != 0 && (Own.word() & OffsetBits) == offsetBitsOf(Address)
               ? &Own
               : nullptr;
  }

  /// Null unless an object begins at \p Address.
  [[gnu::always_inline]] Cell *cellOf(uintptr_t Address) const {
    Cell *Own = cellIn(Maps[0], Address);
    return Own || DenseBelow == 0
               ? Own
               : cellIn(Maps[1 + offsetOf(Address)], Address);
  }

  static Object decode(const Cell *Own, uintptr_t InCell) {
    const uint64_t Word = Own->word();
    const uint64_t Size = Word & LargeSize;
    return {.Address = platform::alignDown(InCell, CellSpan) +
                       (((Word & OffsetBits) >> OffsetShift) * MinAlignment),
            .Size = Size == LargeSize ? Own[1].word() : Size,
            .Born = Word >> TimeShift,
            .Site = Own->Owner >> Object::CpuBits,
            .Cpu = Own->Owner,
            .UsesSlack = (Word & SlackBit) != 0};
  }

  /// Smaller objects are in the dense maps.
  size_t DenseBelow = 0;
  AddressMap<Leaf> Maps[1 + NumDenseMaps];
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_TRACKING_OBJECTTABLE_H
