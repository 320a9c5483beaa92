//===- PackedFigures.h - Figures that are not in use ------------*- C++ -*-===//
//
// Most figures of most contexts are small numbers or zero. Packed as in a raw
// file, they take a third of the memory.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_TRACKING_PACKEDFIGURES_H
#define HEAPPROF_RUNTIME_TRACKING_PACKEDFIGURES_H

#include "runtime/tracking/Figures.h"

#include <cstdint>
#include <optional>

namespace heapprof::rt {

/// All zeros is the empty set.
class PackedFigures {
public:
  /// Unset if they do not fit, or have memory outside themselves.
  static std::optional<PackedFigures> of(const Figures &From);

  Figures unpack() const;

private:
  uint8_t Bytes[80];
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_TRACKING_PACKEDFIGURES_H
