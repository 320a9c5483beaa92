//===- GranuleCounting.h - A count for every 16 bytes -----------*- C++ -*-===//

#ifndef HEAPPROF_RUNTIME_COUNTING_GRANULECOUNTING_H
#define HEAPPROF_RUNTIME_COUNTING_GRANULECOUNTING_H

#include "runtime/counting/Bursts.h"
#include "runtime/shadow/granules/GranuleCounts.h"
#include "runtime/tracking/CountingPolicy.h"
#include "runtime/tracking/Tracker.h"

namespace heapprof::rt {

/// ByteCounting builds on this, for the code that was compiled without detail.
class GranuleCounting : public CountingPolicy {
public:
  bool countsAccesses() const override { return true; }
  bool mayHaveRaced() const override { return TheStripes.mayHaveRaced(); }
  void restartAfterFork() override {
    GranuleCounts::restartAfterFork();
    Bursts::restartAfterFork();
  }
  void threadStarting() override { TheStripes.join(); }
  void threadEnding() override { TheStripes.leave(); }

  void prefetch(uintptr_t Address) override {
    GranuleCounts::prefetch(Address);
  }
  [[gnu::always_inline]] void begin(Thread &, AddressRange Block,
                                    Account &) override {
    GranuleCounts::clear(Granules::covering(Block.Begin, Block.size()));
  }
  [[gnu::always_inline]] uint64_t end(Thread &, const Object &Dead) override {
    return accessesOf(Dead);
  }
  [[gnu::always_inline]] void release(const Object &Dead) override {
    GranuleCounts::release(granulesOf(Dead));
  }
  uint64_t beforeRealloc(Thread &, const Object &Old) override {
    return accessesOf(Old);
  }
  bool extend(const Object &Live, size_t Usable) override {
    const uintptr_t End = granulesOf(Live).end();
    const uintptr_t UsableEnd = Granules::covering(Live.Address, Usable).end();
    if (UsableEnd > End)
      GranuleCounts::clear({End, UsableEnd - End});
    return UsableEnd > End;
  }

  bool isUsed(AddressRange Range) const override {
    return GranuleCounts::isUsed(Range);
  }
  uint64_t read(const Object &Live, Origin From, CountDetails *&,
                Arena &) override {
    return From == Origin::Heap ? accessesOf(Live) : 0;
  }

protected:
  ~GranuleCounting() = default;

  [[gnu::always_inline]] static Granules granulesOf(const Object &Live) {
    return Granules::covering(Live.Address, TheTracker.extentOf(Live));
  }
  [[gnu::always_inline]] static uint64_t accessesOf(const Object &Live) {
    return GranuleCounts::sum(granulesOf(Live));
  }
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_COUNTING_GRANULECOUNTING_H
