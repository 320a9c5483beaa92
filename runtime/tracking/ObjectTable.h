//===- ObjectTable.h - The live objects -------------------------*- C++ -*-===//
//
// A side table with a 12-byte cell for each 32 bytes of address space. Tracked
// objects begin at least that far apart, so each has a cell to itself, which is
// found without hashing and written without a lock. A pointer that the table
// does not know is simply passed on to the allocator.
//
// A cell has no room for a large size. But a large object also covers the next
// cell, where no other object can begin, and keeps its size there.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_TRACKING_OBJECTTABLE_H
#define HEAPPROF_RUNTIME_TRACKING_OBJECTTABLE_H

#include "runtime/platform/Clock.h"
#include "runtime/platform/Cpu.h"
#include "runtime/support/AddressMap.h"

#include <algorithm>
#include <cstdint>
#include <optional>

namespace heapprof::rt {

struct Object {
  static constexpr unsigned SiteBits = 23;
  static constexpr unsigned CpuBits = 32 - SiteBits;
  static constexpr unsigned TimeBits = 55;

  uintptr_t Address;
  uint64_t Size;
  /// Only the low TimeBits are kept.
  platform::Clock::Ticks Born;
  /// Not 0.
  uint32_t Site;
  /// Only the low CpuBits are kept.
  uint32_t Cpu;
  /// The program asked for the block's usable size, so it may use all of that.
  bool UsesSlack;

  platform::Clock::Ticks ageAt(platform::Clock::Ticks Now) const {
    // The clocks of two CPUs may disagree a little.
    constexpr uint64_t Range = uint64_t{1} << TimeBits;
    const uint64_t Age = (Now - Born) % Range;
    return Age < Range - (Range >> 16) ? Age : 0;
  }

  bool wasBornOn(uint32_t OtherCpu) const {
    return (Cpu ^ OtherCpu) % (1U << CpuBits) == 0;
  }
};

class ObjectTable {
  struct Cell;

public:
  /// The least distance between the addresses of two objects.
  static constexpr size_t Spacing = 32;

  void start() { Map.start(); }
  void clear() { Map.clear(); }

  /// The place for an object at some address.
  class Slot {
  public:
    Slot() = default;
    void prefetch() const { __builtin_prefetch(Own); }
    bool isTaken() const { return Own->Owner != 0; }

    [[gnu::always_inline]] void fill(const Object &New) const {
      if (New.Size >= LargeSize)
        Own[1] = Cell::of(New.Size, 0);
      *Own = Cell::of(
          (New.Born << TimeShift) | (New.UsesSlack ? SlackBit : 0) |
              upperHalfOf(New.Address) | std::min(New.Size, LargeSize),
          (New.Site << Object::CpuBits) | (New.Cpu % (1U << Object::CpuBits)));
    }

  private:
    friend class ObjectTable;
    explicit Slot(Cell *Own) : Own(Own) {}

    Cell *Own = nullptr;
  };

  [[gnu::always_inline]] Slot slotFor(uintptr_t Address) {
    Leaf &Data = Map.findOrCreate(Address);
    const size_t Index = indexOf(Address);
    if (!Data.Used[Index / CellsPerRun]) [[unlikely]] {
      Data.Used[Index / CellsPerRun] = true;
      platform::touch(Data.Cells[Index - (Index % CellsPerRun)].Owner);
      platform::touch(Data.Cells[Index | (CellsPerRun - 1)].Owner);
    }
    return Slot(&Data.Cells[Index]);
  }

  void prefetch(uintptr_t Address) const {
    if (const Leaf *Data = Map.find(Address))
      __builtin_prefetch(&Data->Cells[indexOf(Address)]);
  }

  std::optional<Object> find(uintptr_t Address) const {
    const Cell *Own = cellOf(Address);
    return Own ? std::optional(decode(Own, Address)) : std::nullopt;
  }

  [[gnu::always_inline]] std::optional<Object> take(uintptr_t Address) {
    Cell *Own = cellOf(Address);
    if (!Own)
      return std::nullopt;
    const Object Found = decode(Own, Address);
    Own->Owner = 0;
    return Found;
  }

  /// Takes whichever object is in the slot for \p Address.
  std::optional<Object> takeOccupant(uintptr_t Address) {
    const std::optional<Object> Same = take(Address);
    return Same ? Same : take(Address ^ HalfCell);
  }

  /// No thread may change the table meanwhile.
  template <typename Visitor> void forEach(Visitor Visit) const {
    Map.forEachLeaf([&](const Leaf &Data, uintptr_t Region) {
      for (size_t Run = 0; Run < CellsPerLeaf / CellsPerRun; ++Run) {
        if (!Data.Used[Run])
          continue;
        for (size_t I = Run * CellsPerRun; I < (Run + 1) * CellsPerRun; ++I)
          if (const Cell &Own = Data.Cells[I]; Own.Owner != 0)
            Visit(
                decode(&Own, Region + (I * Spacing) +
                                 ((Own.word() & UpperHalfBit) ? HalfCell : 0)));
      }
    });
  }

private:
  static constexpr size_t HalfCell = Spacing / 2;
  static constexpr size_t CellsPerLeaf = RegionSize / Spacing;
  static constexpr size_t CellsPerRun = 256;

  // A cell's word, from the lowest bit up.
  static constexpr uint64_t LargeSize = 0x7f;
  static constexpr uint64_t UpperHalfBit = 0x80;
  static constexpr uint64_t SlackBit = 0x100;
  static constexpr unsigned TimeShift = 64 - Object::TimeBits;

  struct Cell {
    uint32_t Word[2];
    /// The site above the CPU, or 0 if no object begins in this cell.
    uint32_t Owner;

    static Cell of(uint64_t Word, uint32_t Owner) {
      Cell New;
      __builtin_memcpy(New.Word, &Word, sizeof Word);
      New.Owner = Owner;
      return New;
    }
    uint64_t word() const { return __builtin_bit_cast(uint64_t, Word); }
  };

  struct Leaf {
    bool Used[CellsPerLeaf / CellsPerRun];
    /// One more, for the size of an object in the region's last cell.
    Cell Cells[CellsPerLeaf + 1];
  };

  static size_t indexOf(uintptr_t Address) {
    return Address % RegionSize / Spacing;
  }
  static uint64_t upperHalfOf(uintptr_t Address) {
    return (Address & HalfCell) * (UpperHalfBit / HalfCell);
  }

  /// Null unless an object begins at \p Address.
  Cell *cellOf(uintptr_t Address) const {
    Leaf *Data = Map.find(Address);
    if (!Data)
      return nullptr;
    Cell &Own = Data->Cells[indexOf(Address)];
    return Own.Owner != 0 && (Own.word() & UpperHalfBit) == upperHalfOf(Address)
               ? &Own
               : nullptr;
  }

  static Object decode(const Cell *Own, uintptr_t Address) {
    const uint64_t Word = Own->word();
    const uint64_t Size = Word & LargeSize;
    return {.Address = Address,
            .Size = Size == LargeSize ? Own[1].word() : Size,
            .Born = Word >> TimeShift,
            .Site = Own->Owner >> Object::CpuBits,
            .Cpu = Own->Owner,
            .UsesSlack = (Word & SlackBit) != 0};
  }

  AddressMap<Leaf> Map;
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_TRACKING_OBJECTTABLE_H
