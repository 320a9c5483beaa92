//===- Tracker.h - Follows objects from birth to end ------------*- C++ -*-===//
//
// Once an address is back with the allocator, another thread may be given it.
// So an object ends before the allocator hears of it, and begins after.
//
// In a large heap, a new object's record in the table is a cache miss. While no
// other thread could look for the object, the record is therefore only
// prefetched, and filled at the next allocation. A temporary never reaches the
// table.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_TRACKING_TRACKER_H
#define HEAPPROF_RUNTIME_TRACKING_TRACKER_H

#include "runtime/stacks/Unwinder.h"
#include "runtime/tracking/CountingPolicy.h"
#include "runtime/tracking/ObjectTable.h"
#include "runtime/tracking/SampleTable.h"
#include "runtime/tracking/Thread.h"

#include <cstddef>

namespace heapprof::rt {

class Tracker {
public:
  /// Is defined in FastPaths.h. It needs no thread-local storage and no libc.
  /// While the world is stopped, it may be called again to change the policy.
  template <typename Policy> void start(Policy &Counting);
  /// Forgets all objects, and from now on tracks only those that the Sampler
  /// takes. There must be one thread.
  void startSampling(uint64_t Bytes);
  /// Frees the objects and the accounts, and abandons every Thread, so that a
  /// test can start again.
  void stopForTesting();

  /// See ObjectTable::allowDenseObjects.
  void allowDenseObjects() { Objects.allowDenseObjects(); }
  /// Has no effect with an allocator other than glibc's, whose blocks might be
  /// freed without our knowledge.
  void allowDeferredInserts() { DefersInserts = !Objects.allowsDenseObjects(); }
  /// To be called before another thread can look at the table.
  void stopDeferringInserts(Thread &Own);

  /// Decides whether a new block is tracked. Call it once for each.
  static bool wants(size_t Size, const arch::Frame &Caller) {
    return !Sampler::isActive() || !Sampler::skips(Size, Caller);
  }
  /// False only for a block that is not tracked.
  static bool mayKnow(const void *Block) {
    return !Sampler::isActive() || TheSamples.mayCover(untagged(Block));
  }

  void allocated(Thread &Own, void *Block, size_t Size,
                 const arch::Frame &Caller) {
    Allocated(Own, untagged(Block), Size, Caller);
  }
  void freeing(Thread &Own, void *Block) { Freeing(Own, untagged(Block)); }

  /// The first of these is followed by one of the others. \p New is null if no
  /// object took the old one's place.
  void reallocating(Thread &Own, void *Block);
  void reallocated(Thread &Own, void *New, size_t Size,
                   const arch::Frame &Caller);
  void reallocationFailed(Thread &Own);

  /// The program has learnt from \p UsableSize how much of a block it may use.
  /// Of several allocators, only the first to be asked is heeded.
  void slackRevealed(Thread &Own, void *Block, size_t (*UsableSize)(void *));

  /// How many bytes of its block the program may use.
  size_t extentOf(const Object &Live) {
    if (Live.UsesSlack) [[unlikely]]
      return UsableSizeOf.load()(reinterpret_cast<void *>(Live.Address));
    return Live.Size;
  }

  bool hasRevealedSlack() const { return UsableSizeOf != nullptr; }

  /// It lacks the objects that a thread has as Reallocating or Deferred, and
  /// is empty in a sampled run.
  const ObjectTable &objects() const { return Objects; }

  // These ask whichever table is in use.

  bool hasHadObjectsNear(AddressRange Range) const {
    return Sampler::isActive() ? TheSamples.hasHadObjectsNear(Range)
                               : Objects.hasHadObjectsNear(Range);
  }
  bool hasObjectIn(AddressRange Range) const {
    return Sampler::isActive() ? TheSamples.hasObjectIn(Range)
                               : Objects.hasObjectIn(Range);
  }

  // The rest need the world to be stopped.

  /// Puts a thread's newest object into the table.
  static void insertDeferredOf(Thread &Stopped);
  /// Forgets all figures and live objects.
  void reset();
  static void restartTimeline(os::Clock::Ticks Now);
  /// Keeps the live objects, as inherited ones, and forgets all figures.
  void restartAfterFork();

private:
  template <typename Policy>
  Account &begin(Policy &Counting, Thread &Own, uintptr_t Address, size_t Size,
                 const arch::Frame &Caller);
  template <typename Policy>
  void end(Policy &Counting, Thread &Own, uintptr_t Address);

  // Their counterparts for samples; see SampledPaths.cpp.
  Account &beginSample(Thread &Own, uintptr_t Address, size_t Size,
                       const arch::Frame &Caller);
  static void endSample(Thread &Own, uintptr_t Address);
  static void retireSample(Thread &Own, const EndingObject &Dead,
                           os::Clock::Ticks Now);
  static std::optional<EndingObject> takeSample(uintptr_t Address);
  /// No sample is temporary if the thread has since made an untracked object.
  static void noteSkippedObjects(Thread &Own) {
    if (Sampler::hasSkippedSinceSample())
      Own.LastAllocated = 0;
  }
  void putSample(const EndingObject &Live);

  /// For an object that begins now.
  static Object recordOf(uintptr_t Address, size_t Size, Account &Here,
                         NameId Name);
  /// Counts a new object, which stands for \p Weight of them, as live.
  static void admit(uint64_t Weight, Thread &Own, const Object &New,
                    Account &Here, NameId Name, ObjectTable::Place Home = {});
  /// Counts an object that has left the table as ended.
  static void retire(Thread &Own, const Object &Dead, uint64_t Accesses,
                     os::Clock::Ticks Now, uint64_t Weight = 1,
                     const raw::Uncertainty *Error = nullptr);
  /// For an object that was freed behind the runtime's back.
  [[gnu::cold]] static void retireStaleObject(Thread &Own, Object Stale);
  static void changeLiveBytes(Thread &Own, Account &Here, int64_t Bytes,
                              os::Clock::Ticks Now);

  /// The caller may change the record that this returns.
  ObjectTable::Place placeFor(uintptr_t Address, size_t Size);
  std::optional<Object> take(Thread &Own, uintptr_t Address);
  /// These two work for either table.
  std::optional<EndingObject> takeAny(Thread &Own, uintptr_t Address);
  void putBack(const EndingObject &Live);
  static void insertDeferred(Thread &Own);
  [[gnu::cold]] void showToCensus(uintptr_t Address);

  /// `begin` and `end`, as compiled for the policy.
  void (*Allocated)(Thread &, uintptr_t, size_t, const arch::Frame &) = nullptr;
  void (*Freeing)(Thread &, uintptr_t) = nullptr;
  std::atomic<size_t (*)(void *)> UsableSizeOf;
  ObjectTable Objects;
  bool DefersInserts = false;
};

inline constinit Tracker TheTracker;

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_TRACKING_TRACKER_H
