//===- ObjectTable.h - The live objects -------------------------*- C++ -*-===//
//
// A side table with a 12-byte record for each 32 bytes of address space. Each
// object has a record to itself, which is found without hashing and written
// without a lock. A pointer that the table does not know is simply passed on to
// the allocator.
//
// glibc's blocks begin at least 32 bytes apart. Other allocators pack small
// ones more densely, so those go into further maps, one for each place within
// the 32 bytes at which a block can begin.
//
// A record has no room for a large size. But a large object also covers the
// next record, where no other object can begin, and keeps its size there.
//
// A record's owner is stored last, as a release, and a lookup loads it first,
// as an acquire. That matters even to the thread that has the block: the lookup
// of a dense object passes a record that its neighbour's thread may be filling.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_TRACKING_OBJECTTABLE_H
#define HEAPPROF_RUNTIME_TRACKING_OBJECTTABLE_H

#include "runtime/arch/Arch.h"
#include "runtime/os/Process.h"
#include "runtime/support/AddressMap.h"
#include "runtime/support/Assert.h"
#include "runtime/tracking/Object.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <optional>

namespace heapprof::rt {

class ObjectTable {
  struct Record;
  struct Leaf;

public:
  /// The bytes of address space that one record is for.
  static constexpr size_t BytesPerRecord = 32;
  /// What any allocator aligns its blocks to.
  static constexpr size_t MinAlignment = 8;

  void start() { Maps[0].start(); }
  /// For an allocator whose blocks may begin less than BytesPerRecord apart. To
  /// be called before there is a second thread.
  void allowDenseObjects();
  bool allowsDenseObjects() const { return DenseBelow != 0; }
  void clear();
  void stopForTesting();
  /// All objects become inherited ones; see Page::isInherited.
  void restartAfterFork();

  /// The place for an object at some address.
  class Place {
  public:
    Place() = default;
    void prefetch() const { __builtin_prefetch(Own); }
    bool isTaken() const { return Own->owner(std::memory_order_relaxed) != 0; }
    /// The place may be none, and another thread may be changing it.
    bool hasObjectOf(uint32_t Account) const {
      return Own && Own->owner(std::memory_order_relaxed) >> Object::CpuBits ==
                        Account;
    }

    /// Neither a lookup nor a fork ever finds half of the object.
    [[gnu::always_inline]] void fill(const Object &New) const {
      HEAPPROF_ASSERT(New.Account != 0 && New.Address % MinAlignment == 0);
      if (New.Size >= LargeSize)
        Own[1] = Record::of(New.Size);
      Own->setWord((New.Born << TimeShift) | (New.UsesSlack ? SlackBit : 0) |
                   offsetBitsOf(New.Address) | std::min(New.Size, LargeSize));
      Own->setOwner((New.Account << Object::CpuBits) |
                        (New.Cpu % (1U << Object::CpuBits)),
                    std::memory_order_release);
    }

    /// Empties a place that is taken. \p Address is any that the place is for.
    Object takeOccupant(uintptr_t Address) const {
      HEAPPROF_ASSERT(isTaken());
      const Object Found = decode(Own, Address);
      Own->setOwner(0, std::memory_order_relaxed);
      return Found;
    }

  private:
    friend class ObjectTable;
    explicit Place(Record *Own) : Own(Own) {}

    Record *Own = nullptr;
  };

  [[gnu::always_inline]] Place placeFor(uintptr_t Address, size_t Size) {
    Leaf &Data = mapFor(Address, Size).findOrCreate(Address);
    const size_t Index = indexOf(Address);
    if (Data.reach(Index / RecordsPerPage) < reachOf(Size)) [[unlikely]]
      Page(Data, Address).extendReach(Size);
    return Place(&Data.Records[Index]);
  }

  void prefetch(uintptr_t Address) const {
    if (const Leaf *Data = Maps[0].find(Address))
      __builtin_prefetch(&Data->Records[indexOf(Address)]);
  }

  [[gnu::always_inline]] std::optional<Object> find(uintptr_t Address) const {
    const Record *Own = recordOf(Address);
    return Own ? std::optional(decode(Own, Address)) : std::nullopt;
  }

  [[gnu::always_inline]] std::optional<Object> take(uintptr_t Address) {
    Record *Own = recordOf(Address);
    return Own ? std::optional(Place(Own).takeOccupant(Address)) : std::nullopt;
  }

  /// Some consecutive records, which a dump copies in one go.
  class Page {
  public:
    Page(Leaf &Data, uintptr_t Address)
        : Data(Data), Begin(alignDown(Address, BytesPerPage)),
          Index(indexOf(Address) / RecordsPerPage) {}

    /// A word that is left to the dump; see Census.h.
    std::atomic<uint32_t> &claim() const { return Data.Claims[Index]; }
    /// Whether its objects were all allocated before this process was forked.
    bool isInherited() const { return Data.reach(Index) == 0; }
    /// The addresses that its inherited objects may cover.
    AddressRange inheritedExtent() const {
      return {Begin,
              Begin + BytesPerPage + (BytesPerPage << Data.OldReach[Index])};
    }

    /// No thread may change the page meanwhile.
    template <typename Visitor> void forEachObject(Visitor Visit) const {
      const Record *First = &Data.Records[Index * RecordsPerPage];
      for (size_t Each = 0; Each < RecordsPerPage; ++Each)
        if (First[Each].Owner != 0)
          Visit(decode(&First[Each], Begin + (Each * BytesPerRecord)));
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
          if ((Data.reach(Index) | Data.OldReach[Index]) != 0)
            Visit(Page(Data, Region + (Index * BytesPerPage)));
      });
  }

  // Other threads may change the table during these two.

  /// Whether an object has ever begun in \p Range, or just outside it.
  bool hasHadObjectsNear(AddressRange Range) const;
  /// Whether a live one begins in it.
  bool hasObjectIn(AddressRange Range) const;

  /// The page that placeFor would use.
  Page pageFor(uintptr_t Address, size_t Size) {
    return {mapFor(Address, Size).findOrCreate(Address), Address};
  }

private:
  static constexpr size_t RecordsPerLeaf = RegionSize / BytesPerRecord;
  static constexpr size_t RecordsPerPage = 256;
  static constexpr size_t PagesPerLeaf = RecordsPerLeaf / RecordsPerPage;
  static constexpr size_t BytesPerPage = RecordsPerPage * BytesPerRecord;
  static constexpr size_t NumDenseMaps = BytesPerRecord / MinAlignment;

  // A record's word, from the lowest bit up.
  static constexpr uint64_t LargeSize = 0x7f;
  static constexpr unsigned OffsetShift = 7;
  static constexpr uint64_t OffsetBits = (NumDenseMaps - 1) << OffsetShift;
  static constexpr uint64_t SlackBit = NumDenseMaps << OffsetShift;
  static constexpr unsigned TimeShift = 64 - Object::TimeBits;
  static_assert(2 * SlackBit == uint64_t{1} << TimeShift);

  struct Record {
    uint32_t Word[2];
    /// The account above the CPU, or 0 if no object begins in this record.
    uint32_t Owner;

    static Record of(uint64_t Word) {
      Record New = {};
      New.setWord(Word);
      return New;
    }
    uint64_t word() const { return __builtin_bit_cast(uint64_t, Word); }
    void setWord(uint64_t New) { __builtin_memcpy(Word, &New, sizeof New); }
    uint32_t owner(std::memory_order Order) {
      return std::atomic_ref(Owner).load(Order);
    }
    void setOwner(uint32_t New, std::memory_order Order) {
      std::atomic_ref(Owner).store(New, Order);
    }
  };

  struct Leaf {
    /// For each page, the largest reachOf among the objects that this process
    /// has put there, and among those of its ancestors.
    uint8_t Reach[PagesPerLeaf];
    uint8_t OldReach[PagesPerLeaf];
    std::atomic<uint32_t> Claims[PagesPerLeaf];
    /// One more, for the size of an object in the region's last record.
    Record Records[RecordsPerLeaf + 1];

    /// Another thread may be extending it.
    uint8_t reach(size_t Index) {
      return std::atomic_ref(Reach[Index]).load(std::memory_order_relaxed);
    }
  };

  /// Not 0. A block with all its slack is shorter than BytesPerPage << reachOf.
  static uint8_t reachOf(size_t Size) {
    return std::bit_width((Size / (BytesPerPage / 2)) | 1);
  }
  static size_t indexOf(uintptr_t Address) {
    return Address % RegionSize / BytesPerRecord;
  }
  static size_t offsetOf(uintptr_t Address) {
    return Address % BytesPerRecord / MinAlignment;
  }
  static uint64_t offsetBitsOf(uintptr_t Address) {
    return offsetOf(Address) << OffsetShift;
  }

  /// Whether \p Holds for a page of \p Range that has ever had an object.
  template <typename Predicate>
  bool anyPageIn(AddressRange Range, Predicate Holds) const;

  AddressMap<Leaf> &mapFor(uintptr_t Address, size_t Size) {
    if (Size < DenseBelow) [[unlikely]]
      return Maps[1 + offsetOf(Address)];
    return Maps[0];
  }

  static Record *recordIn(const AddressMap<Leaf> &Map, uintptr_t Address) {
    Leaf *Data = Map.find(Address);
    if (!Data)
      return nullptr;
    Record &Own = Data->Records[indexOf(Address)];
    return Own.owner(std::memory_order_acquire) != 0 &&
                   (Own.word() & OffsetBits) == offsetBitsOf(Address)
               ? &Own
               : nullptr;
  }

  /// Null unless an object begins at \p Address.
  [[gnu::always_inline]] Record *recordOf(uintptr_t Address) const {
    Record *Own = recordIn(Maps[0], Address);
    return Own || DenseBelow == 0
               ? Own
               : recordIn(Maps[1 + offsetOf(Address)], Address);
  }

  static Object decode(const Record *Own, uintptr_t InRecord) {
    const uint64_t Word = Own->word();
    const uint64_t Size = Word & LargeSize;
    return {.Address = alignDown(InRecord, BytesPerRecord) +
                       (((Word & OffsetBits) >> OffsetShift) * MinAlignment),
            .Size = Size == LargeSize ? Own[1].word() : Size,
            .Born = Word >> TimeShift,
            .Account = Own->Owner >> Object::CpuBits,
            .Cpu = Own->Owner,
            .UsesSlack = (Word & SlackBit) != 0};
  }

  /// Smaller objects are in the dense maps.
  size_t DenseBelow = 0;
  AddressMap<Leaf> Maps[1 + NumDenseMaps];
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_TRACKING_OBJECTTABLE_H
