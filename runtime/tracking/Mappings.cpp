//===- Mappings.cpp - Memory that the program maps itself -----------------===//

#include "runtime/tracking/Mappings.h"

#include "runtime/os/Modules.h"
#include "runtime/tracking/Alarm.h"
#include "runtime/tracking/Tracker.h"
#include "runtime/tracking/World.h"

namespace heapprof::rt {

template <typename Function> void Mappings::change(Function Change) {
  const LockGuard Locked(Guard);
  Change();
  Bytes = Ranges.bytes();
  HighestBytes = std::max<uint64_t>(HighestBytes, Bytes);
}

void Mappings::mapped(Thread &Own, AddressRange Range,
                      const arch::Frame &Caller) {
  const World::Update Updating(Own);
  TheAlarm.ringIfDue(os::Clock::now());
  const uint32_t Id = Own.HeapAccounts.forStack(Caller, Own.Stack).Id;
  change([&] { Ranges.assign(Range, Id); });
}

std::optional<Mappings::Entry> Mappings::unmapping(Thread &Own,
                                                   AddressRange Range) {
  const World::Update Updating(Own);
  const std::optional<Entry> Old = firstIn(Range);
  if (!Old)
    return std::nullopt;
  TheAlarm.beforeRelease(Range.size());
  change([&] { Ranges.erase(Range); });
  return Old;
}

void Mappings::restore(Thread &Own, const Entry &Old) {
  const World::Update Updating(Own);
  change([&] { Ranges.assign(Old.Range, Old.Value); });
}

std::optional<Mappings::Entry> Mappings::firstIn(AddressRange Range) {
  // A thread may have crashed with the lock, and be the one that dumps.
  if (Bytes == 0 || !Guard.lockWithin(World::TimeoutMicroseconds))
    return std::nullopt;
  const std::optional<Entry> Found = Ranges.firstIn(Range);
  Guard.unlock();
  return Found;
}

static uint64_t hashOfCalls(uintptr_t Inner, uintptr_t Outer) {
  return mix(mix(0, Inner), Outer) | 1;
}

/// Unset unless both of the calls that made a mapping are in the executable.
static std::optional<uint64_t> hashOfCalls(const Mappings::Entry &Each) {
  const auto Executable = os::LoadedModule::executable();
  uint32_t Id = Contexts::All[TheAccounts.get(Each.Value).Context].Leaf;
  uintptr_t Returns[2];
  for (uintptr_t &Address : Returns) {
    if (!Executable || Id == raw::Node::None ||
        Contexts::Nodes[Id - 1].Module != 0)
      return std::nullopt;
    Address = Executable->bias() + Contexts::Nodes[Id - 1].Address + 1;
    Id = Contexts::Nodes[Id - 1].Caller;
  }
  return hashOfCalls(Returns[0], Returns[1]);
}

void Mappings::noteCallsOfAllocator(uintptr_t Inner, uintptr_t Outer) {
  noteCallsOfAllocator(hashOfCalls(Inner, Outer));
}

void Mappings::noteCallsOfAllocator(uint64_t Hash) {
  for (std::atomic<uint64_t> &Slot : CallsOfAllocator)
    if (uint64_t Known = 0;
        Slot.compare_exchange_strong(Known, Hash) || Known == Hash)
      return;
}

void Mappings::dropThoseOfAllocators() {
  forEachIn({0, UINTPTR_MAX}, [&](const Entry &Each) {
    if (!TheTracker.hasObjectIn(Each.Range))
      return;
    if (const std::optional<uint64_t> Calls = hashOfCalls(Each))
      noteCallsOfAllocator(*Calls);
    change([&] { Ranges.erase(Each.Range); });
  });
  if (CallsOfAllocator[0] == 0)
    return;
  forEachIn({0, UINTPTR_MAX}, [&](const Entry &Each) {
    if (const std::optional<uint64_t> Calls = hashOfCalls(Each);
        Calls && std::count(std::begin(CallsOfAllocator),
                            std::end(CallsOfAllocator), *Calls) != 0)
      change([&] { Ranges.erase(Each.Range); });
  });
}

void Mappings::reset() {
  forEachIn({0, UINTPTR_MAX}, [&](const Entry &Each) {
    change([&] { Ranges.assign(Each.Range, NoAccount); });
  });
}

void Mappings::restartAfterFork() {
  // The tree may be half changed, so its memory is left where it is.
  if (Guard.breakAfterFork())
    change([&] { Ranges = RangeMap(); });
}

} // namespace heapprof::rt
