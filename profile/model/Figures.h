//===- Figures.h - What is known about a set of objects ---------*- C++ -*-===//
//
// Adding figures is associative and commutative, which is what lets profiles be
// merged in any order and grouping.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_PROFILE_MODEL_FIGURES_H
#define HEAPPROF_PROFILE_MODEL_FIGURES_H

#include "format/Histogram.h"
#include "profile/model/Numbers.h"
#include "profile/model/Usage.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/BitmaskEnum.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include <algorithm>
#include <cstdint>
#include <limits>
#include <optional>

namespace heapprof {

/// The least and the greatest of some values. The default range is empty.
struct Range {
  uint64_t Min = std::numeric_limits<uint64_t>::max();
  uint64_t Max = 0;

  bool empty() const { return Min > Max; }
  void add(const Range &Other) {
    Min = std::min(Min, Other.Min);
    Max = std::max(Max, Other.Max);
  }
  bool operator==(const Range &) const = default;
};

/// Counts in the log-scale buckets of format/Histogram.h.
class Histogram {
public:
  struct Bucket {
    uint64_t Index;
    uint64_t Count;
    bool operator==(const Bucket &) const = default;
  };

  /// Returns the buckets that are not empty, in ascending order.
  llvm::ArrayRef<Bucket> buckets() const { return Buckets; }
  /// Returns a bound that \p Percent of the values do not exceed. It is the end
  /// of a bucket, or the maximum of \p Values if that is less.
  std::optional<uint64_t> percentile(unsigned Percent,
                                     const Range &Values) const;
  void reserve(size_t NumBuckets) { Buckets.reserve(NumBuckets); }
  void clear() { Buckets.clear(); }

  /// Fails unless \p B is not empty and lies above all other buckets.
  [[nodiscard]] bool append(Bucket B) {
    if (B.Index >= histogram::NumBuckets || B.Count == 0 ||
        (!Buckets.empty() && B.Index <= Buckets.back().Index))
      return false;
    Buckets.push_back(B);
    return true;
  }
  /// Fails if a count overflows.
  [[nodiscard]] bool add(const Histogram &Other);
  bool operator==(const Histogram &) const = default;

private:
  llvm::SmallVector<Bucket, 1> Buckets;
};

/// Some bytes at a time into a run.
struct Level {
  uint64_t TimeNs = 0;
  uint64_t Bytes = 0;

  bool operator==(const Level &) const = default;
};

struct AccessCounts {
  /// Includes a forked child's accesses to the objects that it inherited.
  uint64_t Total = 0;
  Range PerObject;
  /// Only some libraries were counted, and other code allocated some of these
  /// objects. So they may be far busier than the counts say.
  bool Partial = false;
  bool operator==(const AccessCounts &) const = default;
};

/// See raw::Uncertainty. It is all 0 for exact figures. The variances are
/// rounded, so that adding them is associative, and they saturate.
struct Uncertainty {
  UInt128 Allocations = 0;
  UInt128 Bytes = 0;
  UInt128 Accesses = 0;
  uint64_t UnseenBytes = 0;
  uint64_t UnseenAccesses = 0;
  /// Empty without bursts.
  llvm::SmallVector<uint64_t, 0> Sketch;

  /// Includes the part that is in the sketch.
  long double varianceOfAccesses() const;
  void add(const Uncertainty &Other);
  bool operator==(const Uncertainty &) const = default;
};

/// Groups of figures that a profiler may not have measured. Accesses have their
/// own flag. The values are stored in merged files.
enum class Measure : uint16_t {
  None = 0,
  /// Allocations and Bytes. Some sources know live objects only.
  Allocations = 1,
  /// Size and SizeHistogram.
  Sizes = 2,
  Lifetimes = 4,
  Overlaps = 8,
  Migrated = 16,
  Temporary = 32,
  Peak = 64,
  Leaks = 128,
  Growth = 256,
  Deaths = 512,
  Lost = 1024,
  Pinned = 2048,
  Mapped = 4096,
  /// MappedResidentBytes, and the parts of a run's residencies.
  Resident = 8192,
  /// History and SteadyGrowth.
  Moments = 16384,
  /// Some sampled runs, such as imported ones, do not have this.
  Uncertainty = 32768,
  LLVM_MARK_AS_BITMASK_ENUM(Uncertainty)
};
LLVM_ENABLE_BITMASK_ENUMS_IN_NAMESPACE();

/// The default value describes no objects. There can be other figures without
/// allocations: mappings, and a forked child's accesses to what it inherited.
struct Figures {
  UInt128 TotalLifetimeNs = 0;
  /// The sum, over objects, of the duration of the object's run.
  UInt128 TotalRunNs = 0;
  Uncertainty Error;
#define HEAPPROF_METRIC(Field, ...) uint64_t Field = 0;
#include "format/Metrics.def"
  /// The live bytes gained in the second half of each run in which they grew
  /// steadily; see Moments.h.
  uint64_t SteadyGrowth = 0;
  /// Is set by a View that has a window of time, and never stored.
  uint64_t InWindow = 0;
  /// The live bytes at those moments of the run with the highest peak at which
  /// they were among the most, in order of time.
  llvm::SmallVector<Level, 0> History;
  /// How many of that run's machine stacks these objects come from. A moment
  /// may have the bytes of some of them and not of others.
  uint64_t NumStacks = 0;
  Range Size;
  Range LifetimeNs;
  /// Unset if any contributing run did not count accesses.
  std::optional<AccessCounts> Accesses = AccessCounts();
  /// Overlaps is only a lower bound.
  bool OverlapsMayBeMissed = false;
  /// The fields that some contributing run did not measure. They mean nothing.
  Measure Unmeasured = Measure::None;
  Histogram SizeHistogram;
  Histogram LifetimeHistogram;
  /// Set if any contributing run was in detail mode.
  OptionalUsage Detail;

  /// Fails, leaving the value unspecified, if a sum overflows.
  [[nodiscard]] bool add(const Figures &Other);
  /// Like add, for objects that may have been live together with these.
  [[nodiscard]] bool addConcurrent(const Figures &Other) {
    OverlapsMayBeMissed |= Allocations != 0 && Other.Allocations != 0;
    return add(Other);
  }

  bool has(Measure Kinds) const {
    return (Unmeasured & Kinds) == Measure::None;
  }
  /// Returns \p Value if figures of that kind were measured.
  template <typename T>
  std::optional<T> ifMeasured(Measure Kind, T Value) const {
    return valueIf(has(Kind), Value);
  }

  /// Whether Detail covers every object and every counted access. Only then are
  /// bytes without counts known to be unused by instrumented code.
  bool hasFullDetail() const;

  /// Includes the accesses that detail mode counts for the pool objects within.
  UInt128 accessesWithPools() const;
  /// Returns the accesses per allocated byte, if both are known and not empty.
  std::optional<double> density() const;
  /// The mean is rounded down. It is unset without objects or lifetimes.
  std::optional<UInt128> meanLifetimeNs() const;
  /// Whether the figures are of mappings, and of no objects.
  bool onlyMaps() const { return MappedBytes != 0 && Allocations == 0; }
  /// The live bytes that are not lost.
  std::optional<uint64_t> reachableBytes() const;
  /// Whether two objects were ever live at once; unset if that is unknown.
  std::optional<bool> overlapped() const;

  bool operator==(const Figures &) const = default;
};

enum class Accuracy : uint8_t { Exact, Estimated, Absent };

/// An entry of format/Metrics.def, which describes these members.
struct Metric {
  uint64_t Figures::*Field;
  Measure Kind;
  Accuracy Sampled;
  Accuracy Pool;
  llvm::StringLiteral JsonKey;
};

inline constexpr Metric Metrics[] = {
#define HEAPPROF_METRIC(Field, Kind, Sampled, Pool, Column, Stored, JsonKey)   \
  {&Figures::Field, Measure::Kind, Accuracy::Sampled, Accuracy::Pool, JsonKey},
#include "format/Metrics.def"
};

/// Returns what is not measured in a sampled run, or for pool objects.
inline Measure absentIn(Accuracy Metric::*Case) {
  Measure Absent = Measure::None;
  for (const Metric &M : Metrics)
    if (M.*Case == Accuracy::Absent)
      Absent |= M.Kind;
  return Absent;
}

} // namespace heapprof

#endif // HEAPPROF_PROFILE_MODEL_FIGURES_H
