//===- Arenas.cpp - An arena per slot, and the policy for its pages -------===//

#include "allocator/jemalloc/Arenas.h"

#include "allocator/Pacing.h"
#include "allocator/jemalloc/Extents.h"

#include <sched.h>
#include <string_view>
#include <utility>

namespace heapprof::alloc::je {

namespace {
/// Races on the figures make a release or a promotion a little early or late.
struct alignas(64) Arena {
  enum class Stage : uint8_t { Untried, Creating, Ready, Refused };
  std::atomic<Stage> Progress = Stage::Untried;
  /// Valid once the arena is ready.
  unsigned Index = 0;
  std::atomic<ptrdiff_t> Live = 0;
  /// Live at the last release, or at the last substantial growth since.
  std::atomic<ptrdiff_t> Baseline = 0;
};

class ControlName {
public:
  ControlName(unsigned Index, const char *Leaf) {
    std::snprintf(Text, sizeof Text, "arena.%u.%s", Index, Leaf);
  }
  operator const char *() const { return Text; }

private:
  char Text[48];
};
} // namespace

static constinit Arena Arenas[NumSlots];

/// Setting the hooks afterwards keeps jemalloc's metadata off the slot's pages.
static bool create(Slot Where, unsigned &Index) {
  return readControl("arenas.create", Index) &&
         writeControl(ControlName(Index, "extent_hooks"), hooksFor(Where));
}

std::optional<unsigned> arenaFor(Slot Where) {
  using enum Arena::Stage;
  Arena &Wanted = Arenas[Where];
  if (auto Seen = Untried;
      Wanted.Progress == Untried &&
      Wanted.Progress.compare_exchange_strong(Seen, Creating))
    Wanted.Progress = create(Where, Wanted.Index) ? Ready : Refused;

  // After a fork the creating thread may not exist, so give up on it in the
  // end.
  for (unsigned YieldsLeft = 10000; Wanted.Progress == Creating; sched_yield())
    if (auto Seen = Creating; --YieldsLeft == 0)
      Wanted.Progress.compare_exchange_strong(Seen, Refused);
  return Wanted.Progress == Ready ? std::optional(Wanted.Index) : std::nullopt;
}

constexpr ptrdiff_t HotBytesForHugePages = 512 * KiB;
constexpr ptrdiff_t OtherBytesForHugePages = 4 * MiB;

static bool earnsHugePages(Slot Where, ptrdiff_t Live) {
  const Placement Hint = placementOfSlot(Where);
  if (isBulky(Where) || Hint == Placement(Heat::Cold, Lifetime::Long) ||
      Live < (Hint.heat() == Heat::Hot ? HotBytesForHugePages
                                       : OtherBytesForHugePages))
    return false;
  const char *Policy = nullptr;
  return readControl("opt.thp", Policy) && std::string_view(Policy) != "never";
}

void noteChange(Slot Where, ptrdiff_t Bytes) {
  Arena &Own = Arenas[Where];
  const ptrdiff_t Live = Own.Live += Bytes;
  const ptrdiff_t Growth = Live - Own.Baseline;
  if (Growth >= HotBytesForHugePages && !hasHugePages(Where) &&
      earnsHugePages(Where, Live))
    setHugePages(Where, true);
  if (std::cmp_greater_equal(Growth, pacing::MinRelease)) {
    Own.Baseline = Live;
    pacing::noteGrowth(classOfSlot(Where), Growth);
  }
}

ptrdiff_t bytesUntilRelease(Slot Where) {
  const ptrdiff_t Baseline = Arenas[Where].Baseline;
  if (Baseline == 0 || placementOfSlot(Where).lifetime() == Lifetime::Long ||
      !pacing::mayRelease(classOfSlot(Where)))
    return PTRDIFF_MAX;
  return Arenas[Where].Live - (Baseline - Baseline / 4);
}

static void purge(unsigned Index) {
  jemalloc().Mallctl(ControlName(Index, "purge"), nullptr, nullptr, nullptr, 0);
}

void release(Slot Where) {
  Arena &Own = Arenas[Where];
  const ptrdiff_t Live = std::max<ptrdiff_t>(Own.Live, 0);
  const ptrdiff_t Shrinkage = Own.Baseline.exchange(Live) - Live;
  if (Shrinkage <= 0)
    return;
  // Or the kernel would fill the released pages around the survivors again.
  setHugePages(Where, false);
  purge(Own.Index);
  pacing::noteRelease(classOfSlot(Where), Shrinkage);
}

void releaseAll() { purge(MALLCTL_ARENAS_ALL); }

} // namespace heapprof::alloc::je
