//===- Heap.cpp - The slabs of one thread ---------------------------------===//

#include "allocator/slabs/Heap.h"

#include <mutex>
#include <utility>

namespace heapprof::alloc {

using enum Slab::Status;

/// A full slab is listed again once this fraction of it is free.
constexpr unsigned RelistDivisor = 16;
/// The size that the bin of empty requests hands out.
constexpr size_t EmptyBlockSize = MinAlignment;

bool Heap::pushRemote(Slab &Home, void *Block, bool IsLocked) {
  const uintptr_t Start = alignDown(addressOf(Block), SlabSize);
  Slab::RemoteList Old = Home.Remote.load();
  Slab::RemoteList New = {0, static_cast<uint16_t>(addressOf(Block) - Start)};
  do {
    New.Count = Old.Count + 1;
    if (!IsLocked && Home.Used.load(std::memory_order_relaxed) - New.Count <=
                         Home.Threshold.load())
      return false;
    static_cast<FreeBlock *>(Block)->Next =
        Old.Count != 0 ? pointerTo<FreeBlock>(Start + Old.FirstOffset)
                       : nullptr;
  } while (!Home.Remote.compare_exchange_weak(Old, New));
  return true;
}

void Heap::deallocate(Pool &Slabs, void *Block, const Heap *Own) {
  Slab &Home = Slabs.slabOf(Block);
  Heap &Owner = *Home.Owner;
  const auto Push = &Owner == Own ? pushLocal : pushRemote;
  if (Owner.IsAbandoned || Push(Home, Block, /*IsLocked=*/false))
    return;
  const std::scoped_lock Locked(Owner.Guard);
  Push(Home, Block, /*IsLocked=*/true);
  Owner.review(Slabs, Home);
}

void Heap::unlist(Bin &From, Slab &Which) {
  Which.Previous->Next = Which.Next;
  Which.Next->Previous = Which.Previous;
  if (From.Oldest == &Which)
    From.Oldest = Which.Next != &Which ? Which.Next : nullptr;
}

void Heap::review(Pool &Slabs, Slab &Which) {
  // It became current while we waited, and its counts change without the lock.
  if (Which.State == Current)
    return;
  const int Live =
      Which.Used.load(std::memory_order_acquire) - Which.Remote.load().Count;
  if (Live > Which.Threshold.load())
    return;
  Bin &Home = Bins[Which.Hint][Which.BinIndex];
  if (Live == 0) {
    if (Which.State == Listed)
      unlist(Home, Which);
    Slabs.give(Which);
    return;
  }

  Which.State = Listed;
  Which.Threshold.store(0, std::memory_order_relaxed);
  if (!Home.Oldest)
    Home.Oldest = Which.Previous = &Which;
  Which.Next = Home.Oldest;
  Which.Previous = std::exchange(Home.Oldest->Previous, &Which);
  Which.Previous->Next = &Which;
}

void Heap::retire(Pool &Slabs, Bin &From) {
  Slab &Which = *std::exchange(From.Current, nullptr);
  Which.State = Full;
  Which.Threshold = static_cast<int16_t>(Which.capacity() -
                                         (Which.capacity() / RelistDivisor));
  review(Slabs, Which);
}

FreeBlock *Heap::takeFreeBlocks(Pool &Slabs, Slab &From) {
  const uintptr_t Start = Slabs.startOf(From);
  FreeBlock *First = std::exchange(From.Free, nullptr);
  if (!First && From.Remote.load(std::memory_order_relaxed).Count != 0)
    First = pointerTo<FreeBlock>(Start + From.Remote.exchange({}).FirstOffset);

  // Carving one of the system's pages at a time leaves the others untouched.
  if (const unsigned Left = From.capacity() - From.Carved;
      !First && Left != 0) {
    const unsigned Count =
        std::min<unsigned>(Left, MinPageSize / From.BlockSize);
    const size_t Size = From.BlockSize;
    const uintptr_t Begin = Start + (From.Carved * Size);
    const uintptr_t Last = Begin + ((Count - 1) * Size);
    for (uintptr_t Each = Begin; Each != Last; Each += Size)
      pointerTo<FreeBlock>(Each)->Next = pointerTo<FreeBlock>(Each + Size);
    pointerTo<FreeBlock>(Last)->Next = nullptr;
    First = pointerTo<FreeBlock>(Begin);
    From.Carved += Count;
    if (Count == Left)
      Slabs.noteFilled();
  }
  From.Used.store(From.Carved, std::memory_order_relaxed);
  return First;
}

void *Heap::allocate(Pool &Slabs, uint8_t Hint, size_t Size) {
  if (void *Block = tryToAllocate(Hint, Size))
    return Block;
  Bin &From = Bins[Hint][Size / SizeStep];
  FreeBlock *Block =
      From.Current ? takeFreeBlocks(Slabs, *From.Current) : nullptr;
  if (!Block) {
    const std::scoped_lock Locked(Guard);
    if (From.Current)
      retire(Slabs, From);
    Slab *Next = From.Oldest;
    if (Next) {
      unlist(From, *Next);
    } else {
      Next = Slabs.take();
      if (!Next)
        return nullptr;
      Next->Owner = this;
      Next->BlockSize = Size != 0 ? Size : EmptyBlockSize;
      Next->Hint = Hint;
      Next->BinIndex = Size / SizeStep;
      Next->Free = nullptr;
      Next->Carved = 0;
      Next->Remote.store({}, std::memory_order_relaxed);
      UsedHints[Hint] = true;
    }
    Next->State = Current;
    Next->Threshold.store(-1, std::memory_order_relaxed);
    From.Current = Next;
    Block = takeFreeBlocks(Slabs, *Next);
  }
  AtHand[Hint][Size / SizeStep] = Block->Next;
  return Block;
}

void Heap::flush(Pool &Slabs) {
  const std::scoped_lock Locked(Guard);
  for (size_t Hint = 0; Hint != NumHints; ++Hint)
    for (size_t Index = 0; UsedHints[Hint] && Index != NumSizes; ++Index) {
      Bin &Each = Bins[Hint][Index];
      if (!Each.Current)
        continue;
      while (void *Block = tryToAllocate(Hint, Index * SizeStep))
        pushLocal(*Each.Current, Block, /*IsLocked=*/true);
      retire(Slabs, Each);
    }
}

} // namespace heapprof::alloc
