//===- Mappings.h - Memory that the program maps itself ---------*- C++ -*-===//
//
// As with objects, a range ends before the kernel hears of it, and begins
// after. A mapping is no part of the heap: it has a context, and nothing else.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_TRACKING_MAPPINGS_H
#define HEAPPROF_RUNTIME_TRACKING_MAPPINGS_H

#include "runtime/support/Lock.h"
#include "runtime/support/RangeMap.h"
#include "runtime/tracking/Thread.h"

#include <atomic>
#include <optional>

namespace heapprof::rt {

class Mappings {
public:
  /// Its value is the ID of the account that mapped it, or NoAccount.
  using Entry = RangeMap::Entry;
  /// It was mapped before the run began.
  static constexpr uint32_t NoAccount = 0;

  void mapped(Thread &Own, AddressRange Range, const arch::Frame &Caller);
  /// Returns the first of the entries that were in \p Range.
  std::optional<Entry> unmapping(Thread &Own, AddressRange Range);
  /// Undoes that, for a call that has left the memory in place.
  void restore(Thread &Own, const Entry &Old);

  /// The program has mapped a file that it may change in private.
  std::atomic<bool> HasWritableFiles = false;

  uint64_t bytes() const { return Bytes; }
  uint64_t highestBytes() const { return HighestBytes; }

  // The next two are for dumps, and other threads may go on meanwhile.

  /// Visits the parts of entries that lie within \p Range.
  template <typename Visitor>
  void forEachIn(AddressRange Range, Visitor Visit) {
    while (std::optional<Entry> Each = firstIn(Range)) {
      Each->Range = {std::max(Range.Begin, Each->Range.Begin),
                     std::min(Range.End, Each->Range.End)};
      Range.Begin = Each->Range.End;
      Visit(*Each);
    }
  }
  /// Forgets the mappings that an allocator made outside any call of the
  /// program's, as when it started. They have objects in them, or come from the
  /// same two calls in the executable as one of the allocator's others. One
  /// call would not do, as the program may share a helper with its allocator.
  void dropThoseOfAllocators();

  /// A bundled allocator has mapped memory from the call that returns to \p
  /// Inner, in a function that returns to \p Outer.
  void noteCallsOfAllocator(uintptr_t Inner, uintptr_t Outer);

  /// Keeps the ranges and forgets their accounts. The world must be stopped.
  void reset();
  void restartAfterFork();

private:
  std::optional<Entry> firstIn(AddressRange Range);
  void noteCallsOfAllocator(uint64_t Hash);
  /// Calls \p Change, and then updates the sums.
  template <typename Function> void change(Function Change);

  RangeMap Ranges;
  Lock Guard;
  std::atomic<uint64_t> Bytes = 0;
  std::atomic<uint64_t> HighestBytes = 0;
  /// Hashes of pairs of return addresses, and then zeros.
  std::atomic<uint64_t> CallsOfAllocator[16] = {};
};

inline constinit Mappings TheMappings;

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_TRACKING_MAPPINGS_H
