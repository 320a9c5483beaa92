//===- Marker.h - Follows pointers through the heap -------------*- C++ -*-===//
//
// Any aligned word that points at or into a live object counts as a pointer to
// it. What the roots do not reach that way is lost. Three passes tell why:
//
// 1. All that the roots reach is marked as Reached.
// 2. Each other object that is not yet PointedTo marks what it reaches, apart
//    from itself, as PointedTo. The objects that remain are lost *directly*:
//    the head of a list, say, or one member of a cycle.
// 3. Each of those marks what it reaches as Reached, and is blamed for it.
//
// No object is scanned more than three times. No page is read unless the kernel
// says that it can be, and no other thread may run meanwhile.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_SURVEY_MARKER_H
#define HEAPPROF_RUNTIME_SURVEY_MARKER_H

#include "runtime/os/AddressSpace.h"
#include "runtime/support/RangeMap.h"
#include "runtime/tracking/HeapIndex.h"
#include "runtime/tracking/Tally.h"

#include <optional>

namespace heapprof::rt {

class Marker {
public:
  Marker(const HeapIndex &Index, os::PageMap &Pages);
  Marker(const Marker &) = delete;
  Marker &operator=(const Marker &) = delete;
  ~Marker();

  /// False if there was no memory for it. Nothing else may be called then.
  bool isReady() const { return Pending != nullptr; }

  enum class Root : uint8_t {
    Plain,
    /// It may have objects within it, which are no roots for that.
    Static,
    /// The same, and it has the state of glibc's allocator.
    StaticOfLibc,
  };
  void markFrom(AddressRange Range, Root Kind = Root::Plain);
  void markPointer(uintptr_t Word);

  /// Makes the last two passes, and adds the lost objects to \p Sums.
  void findLost(Tally &Sums);

private:
  using Marks = HeapIndex::Bitmap HeapIndex::Region::*;

  /// Where the last object begins that is near enough below \p Word, or 0.
  uintptr_t startBelow(uintptr_t Word) const;
  std::optional<Object> objectAround(uintptr_t Word) const;
  bool isReadable(uintptr_t Address) const;
  template <typename Visitor>
  void forEachWord(AddressRange Range, Visitor Visit);

  void follow(uintptr_t Word, Root From = Root::Plain);
  void push(const Object &Live);
  void drain();
  /// Sets \p Which for all that \p Source reaches. Returns their bytes.
  uint64_t flood(const Object &Source, Marks Which);

  const HeapIndex &Index;
  os::PageMap &Pages;
  /// Covers all objects.
  AddressRange Heap = {UINTPTR_MAX, 0};
  /// The objects whose start may be too far from a pointer to search for it.
  RangeMap Large;

  /// A stack of what is marked and not scanned yet.
  AddressRange *Pending = nullptr;
  size_t NumPending = 0;
  size_t MaxPending = 2;

  Marks Setting = &HeapIndex::Region::Reached;
  /// The object that the current flood began at.
  uintptr_t Spared = 0;
  uint64_t MarkedBytes = 0;
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_SURVEY_MARKER_H
