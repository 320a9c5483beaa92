//===- Stripes.cpp - Which threads share counters -------------------------===//

#include "runtime/shadow/Stripes.h"

#include "runtime/os/Memory.h"
#include "runtime/support/Assert.h"
#include "runtime/support/Diagnostics.h"

#include <algorithm>
#include <memory>

namespace heapprof::rt {

void Stripes::prepare(shadow::Counter *New, unsigned Index) {
  char *Bytes = reinterpret_cast<char *>(New);
  *reinterpret_cast<uint64_t *>(Bytes + IndexOffset) = Index;
  os::excludeFromCopies(Bytes - CountersOffset, detail::MaxLookup);
  os::excludeFromCopies(New, stripeSize());
}

/// Returns whether the stripe is now mapped, whichever thread mapped it.
bool Stripes::reserve(unsigned Index) {
  if (!isMapped()) {
    Counters[Index] =
        reinterpret_cast<shadow::Counter *>(Planned[Index] + CountersOffset);
    return true;
  }
  auto *Pages = counters(Index)
                    ? nullptr
                    : static_cast<char *>(os::mapApart(mappingSize()));
  if (!Pages)
    return Counters[Index].load(std::memory_order_acquire) != nullptr;
  auto *New = reinterpret_cast<shadow::Counter *>(Pages + CountersOffset);
  prepare(New, Index);
  if (shadow::Counter *None = nullptr;
      !Counters[Index].compare_exchange_strong(None, New))
    os::unmapPages(Pages, mappingSize());
  return true;
}

unsigned Stripes::reserveAll(unsigned Count) {
  const LockGuard Guard(PlanLock);
  requireSlowUpdates();
  for (Limit = 0; Limit < Count && reserve(Limit);)
    ++Limit;
  noteUsersPastLimit();
  return Limit;
}

/// Such a stripe has the planes of an earlier one; see Planes::own.
void Stripes::noteUsersPastLimit() {
  for (unsigned Index = Limit; Index < size(); ++Index)
    if (Users[Index] > ExtraUsers) {
      forceAtomicUpdates();
      WasShared = true;
    }
}

bool Stripes::tryToAdd(unsigned Index) {
  if (!reserve(Index)) {
    Limit = Index;
    return false;
  }
  NumStripes.compare_exchange_strong(Index, Index + 1);
  return true;
}

void Stripes::start() {
  if (!tryToAdd(0))
    die("cannot reserve ", LargeSize{stripeSize()},
        " of address space for the access counters; run "
        "with `ulimit -v unlimited`, `ulimit -d unlimited` and "
        "vm.overcommit_memory set to 0 or 1");
  if (!arch::setFirstStripe(counters(0)))
    die("the kernel or a sandbox refuses ", arch::StripeCall,
        ", which "
        "counting accesses needs; allow it, or use `profdata-heap record` on a "
        "plain build");
  Users[0] = 1;
}

void Stripes::stopForTesting() {
  for (unsigned Index = 0; Index < MaxStripes && counters(Index); ++Index)
    os::unmapPages(reinterpret_cast<char *>(counters(Index)) - CountersOffset,
                   mappingSize());
  arch::setFirstStripe(nullptr);
  arch::setThreadStripe(nullptr);
  std::construct_at(this);
}

void Stripes::join() {
  if constexpr (!IsPreloaded) {
    joinLeastUsed();
  } else if (current() != MaxStripes) {
    const LockGuard Guard(PlanLock);
    joinLeastUsed();
    noteUsersPastLimit();
  }
}

void Stripes::joinLeastUsed() {
  for (;;) {
    const unsigned Size = std::min(size(), Limit.load());
    unsigned Best = 0;
    for (unsigned Index = 1; Index < Size; ++Index)
      if (Users[Index] <= Users[Best])
        Best = Index;
    unsigned Others = Users[Best];
    if (Others != 0 && Size < Limit && tryToAdd(Size))
      continue;
    if (!Users[Best].compare_exchange_strong(Others, Others + 1))
      continue;
    if constexpr (IsPreloaded) {
      arch::writeStripeRegister(counters(Best));
    } else if (!arch::setThreadStripe(counters(Best))) {
      // In a sandbox, the thread may have to stay on its creator's stripe.
      --Users[Best];
      Others = Users[own()]++;
    }
    if (Others > ExtraUsers)
      NeedSlowUpdates = WasShared = true;
    return;
  }
}

void Stripes::leave() {
  const unsigned Index = current();
  if (Index == MaxStripes)
    return;
  HEAPPROF_ASSERT(Users[Index] > ExtraUsers);
  --Users[Index];
}

void Stripes::addExtraUsers() {
  // One would not do for a thread that has left, and still counts.
  constexpr unsigned Count = 2;
  if (ExtraUsers.exchange(Count) == 0)
    for (std::atomic<unsigned> &Each : Users)
      Each += Count;
}

void Stripes::restartAfterFork() {
  PlanLock.breakAfterFork();
  WasShared = false;
  for (unsigned Index = 0; Index < size(); ++Index) {
    if (isMapped())
      os::releasePages(counters(Index), stripeSize());
    Users[Index] = ExtraUsers + (Index == current() ? 1 : 0);
  }
}

} // namespace heapprof::rt
