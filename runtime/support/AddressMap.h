//===- AddressMap.h - Side data, indexed by address -------------*- C++ -*-===//

#ifndef HEAPPROF_RUNTIME_SUPPORT_ADDRESSMAP_H
#define HEAPPROF_RUNTIME_SUPPORT_ADDRESSMAP_H

#include "runtime/os/Memory.h"
#include "runtime/support/Arena.h"

#include <atomic>
#include <cstdint>
#include <utility>

namespace heapprof::rt {

constexpr unsigned RegionShift = 26;
constexpr uintptr_t RegionSize = uintptr_t{1} << RegionShift;

/// Gives each region of the address space a Leaf, mapped on first use and full
/// of zeros. Lock-free, and safe in a signal handler. Leaves stay
/// mapped.
template <typename Leaf> class AddressMap {
public:
  void start() {
    Nodes = static_cast<std::atomic<Node *> *>(
        mapOrDie(NumRegions * sizeof(std::atomic<Node *>)));
  }

  Leaf *find(uintptr_t Address) const {
    return entryFor(Address).load(std::memory_order_acquire);
  }

  Leaf &findOrCreate(uintptr_t Address) {
    Leaf *Found = find(Address);
    return Found ? *Found : create(Address);
  }

  /// Calls \p Visit with each leaf and the first address of its region.
  template <typename Visitor> void forEachLeaf(Visitor Visit) const {
    for (Node *N = Newest.load(std::memory_order_acquire); N; N = N->Older)
      Visit(static_cast<Leaf &>(*N), N->Region);
  }

  /// Fills all leaves with zeros again.
  void clear() {
    forEachLeaf(
        [](Leaf &Data, uintptr_t) { os::releasePages(&Data, sizeof(Leaf)); });
  }

  /// Undoes `start`, if that was called. No thread may be using the map.
  void stopForTesting() {
    while (Node *Dead = Newest) {
      Newest = Dead->Older;
      os::unmapPages(Dead, sizeof(Node));
    }
    if (Nodes)
      os::unmapPages(std::exchange(Nodes, nullptr), NumRegions * sizeof *Nodes);
  }

private:
  static constexpr size_t NumRegions = size_t{1}
                                       << (arch::MaxAddressBits - RegionShift);

  struct Node : Leaf {
    alignas(arch::MaxPageSize) Node *Older;
    uintptr_t Region;
  };

  std::atomic<Node *> &entryFor(uintptr_t Address) const {
    return Nodes[(Address >> RegionShift) % NumRegions];
  }

  [[gnu::noinline]] Leaf &create(uintptr_t Address) {
    auto *New = static_cast<Node *>(mapOrDie(sizeof(Node)));
    New->Region = alignDown(Address, RegionSize);
    // List it before anyone can use it. If it then loses the race for its
    // entry, it stays in the list, empty.
    New->Older = Newest.load();
    while (!Newest.compare_exchange_weak(New->Older, New)) {
    }
    Node *Winner = nullptr;
    return entryFor(Address).compare_exchange_strong(Winner, New) ? *New
                                                                  : *Winner;
  }

  std::atomic<Node *> *Nodes = nullptr;
  std::atomic<Node *> Newest = nullptr;
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_SUPPORT_ADDRESSMAP_H
