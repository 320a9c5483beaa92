//===- Slots.h - Which blocks share an arena --------------------*- C++ -*-===//
//
// A slot names one of our arenas. A hot class has a slot per group. Any other
// class has one for its small blocks and one for its bulky ones, which may be
// sparsely used and so stay off huge pages. Slot 0 is jemalloc's own choice.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_ALLOCATOR_JEMALLOC_SLOTS_H
#define HEAPPROF_ALLOCATOR_JEMALLOC_SLOTS_H

#include "allocator/HintWord.h"
#include "allocator/Support.h"

#include <array>

namespace heapprof::alloc::je {

using Slot = uint8_t;

constexpr unsigned NumSlots = NumClasses * Placement::NumGroups;
constexpr size_t MaxSmallSize = 64 * KiB;

constexpr unsigned classOfSlot(Slot Where) { return Where % NumClasses; }

constexpr Placement placementOfSlot(Slot Where) {
  return placementOf(classOfSlot(Where), Where / NumClasses);
}

constexpr bool isBulky(Slot Where) {
  return Where >= NumClasses && placementOfSlot(Where).heat() != Heat::Hot;
}

constexpr Slot slotFor(Placement Hint, size_t Size) {
  if (classOf(Hint) == 0)
    return 0;
  const unsigned Row =
      Hint.heat() == Heat::Hot ? Hint.group() : Size > MaxSmallSize;
  return Row * NumClasses + classOf(Hint);
}

/// The slot of a small block, by the bits of its hint.
INTERNAL inline constexpr auto SmallSlots = [] {
  std::array<Slot, 256> Table{};
  for (unsigned Bits = 0; Bits != Table.size(); ++Bits)
    Table[Bits] = slotFor(Placement::fromState(Bits), 1);
  return Table;
}();

} // namespace heapprof::alloc::je

#endif // HEAPPROF_ALLOCATOR_JEMALLOC_SLOTS_H
