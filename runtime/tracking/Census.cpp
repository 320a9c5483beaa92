//===- Census.cpp - Copies one moment of a running program ----------------===//

#include "runtime/tracking/Census.h"

#include "runtime/shadow/Shadow.h"
#include "runtime/tracking/Detail.h"
#include "runtime/tracking/Pools.h"
#include "runtime/tracking/Tracker.h"
#include "runtime/tracking/World.h"

#include <new>

namespace heapprof::rt {

using enum Usage::Kind;

namespace {
/// A claim holds the number of the last census that took it, and one of these.
enum ClaimState : uint8_t { Copying, CopyingAndAwaited, Copied, NumStates };
} // namespace

template <typename Function>
void Census::once(std::atomic<uint32_t> &Claim, Role Who, Function Copy) {
  const uint32_t Base = Number * NumStates;
  for (uint32_t Seen = Claim.load(); Seen != Base + Copied;
       Seen = Claim.load()) {
    if (Seen - Base < NumStates) {
      Claim.compare_exchange_strong(Seen, Base + CopyingAndAwaited);
      if (!platform::waitWhile(Claim, Base + CopyingAndAwaited,
                               World::PatienceMicroseconds)) {
        GaveUp = true;
        return;
      }
      continue;
    }
    if (!Claim.compare_exchange_strong(Seen, Base + Copying))
      continue;
    if (Who == Role::Taker) {
      Copy(Main);
    } else if (HelpedLock.lockWithin(World::PatienceMicroseconds)) {
      if (Helped.Totals.empty())
        Helped.startLike(Main);
      Copy(Helped);
      HelpedLock.unlock();
    } else {
      GaveUp = true;
    }
    if (Claim.exchange(Base + Copied) == Base + CopyingAndAwaited)
      platform::wake(Claim);
  }
}

void Census::copy(Site &Here, Role Who) {
  if (Here.Id < EndOfSites)
    once(Here.Claim, Who, [&](Tally &Sum) { Sum.add(Here); });
}

void Census::copy(const ObjectTable::Page &Cells, Role Who) {
  // All that a forked child reports of inherited objects is their accesses.
  if (Who == Role::Taker && Cells.isInherited() &&
      !Shadow::isUsed(Cells.inheritedExtent()) &&
      !(Detail::isActive() && Pools::areInUse()))
    return;
  once(Cells.claim(), Who, [&](Tally &Sum) {
    Cells.forEachObject([&](const Object &Live) { Sum.read(Live, Heap); });
  });
}

void Census::copyHeap(Role Who) {
  Tracker::objects().forEachPage(
      [&](const ObjectTable::Page &Cells) { copy(Cells, Who); });
  HeapIsCopied = true;
}

void Census::copyPools(Role Who) {
  once(PoolsClaim, Who, [](Tally &Sum) {
    Pools::forEachLiveObject([&](const Object &Live) { Sum.read(Live, Pool); });
  });
}

void Census::beforeChanging(const ObjectTable::Page &Cells) {
  if (Census *Active = Current)
    Active->copy(Cells, Role::Helper);
}

void Census::beforeChanging(Site &Here) {
  if (Census *Active = Current)
    Active->copy(Here, Role::Helper);
}

void Census::beforeChangingPools() {
  Census *Active = Current;
  if (!Active)
    return;
  Active->copyPools(Role::Helper);
  // In detail mode, a pool object moves the counts of whichever block it is in.
  if (Detail::isActive() && !Active->HeapIsCopied)
    Active->copyHeap(Role::Helper);
}

/// Adds what a stopped thread has of its own.
void Census::addThread(Thread &Each) {
  Each.History.addTo(*History);
  if (!Each.Updating)
    Tracker::file(Each);
  // While an object is unused, it adds nothing to the fields whatever its type.
  if (Detail::isActive() && Detail::mayAnnounceType(Each, Main.Memory))
    ++Main.usageOf(Each.Untyped.Home->Context).TypedObjects;
  if (!Each.Reallocating)
    return;
  const auto &[Live, Accesses] = *Each.Reallocating;
  if (Detail::isActive())
    Main.usageOf(Sites::get(Live.Site).Context)
        .add(Each.ReallocatingUse, Main.Memory);
  Main.add(Live, Accesses, Heap);
}

void Census::begin() {
  static uint32_t LastNumber = 0;
  GaveUp = !World::stop();
  Number = ++LastNumber;
  Main.start();
  History = Main.Memory.allocate<Series>();
  *History = Timeline::shared();
  Thread::forEach([&](Thread &Each) { addThread(Each); });
  EndOfSites = Sites::nextId();
  Current = this;
  World::resume();
}

/// Once the world has stopped again, no helper is left.
void Census::end() {
  if (!World::stop())
    GaveUp = true;
  Current = nullptr;
  World::resume();
  Main.add(Helped);
}

Census &Census::take() {
  const ByteCounts::Reading Meanwhile;
  Census &New = *new (mapOrDie(sizeof(Census))) Census;
  New.begin();
  New.copyPools(Role::Taker);
  Sites::forEach([&](Site &Each) { New.copy(Each, Role::Taker); });
  New.copyHeap(Role::Taker);
  New.end();
  return New;
}

void Census::release() {
  Main.release();
  // A helper that was stuck may yet go on.
  if (GaveUp)
    return;
  Helped.release();
  platform::unmapPages(this, sizeof(Census));
}

void SiteUpdate::enterWithCare(Site &Here) {
  Census::beforeChanging(Here);
  if (Here.isShared())
    Here.Guard.lock();
}

void SiteUpdate::leaveShared(Site &Here) { Here.Guard.unlock(); }

} // namespace heapprof::rt
