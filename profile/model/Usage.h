//===- Usage.h - Which bytes of some objects were used ----------*- C++ -*-===//
//
// What detail mode adds to a context's Figures. It may cover only some of their
// objects and accesses: see Figures::hasFullDetail.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_PROFILE_MODEL_USAGE_H
#define HEAPPROF_PROFILE_MODEL_USAGE_H

#include "profile/model/ObjectType.h"
#include "llvm/ADT/ArrayRef.h"
#include <cstdint>
#include <memory>
#include <vector>

namespace heapprof {

/// How often the byte at each offset was read and written, over all elements.
class OffsetCounts {
public:
  /// Offsets with equal counts, from the end of the previous stretch up to End.
  struct Stretch {
    uint32_t End;
    uint64_t Reads;
    uint64_t Writes;
    bool operator==(const Stretch &) const = default;
  };

  /// Adjacent stretches differ in their counts, and the last is not all zeros.
  llvm::ArrayRef<Stretch> stretches() const { return Stretches; }
  /// Offsets from here on have no counts.
  uint32_t end() const { return Stretches.empty() ? 0 : Stretches.back().End; }

  /// Sets the counts of some offsets, at or after end().
  void append(uint32_t Begin, Stretch Counts);
  /// Fails if a count overflows.
  [[nodiscard]] bool add(const OffsetCounts &Other);
  bool operator==(const OffsetCounts &) const = default;

private:
  std::vector<Stretch> Stretches;
};

/// The figures of a Usage that simply add up.
struct UsageTotals {
  /// The other fields describe only these: the objects of the runs in detail
  /// mode, their sizes, and the accesses to them by code that was built for it.
  uint64_t Objects = 0;
  uint64_t Bytes = 0;
  uint64_t Accesses = 0;
  /// Accesses to those objects by plain code, which was built without detail.
  /// They are in no figure below.
  uint64_t PlainAccesses = 0;
  /// The bytes that were read and written, counted again at each access.
  uint64_t Read = 0;
  uint64_t Written = 0;
  /// Sums, over objects, of the bytes that were used at all, and of those that
  /// were written but never read. They lack what a forked child did to the
  /// objects that it inherited.
  uint64_t Touched = 0;
  uint64_t OnlyWritten = 0;
  /// Objects that `realloc` ended, whose bytes live on in another.
  uint64_t Reallocated = 0;
  /// The accesses and the sizes of the pool objects that lay within them. Their
  /// use is in no figure above.
  uint64_t PoolAccesses = 0;
  uint64_t PoolBytes = 0;
  /// The parts of Read and Written that forked children did to the objects that
  /// they inherited.
  uint64_t InheritedRead = 0;
  uint64_t InheritedWritten = 0;

  bool operator==(const UsageTotals &) const = default;
};

struct Usage : UsageTotals {
  /// The size of the largest of the Objects.
  uint64_t MaxSize = 0;
  /// Plain code ran in a process with these pool objects. Its accesses to them
  /// count for their arena, so PlainAccesses cannot tell.
  bool MayLackAccesses = false;
  /// The objects were of several types, or only some were of a known one. There
  /// is then no Type, and there are no Offsets.
  bool MixedTypes = false;
  /// Null if it is unknown.
  std::shared_ptr<const ObjectType> Type;
  /// Offsets count from the start of an element, or without a Type from that of
  /// an object.
  OffsetCounts Offsets;

  bool hasFields() const { return Type && !Type->Fields.empty(); }
  /// Whether the figures have every counted access to the Objects.
  bool sawAllAccesses() const { return PlainAccesses == 0 && !MayLackAccesses; }
  /// Offsets from here on were not measured.
  uint32_t offsetLimit() const;
  /// Returns how many elements the Offsets are summed over.
  uint64_t numElements() const;
  /// Whether the figures agree with each other.
  bool isConsistent() const;

  /// Fails, leaving the value unspecified, if a sum overflows.
  [[nodiscard]] bool add(const Usage &Other);
  bool operator==(const Usage &Other) const;
};

/// Acts like std::optional<Usage>, but takes only the space of a pointer.
class OptionalUsage {
public:
  OptionalUsage() = default;
  OptionalUsage(OptionalUsage &&) = default;
  OptionalUsage(const OptionalUsage &Other)
      : Value(Other ? std::make_unique<Usage>(*Other) : nullptr) {}
  OptionalUsage &operator=(OptionalUsage Other) {
    Value = std::move(Other.Value);
    return *this;
  }
  ~OptionalUsage() = default;

  Usage &emplace() { return *(Value = std::make_unique<Usage>()); }
  explicit operator bool() const { return Value != nullptr; }
  const Usage &operator*() const { return *Value; }
  const Usage *operator->() const { return Value.get(); }
  Usage *operator->() { return Value.get(); }

  [[nodiscard]] bool add(const OptionalUsage &Other) {
    if (Value && Other)
      return Value->add(*Other);
    if (Other)
      *this = Other;
    return true;
  }
  bool operator==(const OptionalUsage &Other) const {
    return Value && Other ? *Value == *Other : !Value && !Other;
  }

private:
  std::unique_ptr<Usage> Value;
};

} // namespace heapprof

#endif // HEAPPROF_PROFILE_MODEL_USAGE_H
