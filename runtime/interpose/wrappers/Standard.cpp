//===- Standard.cpp - Wraps a bundled malloc and its kin ------------------===//

#include "runtime/interpose/Bundled.h"

namespace heapprof::rt {

[[gnu::weak]] extern const bool HasBundledAllocator = true;
[[gnu::weak]] extern const bool HasBundledMalloc = true;

#define HEAPPROF_BUNDLED_STANDARD(Name, Kind)                                  \
  BUNDLED_WRAPPER(                                                             \
      Name, trackBundled(bundled::Shape::Kind, Call, arch::Frame::ofCaller()))
#include "format/Bundled.def"

} // namespace heapprof::rt
