//===- Pool.cpp - The empty slabs of all threads and hints ----------------===//

#include "allocator/slabs/Pool.h"

#include <mutex>
#include <sys/mman.h>

namespace heapprof::alloc {

/// A program with less in full slabs gains nothing from huge pages.
constexpr size_t HugeFrom = 4 * MiB / SlabSize;
/// From here on, one huge page that stays empty is a small part of the heap.
constexpr size_t AheadFrom = 48 * MiB / SlabSize;
/// Less than this is not worth the system calls. It is more than a new huge
/// page.
constexpr size_t MinRelease = 3 * MiB / SlabSize;
/// A large pool releases in steps of this fraction of what is in use.
constexpr size_t StepDivisor = 16;
constexpr int64_t RegrowthHalfLifeSeconds = 2;

/// Maps zeros at \p Address, unless something else is there.
static bool mapAt(uintptr_t Address, size_t Bytes) {
  void *Mapped = mmap(pointerTo(Address), Bytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (Mapped != MAP_FAILED && addressOf(Mapped) != Address)
    munmap(Mapped, Bytes);
  if (addressOf(Mapped) != Address)
    return false;
  madvise(Mapped, Bytes, MADV_NOHUGEPAGE);
  return true;
}

/// The range is not reserved, since a program may limit its address space at
/// any time. It begins far from where the kernel is putting new mappings.
void Pool::chooseRange() {
  constexpr unsigned MaxTries = 16;
  void *Probe = mmap(nullptr, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (Probe == MAP_FAILED)
    return;
  munmap(Probe, 1);
  const uintptr_t Busy = addressOf(Probe);
  for (unsigned Try = 1; Try <= MaxTries; ++Try) {
    uintptr_t Table = Busy + (2 * MaxSize * Try);
    if (Busy > 2 * MaxSize * (MaxTries + 1))
      Table = Busy - (2 * MaxSize * Try);
    else if (Busy >
             MaxSize / 16) // In a narrow address space, the low part is free.
      Table = Busy / (Try + 2);
    Table = alignDown(Table, HugePageSize);
    if (growTable(Table)) {
      Slabs = pointerTo<Slab>(Table);
      Base = Table + (MaxSize / SlabSize * sizeof(Slab));
      return;
    }
  }
}

bool Pool::growTable(uintptr_t Table) {
  const size_t Step = std::max(TableBytesPerChunk, pageSize());
  if (!mapAt(Table + (TableChunks * TableBytesPerChunk), Step))
    return false;
  TableChunks += Step / TableBytesPerChunk;
  return true;
}

bool Pool::grow() {
  // Every hinted allocation would otherwise repeat the calls that failed.
  if (FailedSecond == second())
    return false;
  if (TableChunks == 0)
    chooseRange();
  else if (TableChunks == NumChunks && Size != MaxSize)
    growTable(addressOf(Slabs));
  if (TableChunks == NumChunks || !mapAt(Base + Size, HugePageSize)) {
    FailedSecond = second();
    return false;
  }

  const size_t First = NumChunks * SlabsPerChunk;
  Size += HugePageSize;
  ++NumChunks;
  for (size_t Number = First; Number != First + SlabsPerChunk; ++Number)
    Vacant.insert(Number);
  return true;
}

/// Many threads or sizes can take many slabs, and use little of each.
bool Pool::isBeingFilled() const {
  const size_t Count = Filled.load(std::memory_order_relaxed);
  return Count >= std::max(HugeFrom, InUse / 4 * 3);
}

size_t Pool::emptyIn(size_t Index) const {
  return Resident.count(Index * SlabsPerChunk, SlabsPerChunk) +
         Vacant.count(Index * SlabsPerChunk, SlabsPerChunk);
}

/// Failure costs only speed or memory.
void Pool::advise(size_t FirstSlab, size_t Count, int Advice) const {
  madvise(pointerTo(startOf(Slabs[FirstSlab])), Count * SlabSize, Advice);
}

void Pool::makeHuge(size_t Index) {
  const size_t First = Index * SlabsPerChunk;
  Chunks[Index].IsHuge = true;
  advise(First, SlabsPerChunk, MADV_HUGEPAGE);
  // Before Linux 6.1 this fails, and khugepaged does it in time.
  if (Vacant.count(First, SlabsPerChunk) != SlabsPerChunk)
    advise(First, SlabsPerChunk, CollapseAdvice);
  for (size_t Number = First; Number != First + SlabsPerChunk; ++Number)
    if (Vacant.contains(Number)) {
      Vacant.erase(Number);
      Resident.insert(Number);
      Regrowth += isRecent(Chunks[Index].ReleaseSecond);
    }
}

Slab *Pool::take() {
  const std::scoped_lock Locked(Guard);
  if (Resident.size() == 0) {
    const ErrnoKeeper Keeper;
    if (Vacant.size() == 0 && !grow())
      return nullptr;
    forgetOldRegrowth();
    const size_t Index = Vacant.lowest() / SlabsPerChunk;
    // The slabs in use must be copied, which pays if they are few. A small heap
    // waits until the chunk is full, so that no part of a huge page is wasted.
    const size_t Empty = emptyIn(Index);
    if (isBeingFilled() && (Empty == 1 || (Empty >= SlabsPerChunk / 4 * 3 &&
                                           InUse + Regrowth >= AheadFrom)))
      makeHuge(Index);
    else
      Regrowth += isRecent(Chunks[Index].ReleaseSecond);
  }

  auto &From = Resident.size() != 0 ? Resident : Vacant;
  const size_t Number = From.lowest();
  From.erase(Number);
  ++InUse;
  return &Slabs[Number];
}

void Pool::forgetOldRegrowth() {
  const int64_t HalfLives =
      (second() - RegrowthSecond) / RegrowthHalfLifeSeconds;
  Regrowth >>= std::clamp<int64_t>(HalfLives, 0, 63);
  RegrowthSecond += HalfLives * RegrowthHalfLifeSeconds;
}

void Pool::give(Slab &Empty) {
  if (Empty.Carved == Empty.capacity())
    Filled.fetch_sub(1, std::memory_order_relaxed);
  const std::scoped_lock Locked(Guard);
  Resident.insert(&Empty - Slabs);
  --InUse;

  const size_t Step = std::max(MinRelease, InUse / StepDivisor);
  if (Resident.size() < Step)
    return;
  forgetOldRegrowth();
  if (Resident.size() >= Regrowth + Step)
    releaseDownTo(Regrowth);
}

void Pool::trim() {
  const std::scoped_lock Locked(Guard);
  releaseDownTo(0);
}

void Pool::releaseChunk(size_t Index) {
  const size_t End = (Index + 1) * SlabsPerChunk;
  // Or khugepaged would fill the holes again.
  if (Chunks[Index].IsHuge)
    advise(End - SlabsPerChunk, SlabsPerChunk, MADV_NOHUGEPAGE);
  Chunks[Index] = {.IsHuge = false, .ReleaseSecond = second()};
  // Slabs that share a page go back together, once all of them are empty.
  const size_t PerPage = std::max<size_t>(pageSize() / SlabSize, 1);
  const auto CanRelease = [&](size_t First) {
    bool AnyIsResident = false;
    for (size_t Number = First; Number != First + PerPage; ++Number) {
      if (Resident.contains(Number))
        AnyIsResident = true;
      else if (!Vacant.contains(Number))
        return false;
    }
    return AnyIsResident;
  };
  for (size_t First = End - SlabsPerChunk, Next = First; First < End;
       First = Next += PerPage) {
    while (Next != End && CanRelease(Next))
      Next += PerPage;
    if (Next != First)
      advise(First, Next - First, MADV_DONTNEED);
  }
  for (size_t Number = End - SlabsPerChunk; Number != End; ++Number)
    if (Resident.contains(Number)) {
      Resident.erase(Number);
      Vacant.insert(Number);
    }
}

/// The emptiest chunks go first, so that the fewest huge pages are split.
void Pool::releaseDownTo(size_t Kept) {
  const ErrnoKeeper Keeper;
  for (size_t MinEmpty = SlabsPerChunk; MinEmpty != 0; MinEmpty /= 2)
    for (size_t Index = NumChunks; Index-- != 0 && Resident.size() > Kept;)
      if (Resident.count(Index * SlabsPerChunk, SlabsPerChunk) != 0 &&
          emptyIn(Index) >= MinEmpty)
        releaseChunk(Index);
}

} // namespace heapprof::alloc
