//===- Stripes.cpp - Which threads share counters -------------------------===//

#include "runtime/shadow/Stripes.h"

#include "runtime/os/Memory.h"
#include "runtime/support/Assert.h"
#include "runtime/support/Diagnostics.h"

#include <memory>

namespace heapprof::rt {

/// The extra page lets a vector be loaded from any counter.
static constexpr size_t StripeSize =
    (sizeof(shadow::Counter) << (AddressBits - shadow::GranuleShift)) +
    PageSize;

/// Below its counters, a stripe has the tables of detail mode and its index,
/// and below those a margin for stray lookups.
static constexpr size_t TablesSize =
    alignUp((2 * detail::TableSize) + 8, PageSize);
static constexpr size_t CountersOffset = detail::MaxLookup + TablesSize;

/// Returns whether the stripe is now mapped, whichever thread mapped it.
bool Stripes::reserve(unsigned Index) {
  auto *Pages =
      counters(Index)
          ? nullptr
          : static_cast<char *>(os::mapApart(CountersOffset + StripeSize));
  if (!Pages)
    return counters(Index) != nullptr;
  auto *New = reinterpret_cast<shadow::Counter *>(Pages + CountersOffset);
  *reinterpret_cast<uint64_t *>(Pages + CountersOffset + IndexOffset) = Index;
  os::excludeFromCopies(Pages, detail::MaxLookup);
  os::excludeFromCopies(New, StripeSize);
  if (shadow::Counter *None = nullptr;
      !Counters[Index].compare_exchange_strong(None, New))
    os::unmapPages(Pages, CountersOffset + StripeSize);
  return true;
}

unsigned Stripes::reserveAll(unsigned Count) {
  requireSlowUpdates();
  for (Limit = 0; Limit < Count && reserve(Limit);)
    ++Limit;
  return Limit;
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
    die("cannot reserve 16 TiB of address space for the access counters; run "
        "with `ulimit -v unlimited`, `ulimit -d unlimited` and "
        "vm.overcommit_memory set to 0 or 1");
  if (!arch::setThreadStripe(counters(0)))
    die("the kernel or a sandbox refuses ", arch::StripeCall,
        ", which "
        "counting accesses needs; allow it, or use `profdata-heap record` on a "
        "plain build");
  Users[0] = 1;
}

void Stripes::stopForTesting() {
  for (unsigned Index = 0; Index < MaxStripes && counters(Index); ++Index)
    os::unmapPages(reinterpret_cast<char *>(counters(Index)) - CountersOffset,
                   CountersOffset + StripeSize);
  arch::setThreadStripe(nullptr);
  std::construct_at(this);
}

void Stripes::join() {
  for (;;) {
    const unsigned Size = size();
    unsigned Best = 0;
    for (unsigned Index = 1; Index < Size; ++Index)
      if (Users[Index] <= Users[Best])
        Best = Index;
    unsigned Others = Users[Best];
    if (Others != 0 && Size < Limit && tryToAdd(Size))
      continue;
    if (!Users[Best].compare_exchange_strong(Others, Others + 1))
      continue;
    // In a sandbox, the thread may have to stay on its creator's stripe.
    if (!arch::setThreadStripe(counters(Best))) {
      --Users[Best];
      Others = Users[own()]++;
    }
    if (Others > ExtraUsers)
      NeedSlowUpdates = WasShared = true;
    return;
  }
}

void Stripes::leave() {
  HEAPPROF_ASSERT(Users[own()] > ExtraUsers);
  --Users[own()];
}

void Stripes::addExtraUsers() {
  // One would not do for a thread that has left, and still counts.
  constexpr unsigned Count = 2;
  if (ExtraUsers.exchange(Count) == 0)
    for (std::atomic<unsigned> &Each : Users)
      Each += Count;
}

void Stripes::restartAfterFork() {
  WasShared = false;
  for (unsigned Index = 0; Index < size(); ++Index) {
    os::releasePages(counters(Index), StripeSize);
    Users[Index] = ExtraUsers + (Index == own() ? 1 : 0);
  }
}

} // namespace heapprof::rt
