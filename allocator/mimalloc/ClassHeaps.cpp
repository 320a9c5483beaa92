//===- ClassHeaps.cpp - One thread's heaps for one class ------------------===//

#include "allocator/mimalloc/ClassHeaps.h"

#include "allocator/Pacing.h"
#include "allocator/mimalloc/Orphans.h"
#include "allocator/mimalloc/Pages.h"

namespace heapprof::alloc::mi {

/// Hot data earns a huge page once it is well past the first-level TLB's reach.
constexpr size_t HotBytesForHugePages = 512 * KiB;
/// Other data gains mostly by fewer faults, and must fill a few.
constexpr size_t OtherBytesForHugePages = 2 * HugePageSize;

constexpr size_t MaxByteBackoff = 4 * MiB;
/// The frees between censuses when there is nothing to give back.
constexpr size_t IdleFrees = 4096;

static size_t liveBytes(mi_heap_t *Heap) {
  size_t Bytes = 0;
  visitPages(Heap, [&](const mi_heap_area_t &Page) {
    Bytes += Page.used * Page.block_size;
  });
  return Bytes;
}

/// Returns NumHeaps on failure.
unsigned ClassHeaps::findOrMakeHeap(unsigned Group) {
  unsigned ArenaIndex = 0;
  for (unsigned I = 0; I != NumHeaps; ++I) {
    if (States[I].Group != Group)
      continue;
    if (!States[I].IsFull)
      return I;
    ArenaIndex = States[I].ArenaIndex + 1;
  }

  const std::optional<mi_arena_id_t> Arena =
      ArenaIndex < ArenasPerClass ? arenaFor(Class, ArenaIndex) : std::nullopt;
  mi_heap_t *Heap = Arena ? mi_heap_new_in_arena(*Arena) : mi_heap_new();
  if (!Heap)
    return NumHeaps;
  Heaps[NumHeaps] = Heap;
  States[NumHeaps] = {static_cast<uint8_t>(Group),
                      static_cast<uint8_t>(Arena ? ArenaIndex : ArenasPerClass),
                      /*IsFull=*/false, /*LiveBytesWhenFull=*/0};
  return NumHeaps++;
}

mi_heap_t *ClassHeaps::heapFor(unsigned Group) {
  const unsigned I = findOrMakeHeap(Group);
  return I != NumHeaps ? Heaps[I] : nullptr;
}

bool ClassHeaps::markFull(unsigned Group) {
  const unsigned I = findOrMakeHeap(Group);
  if (I == NumHeaps || States[I].ArenaIndex == ArenasPerClass)
    return false;
  States[I].IsFull = true;
  States[I].LiveBytesWhenFull = liveBytes(Heaps[I]);
  return true;
}

size_t ClassHeaps::byteBudget() const {
  return std::min(censusInterval(), MaxPagedBlock);
}

bool ClassHeaps::noteAllocated(size_t Bytes, size_t Frees) {
  Turnover += Bytes;
  if (Turnover < censusInterval())
    return false;
  review(Frees);
  return true;
}

bool ClassHeaps::noteLargeFree(size_t Bytes, size_t Frees) {
  // Unless releases are paused, a block that is worth one gets it at once.
  const bool IsWorthRelease = Bytes >= pacing::MinRelease &&
                              Bytes >= Last.Bytes / 8 &&
                              pacing::mayRelease(Class);
  return givesBack() &&
         noteAllocated(IsWorthRelease ? censusInterval() : Bytes, Frees);
}

ClassHeaps::Census ClassHeaps::takeCensus() {
  Census Result;
  for (unsigned I = 0; I != NumHeaps; ++I) {
    size_t LiveBytes = 0;
    visitPages(Heaps[I], [&](const mi_heap_area_t &Page) {
      ++Result.Pages;
      Result.Objects += Page.used;
      Result.Bytes += Page.committed;
      if (Page.block_size <= MaxSharedBlock)
        Result.BytesOfSmallBlocks += Page.committed;
      LiveBytes += Page.used * Page.block_size;
    });
    if (LiveBytes < States[I].LiveBytesWhenFull / 4 * 3)
      States[I].IsFull = false;
  }
  return Result;
}

bool ClassHeaps::earnsHugePages(const Census &Now) const {
  const Placement Where = placementOf(Class);
  if (Where.heat() == Heat::Hot)
    return Now.Bytes >= HotBytesForHugePages;
  // A large block that is not hot may be mostly untouched.
  return Where != Placement(Heat::Cold, Lifetime::Long) &&
         Now.BytesOfSmallBlocks >= OtherBytesForHugePages;
}

bool ClassHeaps::shouldRelease(const Census &Now) const {
  return givesBack() &&
         Peak >= Now.Bytes + std::max(pacing::MinRelease, Peak / 4) &&
         pacing::mayRelease(Class);
}

void ClassHeaps::review(size_t Frees) {
  const Census Now = takeCensus();
  ByteBackoff = std::min(2 * ByteBackoff, MaxByteBackoff);
  if (Now.Bytes > Peak) {
    pacing::noteGrowth(Class, Now.Bytes - Peak);
    if (Now.Bytes - Peak >= MinInterval / 2) {
      ByteBackoff = MinInterval;
      FreeBackoff = 1;
    }
    Peak = Now.Bytes;
    if (earnsHugePages(Now))
      for (mi_heap_t *Heap : std::span(Heaps, NumHeaps))
        useHugePages(Heap);
  } else if (Now.Bytes <= Last.Bytes && shouldRelease(Now)) {
    release();
    pacing::noteRelease(Class, Peak - Now.Bytes);
    Peak = Now.Bytes;
  }
  scheduleFrees(Now, givesBack() ? orphans::noteFrees(Class, Frees) : 0);
  Last = Now;
  Turnover = 0;
}

void ClassHeaps::scheduleFrees(const Census &Now, size_t Orphans) {
  // While allocations make up for the frees, a census must pay for its walk.
  const size_t MaxFreeBackoff = 256 + 8 * Now.Pages;
  FreeBackoff = Now.Objects < Last.Objects - Last.Objects / 16
                    ? 1
                    : std::min(2 * FreeBackoff, MaxFreeBackoff);

  size_t Interval = IdleFrees;
  if (!givesBack())
    Interval = UINT32_MAX;
  else if (Peak >= pacing::MinRelease)
    Interval = std::max(Now.Objects / 8, FreeBackoff);
  if (Orphans != 0)
    Interval = std::min(Interval, Orphans / 2 + 1);
  FreeBudget = std::min<size_t>(Interval - 1, UINT32_MAX);
}

void ClassHeaps::release() {
  // A forced collection would walk the free lists of every page.
  for (mi_heap_t *Heap : std::span(Heaps, NumHeaps))
    mi_heap_collect(Heap, /*force=*/false);
  releaseUnownedMemory();
  releaseGaps(Class, {Heaps, NumHeaps});
}

void ClassHeaps::trim() {
  release();
  Peak = takeCensus().Bytes;
}

void ClassHeaps::abandon() {
  if (NumHeaps != 0 && States[0].ArenaIndex != ArenasPerClass)
    orphans::anchorPages(Class, Heaps[0]);
  if (!givesBack())
    return;
  // This also takes in what other threads have freed.
  for (mi_heap_t *Heap : std::span(Heaps, NumHeaps))
    mi_heap_collect(Heap, /*force=*/false);
  if (Peak < pacing::MinRelease)
    return;
  review(/*Frees=*/0);
  orphans::add(Class, Last.Objects, Last.Bytes);
}

} // namespace heapprof::alloc::mi
