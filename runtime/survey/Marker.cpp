//===- Marker.cpp - Follows pointers through the heap ---------------------===//

#include "runtime/survey/Marker.h"

#include "format/Shadow.h"
#include "runtime/tracking/Tracker.h"

#include <algorithm>
#include <bit>

namespace heapprof::rt {

using Region = HeapIndex::Region;

constexpr size_t MaxSmallSize = 4096;
/// In a longer range, it pays to ask which pages have data.
constexpr size_t MaxDenseSize = size_t{64} << 10;

[[gnu::always_inline]] static inline std::optional<Object>
objectAt(uintptr_t Address) {
  return TheTracker.objects().find(Address);
}

/// A pointer to an empty object counts too.
static AddressRange extentOf(const Object &Live) {
  return {Live.Address,
          Live.Address + std::max<size_t>(TheTracker.extentOf(Live), 1)};
}

Marker::Marker(const HeapIndex &Index, os::PageMap &Pages)
    : Index(Index), Pages(Pages) {
  Index.forEachStart([&](Region &, uintptr_t Address) {
    const std::optional<Object> Live = objectAt(Address);
    const AddressRange Extent = Live ? extentOf(*Live) : AddressRange();
    if (Extent.size() > MaxSmallSize)
      Large.assign(Extent, 0);
    Heap = {std::min(Heap.Begin, Address), std::max(Heap.End, Extent.End)};
    ++MaxPending;
  });
  Heap.Begin = std::min(Heap.Begin, Heap.End);
  Pending =
      static_cast<AddressRange *>(os::mapPages(MaxPending * sizeof *Pending));
}

Marker::~Marker() {
  if (Pending)
    os::unmapPages(Pending, MaxPending * sizeof *Pending);
  Large.clear();
}

uintptr_t Marker::startBelow(uintptr_t Word) const {
  constexpr size_t Step = HeapIndex::BytesPerWord;
  uint64_t Mask = (2 * HeapIndex::Bitmap::bitOf(Word)) - 1;
  for (uintptr_t At = alignDown(Word, Step); Word - At <= MaxSmallSize + Step;
       At -= Step, Mask = UINT64_MAX)
    if (Region *Home = Index.regionOf(At))
      if (const uint64_t Bits = Home->Starts.wordOf(At) & Mask)
        return At + ((std::bit_width(Bits) - 1) * HeapIndex::BytesPerBit);
  return 0;
}

[[gnu::always_inline]] inline std::optional<Object>
Marker::objectAround(uintptr_t Word) const {
  uintptr_t Start = startBelow(Word);
  if (Start == 0)
    if (const auto Around = Large.firstIn({Word, Word + 1}))
      Start = Around->Range.Begin;
  const std::optional<Object> Live = objectAt(Start);
  return Live && extentOf(*Live).contains(Word) ? Live : std::nullopt;
}

/// glibc points to a free chunk by an address 16 bytes before its data, and
/// lends the first 8 of those to the block before it.
static bool isChunkAfter(const Object &Block, uintptr_t Word) {
  return Word != Block.Address && Word % 16 == 0 &&
         extentOf(Block).End - Word <= 8 && !objectAt(Word + 16);
}

bool Marker::isReadable(uintptr_t Address) const {
  using enum HeapIndex::Page::State;
  Region *Home = Index.regionOf(Address);
  if (!Home)
    return os::isReadable(Address);
  auto &Access = Home->pageOf(Address).Access;
  if (Access == Unknown)
    Access = os::isReadable(Address) ? Readable : Unreadable;
  return Access == Readable;
}

/// Visits the words that may point into the heap.
template <typename Visitor>
void Marker::forEachWord(AddressRange Range, Visitor Visit) {
  const bool MayBeSparse = Range.size() > MaxDenseSize;
  const uintptr_t End = alignDown(Range.End, sizeof(uintptr_t));
  for (uintptr_t At = alignUp(Range.Begin, sizeof At), Stop = 0; At < End;
       At = Stop) {
    At = MayBeSparse ? Pages.skipEmptyPages({At, End}) : At;
    Stop = std::min(alignUp(At + 1, os::pageSize()), End);
    if (At == End || !isReadable(At))
      continue;
    for (const AddressRange Bounds = Heap; At != Stop; At += sizeof At)
      if (const uintptr_t Word =
              untagged(*reinterpret_cast<const uintptr_t *>(At));
          Bounds.contains(Word))
        Visit(At, Word);
  }
}

void Marker::push(const Object &Live) {
  HEAPPROF_ASSERT(NumPending < MaxPending);
  AddressRange &Extent = Pending[NumPending++] = extentOf(Live);
  // Slack that shares its counter with the object is not recorded.
  if (TheTracker.hasRevealedSlack() && ThePolicy->countsAccesses())
    Extent.End = alignUp(Extent.End, shadow::GranuleSize);
}

void Marker::follow(uintptr_t Word, Root From) {
  // Most pointers lead to the start of an object that is marked already.
  if (Region *Home = Index.regionOf(Word); Home && Home->Reached.test(Word))
    return;
  const std::optional<Object> Live = objectAround(Word);
  if (!Live || Live->Address == Spared ||
      (From == Root::StaticOfLibc && isChunkAfter(*Live, Word)))
    return;
  Region &Home = *Index.regionOf(Live->Address);
  if (Home.Reached.test(Live->Address) || (Home.*Setting).test(Live->Address))
    return;
  (Home.*Setting).set(Live->Address);
  MarkedBytes += TheAccounts.isInherited(Live->Account) ? 0 : Live->Size;
  push(*Live);
}

void Marker::drain() {
  while (NumPending != 0) {
    AddressRange Next = Pending[--NumPending];
    // Going through a large table in pieces keeps the stack short.
    if (Next.size() > 8 * MaxDenseSize)
      Next.Begin = Pages.skipEmptyPages(Next);
    if (Next.size() > 8 * MaxDenseSize) {
      Pending[NumPending++] = {Next.Begin + (4 * MaxDenseSize), Next.End};
      Next.End = Next.Begin + (4 * MaxDenseSize);
    }
    forEachWord(Next, [&](uintptr_t, uintptr_t Word) { follow(Word); });
  }
}

void Marker::markPointer(uintptr_t Word) {
  if (Heap.contains(untagged(Word)))
    follow(untagged(Word));
  drain();
}

void Marker::markFrom(AddressRange Range, Root Kind) {
  forEachWord(Range, [&](uintptr_t At, uintptr_t Word) {
    if (Kind != Root::Plain && Heap.contains(At) && objectAround(At))
      return;
    follow(Word, Kind);
    // The map of pages has one window, which this would keep moving.
    if (NumPending > MaxDenseSize)
      drain();
  });
  drain();
}

uint64_t Marker::flood(const Object &Source, Marks Which) {
  Setting = Which;
  Spared = Source.Address;
  MarkedBytes = 0;
  push(Source);
  drain();
  return MarkedBytes;
}

void Marker::findLost(Tally &Sums) {
  // What a forked child's ancestors allocated is for them to report.
  const auto ForEachUnreached = [&](auto Visit) {
    Index.forEachStart([&](Region &Home, uintptr_t Address) {
      if (Home.Reached.test(Address))
        return;
      if (const std::optional<Object> Live = objectAt(Address))
        if (Tally::ContextTotals *Sum = Sums.totalsOf(Live->Account))
          Visit(*Live, *Sum, Home.PointedTo.test(Address));
    });
  };

  bool AnyAreLost = false;
  ForEachUnreached([&](const Object &Lost, auto &Sum, bool IsPointedTo) {
    AnyAreLost = true;
    ++Sum.LostObjects;
    Sum.LostBytes += Lost.Size;
    Sum.IndirectlyLostBytes += Lost.Size;
    if (!IsPointedTo)
      flood(Lost, &Region::PointedTo);
  });
  if (!AnyAreLost)
    return;
  ForEachUnreached([&](const Object &Lost, auto &Sum, bool IsPointedTo) {
    if (IsPointedTo)
      return;
    Sum.IndirectlyLostBytes -= Lost.Size;
    Sum.LostThroughBytes += flood(Lost, &Region::Reached);
  });
}

} // namespace heapprof::rt
