//===- Orphans.cpp - Data that outlives its thread ------------------------===//

#include "allocator/mimalloc/Orphans.h"

#include "allocator/Pacing.h"
#include "allocator/mimalloc/Pages.h"
#include "allocator/mimalloc/Segments.h"

#include <bit>
#include <new>
#include <utility>

namespace heapprof::alloc::mi::orphans {

namespace {
struct Anchor {
  Anchor *Next;
};

struct OrphansOfClass {
  std::atomic<Anchor *> Anchors = nullptr;
  std::atomic<size_t> Objects = 0;
  /// As of the last collection, plus what was added since.
  std::atomic<size_t> KnownObjects = 0;
  std::atomic<size_t> KnownBytes = 0;
};
} // namespace

static constinit OrphansOfClass PerClass[NumClasses];

void anchorPages(unsigned Class, mi_heap_t *Heap) {
  // Bit N stands for blocks of N + 1 times the least alignment.
  uint64_t Sizes = 1;
  visitPages(Heap, [&](const mi_heap_area_t &Page) {
    if (const size_t Bit = Page.block_size / MinAlignment - 1; Bit < 64)
      Sizes |= uint64_t{1} << Bit;
  });

  Anchor *List = nullptr;
  for (; Sizes != 0; Sizes &= Sizes - 1)
    if (void *Block =
            mi_heap_malloc(Heap, (std::countr_zero(Sizes) + 1) * MinAlignment))
      List = new (Block) Anchor{List};
  for (List = PerClass[Class].Anchors.exchange(List); List;)
    mi_free(std::exchange(List, List->Next));
}

void add(unsigned Class, size_t Objects, size_t Bytes) {
  OrphansOfClass &Left = PerClass[Class];
  Left.KnownBytes += Bytes;
  Left.KnownObjects += Objects;
  Left.Objects += Objects;
}

size_t noteFrees(unsigned Class, size_t Frees) {
  OrphansOfClass &Left = PerClass[Class];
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
