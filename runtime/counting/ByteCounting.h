//===- ByteCounting.h - The policy of detail mode ---------------*- C++ -*-===//

#ifndef HEAPPROF_RUNTIME_COUNTING_BYTECOUNTING_H
#define HEAPPROF_RUNTIME_COUNTING_BYTECOUNTING_H

#include "runtime/counting/GranuleCounting.h"
#include "runtime/shadow/bytes/Usage.h"

#include <string_view>

namespace heapprof::rt {

struct CountDetails : Usage {
  /// In an account, a type that is known to equal the context's.
  const detail::Type *Announced;
};

struct ThreadDetails {
  /// The thread's newest object, until its type is announced.
  struct {
    uintptr_t Address;
    uint64_t Size;
    Account *Home;
  } Untyped;
  /// The usage of Thread::Reallocating.
  Usage Reallocating;
  Usage Scratch;
};

/// Counts the reads and writes of each byte.
class ByteCounting final : public GranuleCounting {
public:
  bool needsEveryObject() const override { return true; }
  bool hasRunOutOfRoom() const override { return Planes::haveRunOut(); }
  void restartAfterFork() override;
  void reset(ThreadDetails &Details) override { Details.Untyped = {}; }

  void prefetch(uintptr_t Address) override;
  void begin(Thread &Own, AddressRange Block, Account &Here) override;
  uint64_t end(Thread &Own, const Object &Dead) override;
  void release(const Object &Dead) override;
  uint64_t beforeRealloc(Thread &Own, const Object &Old) override;
  void afterRealloc(Thread &Own, const Object &Old, AddressRange New) override;
  bool extend(const Object &Live, size_t Usable) override;

  bool countsPoolObjects() const override { return true; }
  void beginInPool(Thread &Own, AddressRange Carved, Account &Here) override;
  uint64_t endInPool(Thread &Own, const Object &Dead) override;
  uint64_t endAroundOthers(Thread &Own, const Object &Dead) override;

  void beginCensus() override { ByteCounts::beginReading(); }
  void endCensus() override { ByteCounts::endReading(); }
  bool isUsed(AddressRange Range) const override;
  uint64_t read(const Object &Live, Origin From, CountDetails *&Sum,
                Arena &Memory) override;
  void addThread(const Thread &Stopped, Tally &Sums) override;
  void add(CountDetails *&Sum, const CountDetails &More,
           Arena &Memory) override;
  void clear(CountDetails &Details) override { Details.clear(); }
  void finish(Tally &Sums) override;
};

/// Makes \p Details if it is still null.
template <typename T> T &orNew(T *&Details, Arena &Memory) {
  if (!Details) [[unlikely]]
    Details = Memory.allocate<T>();
  return *Details;
}

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_COUNTING_BYTECOUNTING_H
