//===- Figures.h - Statistics of a set of objects ---------------*- C++ -*-===//
//
// All zeros is the empty set.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_TRACKING_FIGURES_H
#define HEAPPROF_RUNTIME_TRACKING_FIGURES_H

#include "format/RawProfile.h"
#include "runtime/support/Arena.h"
#include "runtime/tracking/Histogram.h"

#include <algorithm>
#include <cstdint>

namespace heapprof::rt {

class Extremes {
public:
  void add(uint64_t Value) {
    if (~Value > NotMin) [[unlikely]]
      NotMin = ~Value;
    if (Value > Max) [[unlikely]]
      Max = Value;
  }

  void add(const Extremes &Other) {
    NotMin = std::max(NotMin, Other.NotMin);
    Max = std::max(Max, Other.Max);
  }

  raw::Range range() const { return {std::min(~NotMin, Max), Max}; }

private:
  uint64_t NotMin;
  uint64_t Max;
};

/// One object's life, up to its end or to a dump.
struct Life {
  uint64_t Size;
  uint64_t Accesses;
  uint64_t Nanoseconds;
  /// The clock's reading at that end.
  uint64_t End;
  /// How many objects it stands for; see Sampler.h.
  uint64_t Weight = 1;
};

struct Figures {
  struct Scalars {
    __uint128_t Nanoseconds;
    __uint128_t Ends;
    uint64_t Objects;
    uint64_t Bytes;
    uint64_t Accesses;
    Extremes SizeRange;
    Extremes AccessRange;
    Extremes LifetimeRange;
#define HEAPPROF_COUNTER(Field, ...) uint64_t Field;
#include "format/Metrics.def"
  };

  Scalars Total;
  Histogram Sizes;
  Histogram Lifetimes;
  /// Null unless some of the objects were samples.
  raw::Uncertainty *Error;

  [[gnu::always_inline]] void add(Life Object, Arena &Memory) {
    Total.Nanoseconds += __uint128_t{Object.Nanoseconds} * Object.Weight;
    Total.Ends += __uint128_t{Object.End} * Object.Weight;
    Total.Bytes += Object.Size * Object.Weight;
    Total.Accesses += Object.Accesses * Object.Weight;
    Total.SizeRange.add(Object.Size);
    Total.AccessRange.add(Object.Accesses);
    Total.LifetimeRange.add(Object.Nanoseconds);
    Sizes.add(Object.Size, Memory, Object.Weight);
    Lifetimes.add(Object.Nanoseconds, Memory, Object.Weight);
    Total.Objects += Object.Weight;
  }

  bool isEmpty() const { return Total.Objects == 0 && Total.Accesses == 0; }

  void addError(const raw::Uncertainty &More, Arena &Memory) {
    if (!Error)
      Error = Memory.allocate<raw::Uncertainty>();
    Error->add(More);
  }

  void merge(const Figures &Other, Arena &Memory) {
    Total.Nanoseconds += Other.Total.Nanoseconds;
    Total.Ends += Other.Total.Ends;
    Total.Objects += Other.Total.Objects;
    Total.Bytes += Other.Total.Bytes;
    Total.Accesses += Other.Total.Accesses;
#define HEAPPROF_COUNTER(Field, ...) Total.Field += Other.Total.Field;
#include "format/Metrics.def"
    if (Other.Error)
      addError(*Other.Error, Memory);
    Total.SizeRange.add(Other.Total.SizeRange);
    Total.AccessRange.add(Other.Total.AccessRange);
    Total.LifetimeRange.add(Other.Total.LifetimeRange);
    Sizes.add(Other.Sizes, Memory);
    Lifetimes.add(Other.Lifetimes, Memory);
  }

  void clear() {
    Total = {};
    if (Error)
      *Error = {};
    Sizes.clear();
    Lifetimes.clear();
  }
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_TRACKING_FIGURES_H
