//===- Operators.cpp - Wraps a bundled allocator's operator new -----------===//

#include "runtime/interpose/Bundled.h"

namespace heapprof::rt {

/// This file is compiled with exceptions, so the scope ends if `new` throws.
[[gnu::always_inline]] static inline void *
trackOperator(bundled::Shape Kind, BundledCall Call,
              const arch::Frame &Caller) {
  if (Kind != bundled::Shape::Allocate)
    return trackBundled(Kind, Call, Caller);
  const size_t Size = std::exchange(Call.A, paddedForBundled(Call.A));
  return track(Size, Caller, [&] { return Call(); });
}

#define HEAPPROF_BUNDLED_OPERATOR(Name, Kind)                                  \
  BUNDLED_WRAPPER(Name, trackOperator(bundled::Shape::Kind, Call,              \
                                      arch::Frame::ofCaller()))
#include "format/Bundled.def"

} // namespace heapprof::rt
