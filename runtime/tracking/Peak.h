//===- Peak.h - The most bytes live at once ---------------------*- C++ -*-===//
//
// Each thread keeps its recent changes to the live bytes to itself, and
// publishes them when they grow large or seem to make a new peak. One thread
// thus sees the exact total, and with more each can hide Slack from the others.
//
// Recording every context's share at each new peak would be far too slow.
// Instead a Share notes which peak stood when it last changed. If that is not
// the current one, the peak came later, and the share has not changed since.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_TRACKING_PEAK_H
#define HEAPPROF_RUNTIME_TRACKING_PEAK_H

#include "runtime/arch/Arch.h"
#include "runtime/os/Process.h"

#include <algorithm>
#include <atomic>
#include <cstdint>

namespace heapprof::rt {

class Peak {
public:
  static constexpr int64_t Slack = int64_t{32} << 10;

  /// Part of the live bytes, changed by one thread only. It is negative if that
  /// thread freed what others allocated.
  struct Share {
    int64_t Live;
    int64_t LiveAtLastPeak;
    int64_t LastPeak;

    int64_t at(int64_t Peak) const {
      return Peak == LastPeak ? LiveAtLastPeak : Live;
    }
  };

  /// \p Unpublished belongs to the calling thread.
  [[gnu::always_inline]] void change(Share &Part, int64_t &Unpublished,
                                     int64_t Bytes) {
    Unpublished += Bytes;
    int64_t Before = highest();
    if (Bytes > 0 ? Unpublished > Slack || live(Unpublished) > Before
                  : Unpublished < -Slack) [[unlikely]]
      Before = publish(Unpublished);
    Part = {Part.Live + Bytes, Part.at(Before), Before};
  }

  /// Returns the peak as it was just before.
  int64_t publish(int64_t &Unpublished) {
    arch::WordPair Old = {published(), highest()};
    arch::WordPair New;
    do {
      New.First = Old.First + Unpublished;
      New.Second = std::max(Old.Second, New.First);
      if (os::isSingleThreaded()) {
        State = New;
        break;
      }
    } while (!arch::compareExchange(State, Old, New));
    Unpublished = 0;
    return Old.Second;
  }

  /// The live bytes, as the thread with \p Unpublished sees them.
  int64_t live(int64_t Unpublished) { return published() + Unpublished; }
  int64_t highest() { return load(State.Second); }

  /// Every Share and unpublished count must be zeroed along with this.
  void reset() {
    State = {};
    Inherited = 0;
  }
  /// The same in a forked child, whose parent's bytes become inherited ones.
  void restartAfterFork(int64_t Unpublished) {
    Inherited += live(Unpublished);
    State = {};
  }

  /// The live bytes that ancestors allocated. They are in no other figure.
  int64_t inherited() const { return std::max<int64_t>(Inherited, 0); }
  void freeInherited(int64_t Bytes) { Inherited -= Bytes; }

private:
  int64_t published() { return load(State.First); }
  static int64_t load(int64_t &Word) {
    return std::atomic_ref(Word).load(std::memory_order_relaxed);
  }

  /// The published live bytes, and the highest value that they have had.
  alignas(arch::CacheLineSize) arch::WordPair State = {};
  std::atomic<int64_t> Inherited = 0;
};

inline constinit Peak ThePeak;

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_TRACKING_PEAK_H
