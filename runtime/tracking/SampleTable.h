//===- SampleTable.h - The live objects of a sampled run --------*- C++ -*-===//
//
// Samples are few and far apart, so the object table would spend a page on each
// of them. This one takes 13 bytes for each page of the heap, and can also tell
// which sample an address lies *within*.
//
// Each page has a mask of the parts that samples cover, which answers nearly
// every question with "none", and a list of those samples in descending order.
// Only the lowest of them can have begun on an earlier page. So one link in
// each sample is enough: it belongs to the list of the sample's first page, and
// the lists of its later pages end with it.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_TRACKING_SAMPLETABLE_H
#define HEAPPROF_RUNTIME_TRACKING_SAMPLETABLE_H

#include "runtime/arch/Arch.h"
#include "runtime/support/AddressMap.h"
#include "runtime/support/Lock.h"
#include "runtime/tracking/Object.h"
#include "runtime/tracking/Sampler.h"

#include <atomic>
#include <cstdint>

namespace heapprof::rt {

/// It is used again for later objects, and its memory is never freed.
struct alignas(16) Sample {
  /// Its Account is 0 while the sample is not in use.
  Object Record;
  /// Of the bytes that the program may use, of which there is at least one.
  uintptr_t End;
  std::atomic<Sample *> Lower;
  /// Any thread may add to its accesses.
  SampleCounts Seen;
  /// A word that is left to the dump; see Census.h.
  std::atomic<uint32_t> Claim;
  /// These link the samples of a shard, and those of them that are not in use.
  Sample *Older;
  Sample *NextUnused;
};

class SampleTable {
public:
  /// The table's pages need not be those of the system.
  static constexpr size_t PageSize = 4096;

  void start() { Map.start(); }

  /// False only if no sample covers \p Address.
  [[gnu::always_inline]] bool mayCover(uintptr_t Address) const {
    const Leaf *Data = Map.find(Address);
    return Data &&
           (Data->Covered[indexOf(Address)].load(std::memory_order_relaxed) >>
                (Address % PageSize / BytesPerBit) &
            1) != 0;
  }

  /// Takes no lock, and is safe in a signal handler.
  [[gnu::always_inline]] Sample *covering(uintptr_t Address) const {
    if (!mayCover(Address)) [[likely]]
      return nullptr;
    const Leaf &Data = *Map.find(Address);
    const size_t Page = indexOf(Address);
    // A sample that has left the list may be used again under our feet.
    for (;;) {
      const uint16_t Erasures = Data.Erasures[Page];
      Sample *Found = search(Data.Highest[Page], Address);
      std::atomic_thread_fence(std::memory_order_acquire);
      if (Data.Erasures[Page] == Erasures)
        return Found;
    }
  }

  // Only the owner of an address may call these for it, within a World::Update.

  /// Returns a sample that is not in use, for an object at \p Address.
  Sample &reserve(uintptr_t Address);
  /// Its Record and End must have been set.
  void insert(Sample &New);
  /// The sample that begins at \p Address, or null.
  Sample *find(uintptr_t Address);
  void erase(Sample &Dead);

  /// Visits every sample, in use or not.
  template <typename Visitor> void forEach(Visitor Visit) const {
    for (const Shard &Part : Shards)
      for (Sample *Each = Part.Newest; Each; Each = Each->Older)
        Visit(*Each);
  }

  // Other threads may change the table during these two.

  /// Whether a sample has ever begun on a page that \p Range overlaps.
  bool hasHadObjectsNear(AddressRange Range) const;
  /// Whether a live one begins in it.
  bool hasObjectIn(AddressRange Range) const;

  // The rest need the world to be stopped.

  void clear();
  /// Keeps the samples, and forgets their accesses.
  void restartAfterFork();

private:
  using Mask = uint16_t;
  static constexpr size_t BytesPerBit = PageSize / (8 * sizeof(Mask));
  static constexpr size_t PagesPerLeaf = RegionSize / PageSize;

  struct Leaf {
    std::atomic<Mask> Covered[PagesPerLeaf];
    std::atomic<uint16_t> Erasures[PagesPerLeaf];
    std::atomic<bool> HasHadStart[PagesPerLeaf];
    std::atomic<Sample *> Highest[PagesPerLeaf];
  };

  /// Guards the lists of some pages, and owns the samples that begin on them.
  struct alignas(arch::CacheLineSize) Shard {
    Lock Guard;
    std::atomic<Sample *> Newest = nullptr;
    Sample *Unused = nullptr;
    Arena Memory;
  };

  static size_t indexOf(uintptr_t Address) {
    return Address % RegionSize / PageSize;
  }
  Shard &shardOf(uintptr_t Address) {
    return Shards[Address / PageSize % std::size(Shards)];
  }

  /// Ends even if the list changes meanwhile.
  [[gnu::always_inline]] static Sample *search(Sample *Each,
                                               uintptr_t Address) {
    for (uintptr_t Last = UINTPTR_MAX; Each && Each->Record.Address < Last;
         Each = Each->Lower) {
      Last = Each->Record.Address;
      if (Last <= Address)
        return Address < Each->End ? Each : nullptr;
    }
    return nullptr;
  }

  /// The first link of a page's list to a sample that does not begin after
  /// \p Address, or the link that ends the list.
  std::atomic<Sample *> &linkTo(uintptr_t Address, uintptr_t Page);
  void updateMask(uintptr_t Page);
  template <typename Function>
  void changeEachPage(const Sample &Of, Function Change);
  template <typename Predicate>
  bool anyPageIn(AddressRange Range, Predicate Holds) const;

  AddressMap<Leaf> Map;
  Shard Shards[16];
};

inline constinit SampleTable TheSamples;

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_TRACKING_SAMPLETABLE_H
