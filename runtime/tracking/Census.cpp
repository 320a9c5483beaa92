//===- Census.cpp - Copies one moment of a running program ----------------===//

#include "runtime/tracking/Census.h"

#include "runtime/tracking/Pools.h"
#include "runtime/tracking/Tracker.h"
#include "runtime/tracking/World.h"

#include <new>

namespace heapprof::rt {

using enum Origin;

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
      if (!os::waitWhile(Claim, Base + CopyingAndAwaited,
                         World::TimeoutMicroseconds)) {
        GaveUp = true;
        return;
      }
      continue;
    }
    if (!Claim.compare_exchange_strong(Seen, Base + Copying))
      continue;
    if (Who == Role::Taker) {
      Copy(Main);
    } else if (HelpedLock.lockWithin(World::TimeoutMicroseconds)) {
      if (Helped.Entries.empty())
        Helped.startLike(Main);
      Copy(Helped);
      HelpedLock.unlock();
    } else {
      GaveUp = true;
    }
    if (Claim.exchange(Base + Copied) == Base + CopyingAndAwaited)
      os::wake(Claim);
  }
}

void Census::copy(Account &Here, Role Who) {
  if (Here.Id < EndOfAccounts)
    once(Here.Claim, Who, [&](Tally &Sum) { Sum.add(Here); });
}

void Census::copy(const ObjectTable::Page &Records, Role Who) {
  // All that a forked child reports of inherited objects is their accesses.
  if (Who == Role::Taker && Records.isInherited() &&
      Indexed != Inherited::All &&
      !ThePolicy->isUsed(Records.inheritedExtent()))
    return;
  once(Records.claim(), Who, [&](Tally &Sum) {
    Records.forEachObject([&](const Object &Live) {
      Sum.read(Live, Heap);
      Index->add(Live);
    });
  });
}

void Census::copy(Sample &Place, Role Who) {
  once(Place.Claim, Who, [&](Tally &Sum) {
    if (Place.Record.Account != 0)
      Sum.read(Place.Record, Heap, Place.Seen);
  });
}

void Census::copyHeap(Role Who) {
  TheSamples.forEach([&](Sample &Each) { copy(Each, Who); });
  TheTracker.objects().forEachPage(
      [&](const ObjectTable::Page &Records) { copy(Records, Who); });
  HeapIsCopied = true;
}

void Census::copyPools(Role Who) {
  once(PoolsClaim, Who, [](Tally &Sum) {
    Pools::forEachLiveObject([&](const Object &Live) { Sum.read(Live, Pool); });
  });
}

void Census::beforeChanging(const ObjectTable::Page &Records) {
  if (Census *Active = Current)
    Active->copy(Records, Role::Helper);
}

void Census::beforeChanging(Sample &Place) {
  if (Census *Active = Current)
    Active->copy(Place, Role::Helper);
}

void Census::beforeChanging(Account &Here) {
  if (Census *Active = Current)
    Active->copy(Here, Role::Helper);
}

void Census::beforeChangingPools() {
  Census *Active = Current;
  if (!Active)
    return;
  Active->copyPools(Role::Helper);
  // A pool object then moves the counts of whichever block it is in.
  if (ThePolicy->countsPoolObjects() && !Active->HeapIsCopied)
    Active->copyHeap(Role::Helper);
}

/// Adds what a stopped thread has of its own.
void Census::addThread(Thread &Each) {
  Each.History.addTo(*History);
  Main.add(Each);
  if (!Each.Updating)
    Tracker::insertDeferredOf(Each);
  ThePolicy->addThread(Each, Main);
  if (Each.Reallocating)
    Main.add(Each.Reallocating->Record, Each.Reallocating->Accesses, Heap,
             Each.Reallocating->Seen);
}

void Census::begin() {
  static uint32_t LastNumber = 0;
  GaveUp = !TheWorld.stop();
  Number = ++LastNumber;
  Main.start();
  History = Main.Memory.allocate<Series>();
  *History = Timeline::shared();
  Index = static_cast<HeapIndex *>(mapOrDie(sizeof(HeapIndex)));
  Thread::forEach([&](Thread &Each) { addThread(Each); });
  EndOfAccounts = TheAccounts.nextId();
  Current = this;
  Exists = true;
  TheWorld.resume();
}

/// Once the world has stopped again, no helper is left.
void Census::end() {
  if (!TheWorld.stop())
    GaveUp = true;
  Current = nullptr;
  TheWorld.resume();
  Main.add(Helped);
}

Census &Census::take(Inherited Wanted) {
  HEAPPROF_ASSERT(!isInProgress());
  ThePolicy->beginCensus();
  Census &New = *new (mapOrDie(sizeof(Census))) Census;
  New.Indexed = Wanted;
  New.begin();
  New.copyPools(Role::Taker);
  TheAccounts.forEach([&](Account &Each) { New.copy(Each, Role::Taker); });
  New.copyHeap(Role::Taker);
  New.end();
  ThePolicy->endCensus();
  ThePolicy->finish(New.Main);
  return New;
}

void Census::release() {
  Exists = false;
  Main.release();
  // A helper that was stuck may yet go on.
  if (GaveUp)
    return;
  Index->release();
  os::unmapPages(Index, sizeof(HeapIndex));
  Helped.release();
  os::unmapPages(this, sizeof(Census));
}

void AccountUpdate::enterSlowly(Account &Here) {
  Census::beforeChanging(Here);
  if (Here.isShared())
    Here.Guard.lock();
  else if (!Here.Ended)
    Here.Owner->open(Here);
}

void AccountUpdate::leaveShared(Account &Here) { Here.Guard.unlock(); }

} // namespace heapprof::rt
