//===- Extents.h - The address space of our arenas --------------*- C++ -*-===//
//
// Our arenas get their memory in whole huge pages, which they never unmap. So
// classes share no huge page, and a small table tells free the slot of a block.
//
// Everything here is thread-safe and lock-free.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_ALLOCATOR_JEMALLOC_EXTENTS_H
#define HEAPPROF_ALLOCATOR_JEMALLOC_EXTENTS_H

#include "allocator/jemalloc/Library.h"
#include "allocator/jemalloc/Slots.h"

namespace heapprof::alloc::je {

/// The slot of each huge page in an aligned range of addresses.
struct SlotTable {
  static constexpr size_t Length = 16384;
  static constexpr size_t Reach = Length * HugePageSize;
  std::atomic<Slot> Slots[Length];
};

constexpr size_t NumSlotTables = AddressSpaceSize / SlotTable::Reach;
INTERNAL extern constinit std::atomic<SlotTable *> SlotTables[NumSlotTables];

/// 0 for null, and for any block that is not in one of our arenas.
inline Slot slotOf(const void *Block) {
  const size_t Index = addressOf(Block) / SlotTable::Reach;
  if (Index >= NumSlotTables) [[unlikely]]
    return 0;
  const SlotTable *Table = SlotTables[Index].load(std::memory_order_acquire);
  const size_t Page = addressOf(Block) / HugePageSize % SlotTable::Length;
  return Table ? Table->Slots[Page].load(std::memory_order_relaxed) : 0;
}

/// The hooks for the arena of \p Where.
extent_hooks_t *hooksFor(Slot Where);

/// Applies to the memory that the slot has, and to what it gets later.
void setHugePages(Slot Where, bool Wanted);
bool hasHugePages(Slot Where);

} // namespace heapprof::alloc::je

#endif // HEAPPROF_ALLOCATOR_JEMALLOC_EXTENTS_H
