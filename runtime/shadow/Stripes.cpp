//===- Stripes.cpp - Which threads share counters -------------------------===//

#include "runtime/shadow/Stripes.h"

#include "format/Detail.h"
#include "runtime/platform/Cpu.h"
#include "runtime/platform/File.h"
#include "runtime/platform/Memory.h"
#include "runtime/platform/Process.h"

namespace heapprof::rt {

/// The extra page lets a CounterGroup be loaded from any counter.
static constexpr size_t StripeSize =
    (sizeof(shadow::Counter)
     << (platform::AddressBits - shadow::GranuleShift)) +
    platform::PageSize;

/// Below its counters, a stripe has the tables of detail mode, and below those
/// a margin for stray lookups.
static constexpr size_t TablesSize =
    platform::alignUp(2 * detail::TableSize, platform::PageSize);
static constexpr size_t CountersOffset = detail::MaxLookup + TablesSize;

/// Returns whether the stripe is now mapped, whichever thread mapped it.
bool Stripes::reserve(unsigned Index) {
  auto *Pages = counters(Index) ? nullptr
                                : static_cast<char *>(platform::mapPages(
                                      CountersOffset + StripeSize));
  if (!Pages)
    return counters(Index) != nullptr;
  auto *New = reinterpret_cast<shadow::Counter *>(Pages + CountersOffset);
  platform::excludeFromCopies(Pages, detail::MaxLookup);
  platform::excludeFromCopies(New, StripeSize);
  if (shadow::Counter *None = nullptr;
      !Counters[Index].compare_exchange_strong(None, New))
    platform::unmapPages(Pages, CountersOffset + StripeSize);
  return true;
}

bool Stripes::reserveAll(unsigned Count) {
  Limit = Count;
  NeedCare = true;
  for (unsigned Index = 0; Index < Count; ++Index)
    if (!reserve(Index))
      return false;
  return true;
}

bool Stripes::tryToAdd(unsigned Index) {
  if (!reserve(Index))
    return false;
  NumStripes.compare_exchange_strong(Index, Index + 1);
  return true;
}

void Stripes::start() {
  if (tryToAdd(0) && platform::setThreadStripe(counters(0))) {
    Users[0] = 1;
    return;
  }
  static constexpr char Message[] =
      "heapprof: error: cannot reserve 16 TiB of address space for the access "
      "counters; run with `ulimit -v unlimited`, `ulimit -d unlimited` and "
      "vm.overcommit_memory set to 0 or 1\n";
  platform::writeToStandardError(Message, sizeof Message - 1);
  platform::exitNow(1);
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
    if (Users[Best].compare_exchange_strong(Others, Others + 1)) {
      if (Others != 0)
        NeedCare = true;
      Own = Best;
      platform::setThreadStripe(counters(Best));
      return;
    }
  }
}

void Stripes::leave() { --Users[Own]; }

void Stripes::addPhantoms() {
  // One would not do for a thread that has left, and still counts.
  constexpr unsigned Count = 2;
  if (Phantoms.exchange(Count) == 0)
    for (std::atomic<unsigned> &Each : Users)
      Each += Count;
}

void Stripes::restartAfterFork() {
  for (unsigned Index = 0; Index < size(); ++Index) {
    platform::releasePages(counters(Index), StripeSize);
    Users[Index] = Phantoms + (Index == Own ? 1 : 0);
  }
}

} // namespace heapprof::rt
