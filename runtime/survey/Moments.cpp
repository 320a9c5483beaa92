//===- Moments.cpp - The leading contexts over time -----------------------===//

#include "runtime/survey/Moments.h"

#include "runtime/tracking/Accounts.h"

#include <algorithm>
#include <atomic>

namespace heapprof::rt {

os::Clock::Ticks Moments::cost() {
  return 5000 + (os::Clock::Ticks{20} * TheAccounts.nextId());
}

std::span<const int64_t> Moments::addUpAccounts() {
  const size_t NumContexts = Contexts::All.size();
  if (Sums.size() < NumContexts) {
    Memory.release();
    Sums = {Memory.allocate<int64_t>(2 * NumContexts), 2 * NumContexts};
  }
  std::fill_n(Sums.begin(), NumContexts, 0);
  // The accounts of pool objects have no live bytes.
  TheAccounts.forEach([&](Account &Each) {
    if (Each.Context < NumContexts)
      Sums[Each.Context] +=
          std::atomic_ref(Each.Bytes.Live).load(std::memory_order_relaxed);
  });
  return Sums.first(NumContexts);
}

void Moments::take(os::Clock::Ticks Time) {
  const std::span<const int64_t> Live = addUpAccounts();
  Moment &New = Series.append(Time);
  New.Bytes = New.Cutoff = New.NumLeaders = 0;

  // The leaders are a heap, with the least of them on top.
  const auto HasMore = [&](ContextId A, ContextId B) {
    return Live[A] > Live[B];
  };
  ContextId *const Leaders = New.Leaders;
  for (ContextId Id = 0; Id < Live.size(); ++Id) {
    if (Live[Id] <= 0)
      continue;
    New.Bytes += Live[Id];
    if (New.NumLeaders == MaxLeaders) {
      New.Cutoff =
          std::max<uint64_t>(New.Cutoff, std::min(Live[Id], Live[*Leaders]));
      if (!HasMore(Id, *Leaders))
        continue;
      std::pop_heap(Leaders, Leaders + New.NumLeaders--, HasMore);
    }
    Leaders[New.NumLeaders++] = Id;
    std::push_heap(Leaders, Leaders + New.NumLeaders, HasMore);
  }
  for (size_t Index = 0; Index < New.NumLeaders; ++Index)
    New.Shares[Index] = Live[Leaders[Index]];
}

} // namespace heapprof::rt
