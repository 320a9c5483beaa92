//===- StructView.h - The use of each part of a type ------------*- C++ -*-===//
//
// In the manner of pahole, for all formats and for findings. Offsets count from
// the start of an element, or without a type from that of the object. So do
// cache lines, which are the machine's only where that start is aligned to one:
// malloc promises 16 bytes.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_PROFILE_ANALYSIS_STRUCTVIEW_H
#define HEAPPROF_PROFILE_ANALYSIS_STRUCTVIEW_H

#include "profile/model/Usage.h"
#include <optional>
#include <string>
#include <vector>

namespace heapprof {

constexpr uint64_t CacheLineBytes = 64;

/// The use of some adjacent offsets, over all elements.
struct RangeUse {
  /// The counts of the most used byte. For a scalar, they are its loads and
  /// stores.
  uint64_t Reads = 0;
  uint64_t Writes = 0;
  /// The counts summed over the offsets. They saturate rather than overflow.
  uint64_t BytesRead = 0;
  uint64_t BytesWritten = 0;
  /// How many of the offsets were read or written.
  uint32_t UsedOffsets = 0;
};

struct StructRow {
  enum class Kind : uint8_t {
    Field,
    /// Bytes before or between fields, and after the last. Copies and `memset`
    /// use them too.
    Hole,
    Padding,
    /// Offsets with equal counts, where no fields are known.
    Range,
  };

  Kind What;
  uint64_t Offset;
  uint64_t Size;
  /// Set for Kind::Field. It points into the Usage's type.
  const Field *Member = nullptr;
  /// Unset if any of the offsets was not measured.
  std::optional<RangeUse> Use;
  /// It shares bytes with another field, as in a union or among bit-fields. Its
  /// counts are those of the bytes, whichever field was meant.
  bool Overlaps = false;

  uint64_t end() const { return Offset + Size; }
  uint64_t firstLine() const { return Offset / CacheLineBytes; }
  uint64_t lastLine() const { return (end() - (Size != 0)) / CacheLineBytes; }
};

/// "field", "hole", "padding" or "range".
llvm::StringRef toString(StructRow::Kind What);

struct StructView {
  /// With ByOffset, all rows are ranges even if fields are known.
  enum RowSplit : uint8_t { ByField, ByOffset };

  explicit StructView(const Usage &U, RowSplit By = ByField);

  /// The size of an element, or without a type that of the largest object.
  uint64_t Size = 0;
  /// The rows ascend by offset and cover Size. Mixed types have none.
  std::vector<StructRow> Rows;
  /// The bytes in holes, and those after the last field.
  uint64_t HoleBytes = 0;
  uint64_t PaddingBytes = 0;
};

/// Returns the use of \p Size bytes at \p Offset, if all were measured.
std::optional<RangeUse> useOfRange(const Usage &U, uint64_t Offset,
                                   uint64_t Size);

/// "Node", "Node[]", "Node and trailing bytes", "24-byte element[]", "unknown
/// type" or "several types". It is not escaped.
std::string describeType(const Usage &U);

} // namespace heapprof

#endif // HEAPPROF_PROFILE_ANALYSIS_STRUCTVIEW_H
