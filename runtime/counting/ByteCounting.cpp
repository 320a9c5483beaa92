//===- ByteCounting.cpp - Detail mode's part in tracking ------------------===//

#include "runtime/counting/ByteCounting.h"

#include "runtime/shadow/granules/GranuleCounts.h"
#include "runtime/tracking/Census.h"
#include "runtime/tracking/Pools.h"
#include "runtime/tracking/Tracker.h"
#include "runtime/tracking/World.h"

namespace heapprof::rt {

/// By context. These are copies, as a library may be unloaded.
static std::atomic<const detail::Type *> *Types;

void Detail::start() {
  ByteCounts::start();
  Types = static_cast<decltype(Types)>(
      mapOrDie((ContextLimit::Max + 1) * sizeof *Types));
}

const detail::Type *Detail::typeOf(ContextId Id) {
  return Types[Id].load(std::memory_order_acquire);
}

void Detail::began(Thread &Own, uintptr_t Address, size_t Size, Account &Here,
                   Usage::Kind Which) {
  if (Which == Usage::Kind::Pool) {
    ByteCounts::park(Address, Size);
  } else {
    ByteCounts::clear(Address, Size);
    // Only code without detail uses these.
    GranuleCounts::clear(Granules::covering(Address, Size));
  }
  Own.Untyped = {Address, Size, &Here};
}

/// Touched and OnlyWritten are shares of the bytes that this process asked for.
[[gnu::noinline]] static uint64_t addUnusual(const Object &Any,
                                             ByteReader &Reader,
                                             const detail::Type *Shape,
                                             Usage &Sum, Arena &Memory) {
  const raw::ByteTotals Before = Sum.Totals;
  const uint64_t Accesses =
      Sum.addObject(Reader, Tracker::extentOf(Any), Shape, Memory);
  uint64_t Most = Any.Size;
  if (Accounts::isInherited(Any.Account)) {
    Most = 0;
    Sum.Shared.InheritedRead += Sum.Totals.Read - Before.Read;
    Sum.Shared.InheritedWritten += Sum.Totals.Written - Before.Written;
  }
  Sum.Totals.Touched = std::min(Sum.Totals.Touched, Before.Touched + Most);
  Sum.Totals.OnlyWritten =
      std::min(Sum.Totals.OnlyWritten, Before.OnlyWritten + Most);
  return Accesses;
}

[[gnu::always_inline]] static inline uint64_t add(const Object &Any,
                                                  ByteReader &Reader,
                                                  uint64_t PlainAccesses,
                                                  Usage &Sum, Arena &Memory) {
  const detail::Type *Shape =
      Detail::typeOf(Accounts::get(Any.Account).Context);
  Sum.Totals.PlainAccesses += PlainAccesses;
  return PlainAccesses + (Any.UsesSlack || Accounts::isInherited(Any.Account)
                              ? addUnusual(Any, Reader, Shape, Sum, Memory)
                              : Sum.addObject(Reader, Any.Size, Shape, Memory));
}

/// A forked child adds no bytes for what it inherited.
static uint64_t bytesTakenBy(const Object &Carved) {
  return Accounts::isInherited(Carved.Account) ? 0 : Carved.Size;
}

template <auto Find>
static ByteReader::PoolObject firstPoolObjectIn(AddressRange Range) {
  const std::optional<Object> Found = Find(Range);
  if (!Found)
    return {{Range.End, Range.End}};
  return {{Found->Address, Found->Address + Found->Size}, bytesTakenBy(*Found)};
}

uint64_t Detail::read(const Object &Live, uint64_t PlainAccesses,
                      Usage::Kind Which, Usage &Sum, Arena &Memory,
                      PoolState State) {
  ByteReader Reader(Live.Address, Which);
  if (Pools::areInUse())
    Reader.leaveOut(State == PoolState::Frozen
                        ? firstPoolObjectIn<Pools::firstFrozenIn>
                        : firstPoolObjectIn<Pools::firstIn>,
                    Tracker::extentOf(Live));
  return add(Live, Reader, PlainAccesses, Sum, Memory);
}

static Usage &usageAt(Account &Here, Arena &Memory) {
  if (!Here.Bytewise)
    Here.Bytewise = Memory.allocate<Usage>();
  return *Here.Bytewise;
}

/// The thread's account for the context of an object.
static Account &accountOf(Thread &Own, const Object &Any, Usage::Kind Which) {
  AccountCache &Cache =
      Which == Usage::Kind::Pool ? Own.PoolAccounts : Own.HeapAccounts;
  Account &Home = Accounts::get(Any.Account);
  return Home.Owner == &Cache ? Home : Cache.forContext(Home.Context);
}

uint64_t Detail::ended(Thread &Own, const Object &Dead, uint64_t PlainAccesses,
                       Usage::Kind Which) {
  ByteReader Reader(Dead.Address, Which);
  Account &Here = accountOf(Own, Dead, Which);
  const AccountUpdate Guard(Here);
  const uint64_t Accesses =
      add(Dead, Reader, PlainAccesses, usageAt(Here, Own.Memory), Own.Memory);
  if (Which == Usage::Kind::Heap)
    ByteCounts::release(Dead.Address, Dead.Size);
  return Accesses;
}

void Detail::reallocated(Thread &Own, const Object &Old, uintptr_t New,
                         size_t Size) {
  Own.ReallocatingUse.Totals.Reallocated = New != 0;
  Account &Here = accountOf(Own, Old, Usage::Kind::Heap);
  const AccountUpdate Guard(Here);
  usageAt(Here, Own.Memory).add(Own.ReallocatingUse, Own.Memory);
  // Another thread might have the old addresses by now, and need their counts.
  if ((New != Old.Address || Size < Old.Size) && os::isSingleThreaded())
    ByteCounts::release(Old.Address, Old.Size);
}

void Detail::returnToArena(const Object &Dead, uint64_t Accesses) {
  ByteCounts::wipe(Dead.Address, Dead.Size);
  PoolShares::add(Dead.Address, {Accesses, bytesTakenBy(Dead)});
}

uint64_t Detail::endedAroundOthers(Thread &Own, const Object &Dead) {
  // Reading takes the locks of pool objects, which come before that of an
  // account.
  Own.Scratch.clear();
  const uint64_t Accesses = read(Dead, /*PlainAccesses=*/0, Usage::Kind::Pool,
                                 Own.Scratch, Own.Memory);
  {
    Account &Here = accountOf(Own, Dead, Usage::Kind::Pool);
    const AccountUpdate Guard(Here);
    usageAt(Here, Own.Memory).add(Own.Scratch, Own.Memory);
  }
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

static bool fits(const detail::Type &Shape, uint64_t Size) {
  using enum detail::Type::Shape;
  if (Size < Shape.Prefix)
    return false;
  Size -= Shape.Prefix;
  if (Shape.Form == Array)
    return Size % Shape.Size == 0;
  return Shape.Form == Header ? Size >= Shape.Size : Size == Shape.Size;
}

bool Detail::mayAnnounceType(const Thread &Other, Arena &Scratch) {
  const auto [Address, Size, Home] = Other.Untyped;
  if (!Home || !Other.isInUse() || &Other == Thread::attached())
    return false;
  const bool IsPool =
      (Contexts::All[Home->Context].Flags & raw::Context::Pool) != 0;
  const std::optional<Object> Live =
      IsPool ? Pools::firstFrozenIn({Address, Address + 1})
             : Tracker::objects().find(Address);
  const detail::Type *Shape = typeOf(Home->Context);
  Usage Unused = {};
  return Live && Live->Account == Home->Id && Shape && fits(*Shape, Size) &&
         read(*Live, IsPool ? 0 : Tracker::accessesOf(*Live),
              IsPool ? Usage::Kind::Pool : Usage::Kind::Heap, Unused, Scratch,
              PoolState::Frozen) == 0;
}

/// Whether \p Shape is, or now becomes, the type of the context.
static bool adopt(ContextId Id, const detail::Type &Shape, Arena &Memory) {
  const std::string_view Bytes = Detail::bytesOf(&Shape);
  const detail::Type *Known = Detail::typeOf(Id);
  if (!Known) {
    char *Copy = Memory.allocate<char>(Bytes.size());
    std::ranges::copy(Bytes, Copy);
    if (Types[Id].compare_exchange_strong(
            Known, reinterpret_cast<const detail::Type *>(Copy)))
      return true;
  }
  return Detail::bytesOf(Known) == Bytes;
}

void Detail::announceType(Thread &Own, uintptr_t Address,
                          const detail::Type &Shape) {
  const World::Update Guard(Own);
  Account *Here = Own.Untyped.Home;
  if (!Here || Own.Untyped.Address != Address || !fits(Shape, Own.Untyped.Size))
    return;
  Own.Untyped = {};
  const AccountUpdate AccountGuard(*Here);
  if (Here->Announced != &Shape && !adopt(Here->Context, Shape, Own.Memory))
    return;
  Here->Announced = &Shape;
  ++usageAt(*Here, Own.Memory).TypedObjects;
}

} // namespace heapprof::rt
