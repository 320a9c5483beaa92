//===- Extents.cpp - The address space of our arenas ----------------------===//

#include "allocator/jemalloc/Extents.h"

#include <sys/mman.h>

namespace heapprof::alloc::je {

constinit std::atomic<SlotTable *> SlotTables[NumSlotTables];

static void *allocateExtent(extent_hooks_t *Hooks, void *Address, size_t Size,
                            size_t Alignment, bool *Zero, bool *Commit,
                            unsigned);

static bool purgeExtent(extent_hooks_t *, void *Start, size_t, size_t Offset,
                        size_t Length, unsigned) {
  const ErrnoKeeper Keeper;
  return madvise(static_cast<char *>(Start) + Offset, Length, MADV_DONTNEED) !=
         0;
}

namespace {
struct Source {
  /// A null hook declines, and one that returns false has succeeded.
  extent_hooks_t Hooks = {.alloc = allocateExtent,
                          .dalloc = nullptr,
                          .destroy = nullptr,
                          .commit = nullptr,
                          .decommit = nullptr,
                          .purge_lazy = nullptr,
                          .purge_forced = purgeExtent,
                          .split = [](auto...) { return false; },
                          .merge = [](auto...) { return false; }};
  /// From here to the next huge page boundary is unused.
  std::atomic<uintptr_t> Spare = 0;
  std::atomic<uintptr_t> Oldest = 0;
  std::atomic<bool> IsHuge = false;
};
} // namespace

static constinit Source Sources[NumSlots];

static void *mapPages(size_t Size) {
  void *Start = mmap(nullptr, Size, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return Start == MAP_FAILED ? nullptr : Start;
}

static bool ensureTable(size_t Index) {
  if (Index >= NumSlotTables)
    return false;
  if (SlotTables[Index])
    return true;
  auto *New = static_cast<SlotTable *>(mapPages(sizeof(SlotTable)));
  if (SlotTable *None = nullptr;
      New && !SlotTables[Index].compare_exchange_strong(None, New))
    munmap(New, sizeof(SlotTable));
  return New != nullptr;
}

/// Records \p Where as the slot of all of the range, or of none if it fails.
static bool assign(uintptr_t Begin, uintptr_t End, Slot Where) {
  constexpr size_t Reach = SlotTable::Reach;
  for (size_t Index = Begin / Reach; Index <= (End - 1) / Reach; ++Index)
    if (!ensureTable(Index))
      return false;
  for (uintptr_t Page = Begin; Page != End; Page += HugePageSize)
    SlotTables[Page / Reach].load()->Slots[Page % Reach / HugePageSize] = Where;
  return true;
}

static void advise(uintptr_t Start, size_t Size, bool IsHuge) {
  madvise(pointerTo(Start), Size, IsHuge ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
}

/// \p Size and \p Alignment are multiples of a huge page. Returns 0 on failure.
static uintptr_t mapFor(Slot Where, size_t Size, size_t Alignment) {
  const uintptr_t Mapping = addressOf(mapPages(Size + Alignment));
  if (Mapping == 0)
    return 0;
  const uintptr_t Start = alignUp(Mapping, Alignment);
  if (Start != Mapping)
    munmap(pointerTo(Mapping), Start - Mapping);
  munmap(pointerTo(Start + Size), Mapping + Alignment - Start);
  if (!assign(Start, Start + Size, Where)) {
    munmap(pointerTo(Start), Size);
    return 0;
  }
  advise(Start, Size, Sources[Where].IsHuge);
  return Start;
}

/// With the option retain:false, jemalloc asks for a few pages at a time.
static uintptr_t takeSpare(Source &From, size_t Size, size_t Alignment) {
  for (uintptr_t Spare = From.Spare;;) {
    const uintptr_t Start = alignUp(Spare, Alignment);
    if (Start + Size > alignUp(Spare, HugePageSize))
      return 0;
    if (From.Spare.compare_exchange_weak(Spare, Start + Size))
      return Start;
  }
}

static void *allocateExtent(extent_hooks_t *Hooks, void *Address, size_t Size,
                            size_t Alignment, bool *Zero, bool *Commit,
                            unsigned) {
  if (Address || std::max(Size, Alignment) > NumSlotTables * SlotTable::Reach)
    return nullptr;
  const ErrnoKeeper Keeper;
  Source &From = *reinterpret_cast<Source *>(Hooks);
  uintptr_t Start = takeSpare(From, Size, Alignment);
  if (Start == 0) {
    Start = mapFor(&From - Sources, alignUp(Size, HugePageSize),
                   std::max(Alignment, HugePageSize));
    if (Start == 0)
      return nullptr;
    From.Spare = Start + Size;
    if (From.Oldest == 0)
      From.Oldest = Start;
  }
  *Zero = *Commit = true;
  return pointerTo(Start);
}

extent_hooks_t *hooksFor(Slot Where) { return &Sources[Where].Hooks; }

bool hasHugePages(Slot Where) { return Sources[Where].IsHuge; }

void setHugePages(Slot Where, bool Wanted) {
  if (Sources[Where].IsHuge.exchange(Wanted) == Wanted)
    return;
  for (size_t Index = 0; Index != NumSlotTables; ++Index) {
    const SlotTable *Table = SlotTables[Index];
    for (size_t Page = 0; Table && Page != SlotTable::Length; ++Page)
      if (Table->Slots[Page] == Where)
        advise(Index * SlotTable::Reach + Page * HugePageSize, HugePageSize,
               Wanted);
  }
  // That covers later faults. jemalloc prefers its oldest memory, so what
  // exists is there. Before Linux 6.1 this fails, and khugepaged does it in
  // time.
  if (const uintptr_t Oldest = Sources[Where].Oldest; Wanted && Oldest != 0)
    madvise(pointerTo(Oldest), HugePageSize, CollapseAdvice);
}

} // namespace heapprof::alloc::je
