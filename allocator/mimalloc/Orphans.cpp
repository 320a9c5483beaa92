//===- Orphans.cpp - Data that outlives its thread ------------------------===//

#include "allocator/mimalloc/Orphans.h"

#include "allocator/mimalloc/Pacing.h"
#include "allocator/mimalloc/Segments.h"

namespace heapprof::alloc::mi::orphans {

namespace {
struct Estate {
  std::atomic<size_t> Objects = 0;
  /// As of the last collection, plus what was added since.
  std::atomic<size_t> KnownObjects = 0;
  std::atomic<size_t> KnownBytes = 0;
};
} // namespace

static constinit Estate Estates[NumClasses];

void add(unsigned Class, size_t Objects, size_t Bytes) {
  Estate &Left = Estates[Class];
  Left.KnownBytes += Bytes;
  Left.KnownObjects += Objects;
  Left.Objects += Objects;
}

size_t noteFrees(unsigned Class, size_t Frees) {
  Estate &Left = Estates[Class];
  const size_t Before = Left.Objects;
  if (Before == 0)
    return 0;
  const size_t After = Before - std::min(Frees, Before);
  Left.Objects = After;
  if (After > Left.KnownObjects / 2)
    return After;

  const size_t Bytes =
      After == 0 ? Left.KnownBytes.load() : Left.KnownBytes / 2;
  Left.KnownBytes = Left.KnownBytes - Bytes;
  Left.KnownObjects = After;
  if (pacing::mayRelease(Class)) {
    releaseUnownedMemory();
    pacing::noteRelease(Class, Bytes);
  }
  return After;
}

} // namespace heapprof::alloc::mi::orphans
