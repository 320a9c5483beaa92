//===- ByteCounting.cpp - The policy of detail mode -----------------------===//

#include "runtime/counting/ByteCounting.h"
#include "runtime/counting/ContextTypes.h"
#include "runtime/counting/Policies.h"
#include "runtime/tracking/FastPaths.h"

namespace heapprof::rt {

static ByteReader readerOf(const Object &Any, Origin From) {
  return {Any.Address, From == Origin::Heap ? ByteReader::Object::Heap
                                            : ByteReader::Object::Pool};
}

/// Touched and OnlyWritten are shares of the bytes that this process asked for.
[[gnu::noinline]] static uint64_t addUnusual(const Object &Any,
                                             ByteReader &Reader,
                                             const detail::Type *Shape,
                                             Usage &Sum, Arena &Memory) {
  const raw::ByteTotals Before = Sum.Totals;
  const uint64_t Accesses =
      Sum.addObject(Reader, TheTracker.extentOf(Any), Shape, Memory);
  uint64_t Most = Any.Size;
  if (TheAccounts.isInherited(Any.Account)) {
    Most = 0;
    Sum.Shared.InheritedRead += Sum.Totals.Read - Before.Read;
    Sum.Shared.InheritedWritten += Sum.Totals.Written - Before.Written;
  }
  Sum.Totals.Touched = std::min(Sum.Totals.Touched, Before.Touched + Most);
  Sum.Totals.OnlyWritten =
      std::min(Sum.Totals.OnlyWritten, Before.OnlyWritten + Most);
  return Accesses;
}

/// Returns the accesses, with the \p PlainAccesses of code without detail.
[[gnu::always_inline]] static inline uint64_t
addCounts(const Object &Any, ByteReader &Reader, uint64_t PlainAccesses,
          Usage &Sum, Arena &Memory) {
  const detail::Type *Shape =
      ContextTypes::of(TheAccounts.get(Any.Account).Context);
  Sum.Totals.PlainAccesses += PlainAccesses;
  return PlainAccesses + (Any.UsesSlack || TheAccounts.isInherited(Any.Account)
                              ? addUnusual(Any, Reader, Shape, Sum, Memory)
                              : Sum.addObject(Reader, Any.Size, Shape, Memory));
}

/// A forked child adds no bytes for what it inherited.
static uint64_t bytesTakenBy(const Object &Carved) {
  return TheAccounts.isInherited(Carved.Account) ? 0 : Carved.Size;
}

template <auto Find>
static ByteReader::PoolObject firstPoolObjectIn(AddressRange Range) {
  const std::optional<Object> Found = Find(Range);
  if (!Found)
    return {{Range.End, Range.End}};
  return {{Found->Address, Found->Address + Found->Size}, bytesTakenBy(*Found)};
}

namespace {
/// A census reads pool objects without their locks, since nobody changes them
/// meanwhile, and a thread that has crashed may hold one.
enum class PoolState : bool { Changing, Frozen };
} // namespace

/// Adds an object to any sum, without the live pool objects within it, and
/// changes nothing else.
static uint64_t readLive(const Object &Live, uint64_t PlainAccesses,
                         Origin From, Usage &Sum, Arena &Memory,
                         PoolState State) {
  ByteReader Reader = readerOf(Live, From);
  if (Pools::areInUse())
    Reader.leaveOut(State == PoolState::Frozen
                        ? firstPoolObjectIn<Pools::firstFrozenIn>
                        : firstPoolObjectIn<Pools::firstIn>,
                    TheTracker.extentOf(Live));
  return addCounts(Live, Reader, PlainAccesses, Sum, Memory);
}

/// The thread's account for the context of an object.
static Account &accountOf(Thread &Own, const Object &Any, Origin From) {
  AccountCache &Cache =
      From == Origin::Pool ? Own.PoolAccounts : Own.HeapAccounts;
  Account &Home = TheAccounts.get(Any.Account);
  return Home.Owner == &Cache ? Home : Cache.forContext(Home.Context);
}

/// Reads an object straight into that account.
[[gnu::always_inline]] static inline uint64_t readEnded(Thread &Own,
                                                        const Object &Dead,
                                                        uint64_t PlainAccesses,
                                                        Origin From) {
  ByteReader Reader = readerOf(Dead, From);
  Account &Here = accountOf(Own, Dead, From);
  const AccountUpdate Guard(Here);
  return addCounts(Dead, Reader, PlainAccesses, orNew(Here.Details, Own.Memory),
                   Own.Memory);
}

/// Adds to that account what was read earlier.
static void addEnded(Thread &Own, const Object &Dead, const Usage &Read,
                     Origin From) {
  Account &Here = accountOf(Own, Dead, From);
  const AccountUpdate Guard(Here);
  orNew(Here.Details, Own.Memory).add(Read, Own.Memory);
}

void ByteCounting::restartAfterFork() {
  GranuleCounting::restartAfterFork();
  ByteCounts::restartAfterFork();
}

void ByteCounting::prefetch(uintptr_t Address) {
  GranuleCounting::prefetch(Address);
  ByteCounts::prefetch(Address);
}

void ByteCounting::begin(Thread &Own, AddressRange Block, Account &Here) {
  ByteCounts::clear(Block.Begin, Block.size());
  GranuleCounting::begin(Own, Block, Here);
  orNew(Own.Details, Own.Memory).Untyped = {Block.Begin, Block.size(), &Here};
}

uint64_t ByteCounting::end(Thread &Own, const Object &Dead) {
  return readEnded(Own, Dead, accessesOf(Dead), Origin::Heap);
}

void ByteCounting::release(const Object &Dead) {
  GranuleCounting::release(Dead);
  ByteCounts::release(Dead.Address, Dead.Size);
}

uint64_t ByteCounting::beforeRealloc(Thread &Own, const Object &Old) {
  Usage &Read = orNew(Own.Details, Own.Memory).Reallocating;
  Read.clear();
  return readLive(Old, accessesOf(Old), Origin::Heap, Read, Own.Memory,
                  PoolState::Changing);
}

void ByteCounting::afterRealloc(Thread &Own, const Object &Old,
                                AddressRange New) {
  Usage &Read = Own.Details->Reallocating;
  Read.Totals.Reallocated = New.Begin != 0;
  addEnded(Own, Old, Read, Origin::Heap);
  // Another thread might have the old addresses by now, and need their counts.
  if ((New.Begin != Old.Address || New.size() < Old.Size) &&
      os::isSingleThreaded())
    ByteCounts::release(Old.Address, Old.Size);
}

bool ByteCounting::extend(const Object &Live, size_t Usable) {
  GranuleCounting::extend(Live, Usable);
  ByteCounts::clear(Live.Address + Live.Size, Usable - Live.Size);
  return true;
}

void ByteCounting::beginInPool(Thread &Own, AddressRange Carved,
                               Account &Here) {
  ByteCounts::park(Carved.Begin, Carved.size());
  orNew(Own.Details, Own.Memory).Untyped = {Carved.Begin, Carved.size(), &Here};
}

uint64_t ByteCounting::endInPool(Thread &Own, const Object &Dead) {
  const uint64_t Accesses =
      readEnded(Own, Dead, /*PlainAccesses=*/0, Origin::Pool);
  ByteCounts::wipe(Dead.Address, Dead.Size);
  PoolShares::add(Dead.Address, {Accesses, bytesTakenBy(Dead)});
  return Accesses;
}

uint64_t ByteCounting::endAroundOthers(Thread &Own, const Object &Dead) {
  // Reading takes the locks of pool objects, which come before that of an
  // account.
  Usage &Read = orNew(Own.Details, Own.Memory).Scratch;
  Read.clear();
  const uint64_t Accesses = readLive(Dead, /*PlainAccesses=*/0, Origin::Pool,
                                     Read, Own.Memory, PoolState::Changing);
  addEnded(Own, Dead, Read, Origin::Pool);

  const uintptr_t End = Dead.Address + Dead.Size;
  for (uintptr_t Gap = Dead.Address, From = Gap; Gap < End;) {
    const ByteReader::PoolObject Kept =
        firstPoolObjectIn<Pools::firstIn>({From, End});
    if (Gap < Kept.Begin)
      ByteCounts::wipe(Gap, Kept.Begin - Gap);
    Gap = std::max(Gap, Kept.End);
    From = Kept.Begin + 1;
  }
  PoolShares::add(Dead.Address, {Accesses, bytesTakenBy(Dead)});
  return Accesses;
}

bool ByteCounting::isUsed(AddressRange Range) const {
  return GranuleCounting::isUsed(Range) || ByteCounts::isUsed(Range) ||
         Pools::areInUse();
}

uint64_t ByteCounting::read(const Object &Live, Origin From, CountDetails *&Sum,
                            Arena &Memory) {
  return readLive(Live, GranuleCounting::read(Live, From, Sum, Memory), From,
                  orNew(Sum, Memory), Memory, PoolState::Frozen);
}

void ByteCounting::add(CountDetails *&Sum, const CountDetails &More,
                       Arena &Memory) {
  orNew(Sum, Memory).add(More, Memory);
}

/// Whether a stopped thread may be about to announce the type of its newest
/// object, and has not used that yet.
static bool mayAnnounceType(const Thread &Stopped, Arena &Scratch) {
  const auto [Address, Size, Home] = Stopped.Details->Untyped;
  if (!Home || !Stopped.isInUse() || &Stopped == Thread::attached())
    return false;
  const bool IsPool =
      (Contexts::All[Home->Context].Flags & raw::Context::Pool) != 0;
  const std::optional<Object> Live =
      IsPool ? Pools::firstFrozenIn({Address, Address + 1})
             : TheTracker.objects().find(Address);
  const detail::Type *Shape = ContextTypes::of(Home->Context);
  CountDetails *Unused = nullptr;
  return Live && &TheAccounts.get(Live->Account) == Home && Shape &&
         ContextTypes::fits(*Shape, Size) &&
         ThePolicy->read(*Live, IsPool ? Origin::Pool : Origin::Heap, Unused,
                         Scratch) == 0;
}

void ByteCounting::addThread(const Thread &Stopped, Tally &Sums) {
  if (!Stopped.Details)
    return;
  const auto SumOf = [&](const Account &Home) -> Usage & {
    return orNew(Sums.totalsOfContext(Home.Context).Details, Sums.Memory);
  };
  // While an object is unused, it adds nothing to the fields whatever its type.
  if (mayAnnounceType(Stopped, Sums.Memory))
    ++SumOf(*Stopped.Details->Untyped.Home).TypedObjects;
  if (Stopped.Reallocating)
    SumOf(TheAccounts.get(Stopped.Reallocating->Record.Account))
        .add(Stopped.Details->Reallocating, Sums.Memory);
}

void ByteCounting::finish(Tally &Sums) {
  Sums.HasUsages = true;
  for (ContextId Id = 0; Id < Sums.Entries.size(); ++Id) {
    const Tally::Entry &Each = Sums.Entries[Id];
    const Usage *Used = Each.Totals ? Each.Totals->Details : nullptr;
    // A forked child may have used an inherited arena through its pool alone.
    if (Each.isEmpty() && (!Used || (Used->Shared.PoolAccesses == 0 &&
                                     Used->Shared.PoolBytes == 0)))
      continue;
    Tally::ContextTotals &Sum = Sums.totalsOfContext(Id);
    Usage &Bytes = orNew(Sum.Details, Sums.Memory);
    auto &Stored = *Sums.Memory.allocate<Tally::ByteUsage>();
    const detail::Type *Shape = ContextTypes::of(Id);
    if (Shape && Bytes.TypedObjects != Sum.All.Total.Objects) {
      Stored.Header.Flags = raw::Usage::NoOffsets;
    } else {
      Stored.Type = ContextTypes::bytesOf(Shape);
      Stored.Stretches = Bytes.stretches(Shape, Sums.Memory);
    }
    Stored.Header.Totals = Bytes.Totals;
    Stored.Header.NumStretches = Stored.Stretches.size();
    Stored.Header.Shared = Bytes.Shared;
    Sum.Usage = &Stored;
  }
}

void startByteCounting() {
  static constinit ByteCounting Policy;
  if (!ThePolicy || !ThePolicy->countsAccesses())
    GranuleCounts::start();
  ByteCounts::start();
  ContextTypes::start();
  TheTracker.start(Policy);
}

} // namespace heapprof::rt
