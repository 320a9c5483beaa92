//===- FastPaths.h - Tracking one malloc, and one free ----------*- C++ -*-===//
//
// These are compiled once for each counting policy, with its part inlined.
// Tracker.cpp and SampledPaths.cpp have the slower paths, which call the policy
// indirectly.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_TRACKING_FASTPATHS_H
#define HEAPPROF_RUNTIME_TRACKING_FASTPATHS_H

#include "runtime/tracking/Alarm.h"
#include "runtime/tracking/Census.h"
#include "runtime/tracking/Pools.h"
#include "runtime/tracking/Tracker.h"
#include "runtime/tracking/World.h"

#include <type_traits>
#include <utility>

namespace heapprof::rt {

/// Returns the account of the new object.
template <typename Policy>
[[gnu::always_inline]] inline Account &
Tracker::begin(Policy &Counting, Thread &Own, uintptr_t Address, size_t Size,
               const arch::Frame &Caller) {
  // Finding the account hides the latency of these two cache misses.
  const ObjectTable::Place Home = placeFor(Address, Size);
  Home.prefetch();
  Counting.prefetch(Address);
  Account &Here = Own.HeapAccounts.forStack(Caller, Own.Stack);

  insertDeferred(Own);
  const bool Defer = DefersInserts && os::isSingleThreaded();
  if (!Defer && Home.isTaken()) [[unlikely]]
    retireStaleObject(Own, Home.takeOccupant(Address));
  Counting.begin(Own, {Address, Address + Size}, Here);

  const NameId Name = Own.HeapAccounts.name();
  const Object New = recordOf(Address, Size, Here, Name);
  admit(/*Weight=*/1, Own, New, Here, Name, Home);
  if (Defer) {
    Own.Deferred = New;
    Own.DeferredPlace = Home;
  } else {
    Home.fill(New);
  }
  return Here;
}

template <typename Policy>
[[gnu::always_inline]] inline void Tracker::end(Policy &Counting, Thread &Own,
                                                uintptr_t Address) {
  // Reading the clock hides the latency of these two.
  Counting.prefetch(Address);
  Objects.prefetch(Address);
  const os::Clock::Ticks Now = os::Clock::now();

  const std::optional<Object> Dead = take(Own, Address);
  if (!Dead)
    return;
  if (Pools::areInUse()) [[unlikely]]
    // The copy lets the usual path keep Dead in registers.
    Pools::endWithin(Own, Object(*Dead), Now);
  retire(Own, *Dead, Counting.end(Own, *Dead), Now);
  Counting.release(*Dead);
}

template <typename Policy> void Tracker::start(Policy &Counting) {
  static_assert(std::is_final_v<Policy>, "or its calls could not be inlined");
  if (!std::exchange(ThePolicy, &Counting))
    Objects.start();
  else if (Sampler::isActive())
    return;
  Allocated = [](Thread &Own, uintptr_t Address, size_t Size,
                 const arch::Frame &Caller) {
    const World::Update Guard(Own);
    TheTracker.begin(static_cast<Policy &>(*ThePolicy), Own, Address, Size,
                     Caller);
  };
  Freeing = [](Thread &Own, uintptr_t Address) {
    const World::Update Guard(Own);
    TheTracker.end(static_cast<Policy &>(*ThePolicy), Own, Address);
  };
}

// The steps of the above.

[[gnu::always_inline]] inline void
Tracker::changeLiveBytes(Thread &Own, Account &Here, int64_t Bytes,
                         os::Clock::Ticks Now) {
  ThePeak.change(Here.Bytes, Own.UnpublishedBytes, Bytes);
  Own.History.note(Now, ThePeak.live(Own.UnpublishedBytes), Bytes);
}

[[gnu::always_inline]] inline Object
Tracker::recordOf(uintptr_t Address, size_t Size, Account &Here, NameId Name) {
  os::Clock::Ticks Now = os::Clock::now();
  if (TheAlarm.ringIfDue(Now))
    Now = os::Clock::now();
  return {.Address = Address,
          .Size = Size,
          .Born = Now,
          .Account = TheAccounts.idFor(Here, Name),
          .Cpu = os::currentCpu(),
          .UsesSlack = false};
}

[[gnu::always_inline]] inline void Tracker::admit(uint64_t Weight, Thread &Own,
                                                  const Object &New,
                                                  Account &Here, NameId Name,
                                                  ObjectTable::Place Home) {
  HEAPPROF_ASSERT(Own.Updating);
  const uint64_t Bytes = New.Size * Weight;
  Own.ByName[Name].Objects += Weight;
  Own.ByName[Name].Bytes += Bytes;
  Own.LastAllocated = New.identity();
  const AccountUpdate Guard(Here);
  Here.noteBirth(Home);
  changeLiveBytes(Own, Here, static_cast<int64_t>(Bytes), New.Born);
}

[[gnu::always_inline]] inline void
Tracker::retire(Thread &Own, const Object &Dead, uint64_t Accesses,
                os::Clock::Ticks Now, uint64_t Weight,
                const raw::Uncertainty *Error) {
  Account *Here = Own.HeapAccounts.noteEnd(Dead);
  const auto Bytes = static_cast<int64_t>(Dead.Size * Weight);
  if (!Here) [[unlikely]] {
    ThePeak.freeInherited(Bytes);
    addInheritedAccesses(Own.HeapAccounts, Dead, Accesses * Weight, Error,
                         Own.Memory);
    return;
  }
  TheAlarm.ringIfDue(Now);
  if (Own.UnpublishedBytes - Bytes < -Peak::Slack) [[unlikely]]
    TheAlarm.beforeRelease(Bytes);
  const AccountUpdate Guard(*Here);
  changeLiveBytes(Own, *Here, -Bytes, Now);
  Here->Ended->add({Dead.Size, Accesses,
                    os::Clock::toNanoseconds(Dead.ageAt(Now)), Now, Weight},
                   Own.Memory);
  Here->Ended->Total.Temporary +=
      Dead.identity() == Own.LastAllocated ? Weight : 0;
  Here->Ended->Total.Migrated += Dead.wasBornOn(os::currentCpu()) ? 0 : Weight;
  if (Error)
    Here->Ended->addError(*Error, Own.Memory);
}

[[gnu::always_inline]] inline void Tracker::insertDeferred(Thread &Own) {
  if (!Own.Deferred)
    return;
  const Object &New = *Own.Deferred;
  const ObjectTable::Place Home = Own.DeferredPlace;
  // Whatever was there has lost its counts to the new object.
  if (Home.isTaken()) [[unlikely]]
    retire(Own, Home.takeOccupant(New.Address), /*Accesses=*/0, New.Born);
  Home.fill(New);
  Own.Deferred.reset();
}

[[gnu::always_inline]] inline ObjectTable::Place
Tracker::placeFor(uintptr_t Address, size_t Size) {
  if (Census::isInProgress()) [[unlikely]]
    Census::beforeChanging(Objects.pageFor(Address, Size));
  return Objects.placeFor(Address, Size);
}

[[gnu::always_inline]] inline std::optional<Object>
Tracker::take(Thread &Own, uintptr_t Address) {
  if (Own.Deferred && Own.Deferred->Address == Address)
    return std::exchange(Own.Deferred, {});
  if (Census::isInProgress()) [[unlikely]]
    showToCensus(Address);
  return Objects.take(Address);
}

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_TRACKING_FASTPATHS_H
