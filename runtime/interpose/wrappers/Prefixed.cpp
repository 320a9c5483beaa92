//===- Prefixed.cpp - Wraps a bundled allocator's own functions -----------===//

#include "runtime/interpose/Bundled.h"

namespace heapprof::rt {

[[gnu::weak]] extern const bool HasBundledAllocator = true;

#define HEAPPROF_BUNDLED_PREFIXED(Name, Kind)                                  \
  BUNDLED_WRAPPER(                                                             \
      Name, trackBundled(bundled::Shape::Kind, Call, arch::Frame::ofCaller()))
#include "format/Bundled.def"

} // namespace heapprof::rt
